import { createHash } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

/** The engine's source, and the scripts and shaders that it has Blender, Godot and Marvelous Designer run. */
const FOLDERS = ['src/engine', 'src/shared', 'resources']
const SOURCE_FILE = /\.(ts|py|gd|gdshader|tscn|cfg)$/

/**
 * A hash of all that decides what the engine makes: its source and the versions of its libraries. It is part of every
 * cache key, so that a new engine never trusts an old result.
 */
export function engineBuildId(root = '.'): string {
  const sources = FOLDERS.flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
      .filter((name) => SOURCE_FILE.test(name))
      .map((name) => `${folder}/${name.replaceAll('\\', '/')}`),
  )
  const hash = createHash('sha256')
  for (const file of ['package-lock.json', ...sources.sort()])
    hash.update(`${file}\0`).update(readFileSync(join(root, file)))
  return hash.digest('hex').slice(0, 16)
}
