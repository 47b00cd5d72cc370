import { readdirSync } from 'node:fs'
import { join } from 'node:path'

/** A name that starts with a dot is a system's own file, such as the ._Walk.fbx that macOS puts in an archive. */
const PACK_FILE = /(^|[\\/])[^.\\/][^\\/]*\.(glb|gltf|fbx)$/i

/** The paths, with each folder of clip files replaced by those files in the order of their names. */
export function expandPackFolders(paths: string[]): string[] {
  return paths.flatMap((path) => {
    const files = PACK_FILE.test(path) ? [] : packsInFolder(path)
    return files.length > 0 ? files : [path]
  })
}

export function packsInFolder(folder: string): string[] {
  try {
    const names = readdirSync(folder).filter((name) => PACK_FILE.test(name))
    return names.sort().map((name) => join(folder, name))
  } catch {
    // Whatever opens the path as a pack says what is wrong with it.
    return []
  }
}
