import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { SourceMesh } from '../../../shared/model'
import { meshFiles } from '../../cloth/pattern/mesh-files'
import { namesIn, writeAtomic } from '../../io/files/atomic'
import { isTextFile } from '../../io/files/content-hash'
import { hashBytes } from '../../io/files/hash'
import { decodeText } from '../../io/files/text'
import { drapesDir } from '../../project/work/published'
import type { StepContext } from '../../project/work/step-context'

/**
 * Saves a mesh and its snapshot as `<name>_v001` and so on, and returns the OBJ's path. No file is ever written over,
 * and a mesh that is already there is not saved again.
 */
export async function publishMesh(
  { config, workspace }: StepContext,
  mesh: SourceMesh,
  snapshot?: string,
): Promise<string> {
  const folder = config.md?.export_dir ?? drapesDir({ workspace, config })
  const prefix = `${config.name}_v`
  const stemOf = (version: number): string => `${prefix}${String(version).padStart(3, '0')}`
  const taken = namesIn(folder)
    .filter((name) => name.toLowerCase().startsWith(prefix.toLowerCase()))
    .map((name) => Number.parseInt(name.slice(prefix.length), 10))
  const latest = Math.max(0, ...taken.filter(Number.isSafeInteger))
  const isSaved = ([name, bytes]: [string, Uint8Array]): boolean => {
    // Git may have changed a committed version's line endings.
    const content = (data: Uint8Array): string =>
      isTextFile(name) ? decodeText(data).replaceAll('\r', '') : hashBytes(data)
    return existsSync(join(folder, name)) && content(readFileSync(join(folder, name))) === content(bytes)
  }
  if (latest > 0 && [...meshFiles(mesh, stemOf(latest))].every(isSaved)) return join(folder, `${stemOf(latest)}.obj`)
  const stem = stemOf(latest + 1)
  if (snapshot && existsSync(snapshot)) await writeAtomic(join(folder, `${stem}.png`), readFileSync(snapshot))
  for (const [name, bytes] of meshFiles(mesh, stem))
    if (!existsSync(join(folder, name))) await writeAtomic(join(folder, name), bytes)
  return join(folder, `${stem}.obj`)
}
