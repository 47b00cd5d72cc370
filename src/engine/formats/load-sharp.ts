import type sharp from 'sharp'

/** Imports sharp on first use. */
export async function loadSharp(): Promise<typeof sharp> {
  return (await import('sharp')).default
}
