import { join, resolve } from 'node:path'
import envPaths from 'env-paths'

/** A path in this user's own folder, which the app and the CLI share. `GARMENT_USER_DATA` moves the folder. */
export function userDataPath(...segments: string[]): string {
  const folder = process.env.GARMENT_USER_DATA || envPaths('Garment Studio', { suffix: '' }).config
  return join(resolve(folder), ...segments)
}
