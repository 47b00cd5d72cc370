import { extname, parse } from 'node:path'
import { InputError } from '../../shared/errors'
import type { Body } from '../../shared/model'
import { readSkinnedFile } from '../formats/gltf/read-skinned'
import type { WornGarment } from './check-outfit'

/** Reads skinned GLBs, and for a config the GLBs that it last exported. Each is named after its file, and has no materials. */
export async function readOutfit(
  paths: string[],
  body: Body,
  note: (text: string) => void,
  workspace?: string,
): Promise<WornGarment[]> {
  const outfit: WornGarment[] = []
  for (const [index, path] of paths.entries()) {
    if (paths.indexOf(path) < index) {
      throw new InputError({ file: path, message: 'It is in the outfit twice.', fix: 'List each garment once.' })
    }
    const files = /^\.jsonc?$/i.test(extname(path)) ? await filesOfConfig(path, workspace) : [path]
    const read = await Promise.all(files.map((file) => readSkinnedFile(file, body, note)))
    const stem = parse(path).name
    outfit.push({
      name: outfit.some(({ name }) => name === stem) ? `${stem} (${index + 1})` : stem,
      garment: { parts: read.flatMap(({ garment }) => garment.parts), materials: [] },
      unwelded: read.flatMap(({ unwelded }) => unwelded),
    })
  }
  return outfit
}

async function filesOfConfig(configPath: string, workspace?: string): Promise<string[]> {
  const [{ resolveConfig }, { exportedFiles }] = await Promise.all([
    import('../config/resolve'),
    import('../preview/stages'),
  ])
  const files = exportedFiles(await resolveConfig({ configPath, workspace }))
  if (files.length > 0) return files
  throw new InputError({ file: configPath, message: 'Nothing has been exported.', fix: 'Run the garment.' })
}
