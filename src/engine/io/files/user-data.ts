import { join, resolve } from 'node:path'
import envPaths from 'env-paths'

const usual = (): ReturnType<typeof envPaths> => envPaths('Garment Studio', { suffix: '' })

/** A path in this user's own folder, which the app and the CLI share. `GARMENT_USER_DATA` moves the folder. */
export function userDataPath(...segments: string[]): string {
  return join(resolve(process.env.GARMENT_USER_DATA || usual().config), ...segments)
}

/** A path for files that can be made again, which a roaming profile should not carry. */
export function userCachePath(...segments: string[]): string {
  return join(process.env.GARMENT_USER_DATA ? userDataPath('cache') : usual().cache, ...segments)
}
