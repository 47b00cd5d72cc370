/** The files of a garment's latest export. */
import { statSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import type { ExportedFile } from '../../../shared/api/viewport'
import { InputError } from '../../../shared/errors'
import type { Body, Garment } from '../../../shared/model'
import { stampOf } from '../../io/files/file-mark'
import { readSkinnedGarment } from '../../io/gltf/read-skinned'
import type { Resolution } from '../../project/config/resolve'
import { readWorkState } from '../../project/work/work-state'
import { exportedFiles } from './stages'

export function listExports(resolution: Resolution): ExportedFile[] {
  const slotNames = exportedFiles(resolution).map((path) => basename(path))
  return exportedPaths(resolution).flatMap((path) => {
    const version = stampOf(path)
    const name = basename(path)
    const kind = slotNames.includes(name) ? 'garment' : kindOfExtra(name)
    return version ? { name, path, kind, version, bytes: statSync(path).size } : []
  })
}

export function readExport(resolution: Resolution, name: string, body: Body): Promise<Garment> {
  const path = exportedPaths(resolution).find((candidate) => basename(candidate) === name)
  if (path) return readSkinnedGarment(path, body)
  throw new InputError({ file: resolution.configPath, message: `${name} was not exported.`, fix: 'Run the garment.' })
}

/** What the export stage wrote, as the game gets it if it was placed. A studio's scripts keep no such record. */
function exportedPaths(resolution: Resolution): string[] {
  const { workDir, workspace, engine } = resolution
  const record = engine === 'builtin' ? readWorkState(workDir).steps.export : undefined
  if (!record) return exportedFiles(resolution)
  return Object.keys(record.outputs).map((output) => {
    const placed = record.placements[output] && resolve(workspace, record.placements[output])
    return placed && stampOf(placed) ? placed : join(workDir, output)
  })
}

function kindOfExtra(name: string): ExportedFile['kind'] {
  if (!name.endsWith('.glb')) return 'mask'
  if (name.endsWith('_body.glb')) return 'body'
  return /_lod\d+\.glb$/.test(name) ? 'lod' : 'garment'
}
