/** Electron's IPC channels. They stand apart so that the preload script imports nothing else. */
export const CHANNELS = { call: 'garment:call', event: 'garment:event', drop: 'garment:drop' } as const
