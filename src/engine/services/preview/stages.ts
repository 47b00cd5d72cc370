/** Which stages of a garment can be seen, and the garment at each. */

import { join } from 'node:path'
import { VIEW_STAGES, type ViewOutline, type ViewStage } from '../../../shared/api/viewport'
import { InputError } from '../../../shared/errors'
import type { Body, Garment } from '../../../shared/model'
import { stampOf } from '../../io/files/file-mark'
import { readSkinnedGarment } from '../../io/gltf/read-skinned'
import { checkpointVersion, readCheckpoint } from '../../pipeline/checkpoints/checkpoints'
import { exportFileNames } from '../../project/config/file-names'
import type { Resolution } from '../../project/config/resolve'
import { sourceOf } from '../../project/work/published'
import { readWorkState } from '../../project/work/work-state'

export function visibleStages(resolution: Resolution): ViewOutline['stages'] {
  const { config, workDir } = resolution
  const { steps } = readWorkState(workDir)
  const versionOf = (stage: ViewStage): string | undefined => {
    if (stage === 'export') return exportedFiles(resolution).map(stampOf).join()
    if (stage === 'unrepaired') return undefined
    if (stage !== 'census') return checkpointVersion(resolution, steps, stage)
    const source = sourceOf(resolution)
    const stamp = source && stampOf(source)
    return stamp && JSON.stringify([stamp, config.align, config.body])
  }
  return VIEW_STAGES.map((stage) => ({ stage, version: versionOf(stage) ?? '' })).filter(({ version }) => version)
}

/** The visible stages and, where the skin stage made a repair, the garment before it. */
export async function stagesWithRepair(resolution: Resolution): Promise<ViewOutline['stages']> {
  const stages = visibleStages(resolution)
  const at = stages.findIndex(({ stage }) => stage === 'skin')
  if (at < 0 || resolution.engine !== 'builtin') return stages
  // A checkpoint that cannot be read is reported when its stage is shown.
  const skinned = await readCheckpoint(resolution.workDir, 'skin').catch(() => undefined)
  return skinned?.unrepaired ? stages.toSpliced(at, 0, { ...stages[at], stage: 'unrepaired' }) : stages
}

/** The latest GLB of each slot: under `work/`, or in the output folder where a studio's scripts made it. */
export function exportedFiles({ config, workDir }: Resolution): string[] {
  const folders = [join(workDir, 'export'), ...(config.export ? [config.export.out_dir] : [])]
  return Object.values(exportFileNames(config)).flatMap(
    (name) => folders.map((folder) => join(folder, name)).find(stampOf) ?? [],
  )
}

export async function garmentAt(
  resolution: Resolution,
  stage: Exclude<ViewStage, 'census'>,
  body: Body,
): Promise<Garment> {
  if (stage === 'unrepaired') {
    const { unrepaired, ...skinned } = await readCheckpoint(resolution.workDir, 'skin')
    return { ...skinned, parts: unrepaired ?? skinned.parts }
  }
  if (stage !== 'export') return readCheckpoint(resolution.workDir, stage)
  const garment: Garment = { parts: [], materials: [] }
  for (const file of exportedFiles(resolution)) {
    const { parts, materials } = await readSkinnedGarment(file, body)
    for (const part of parts) {
      const faceMaterials = part.mesh.faceMaterials.map((material) => material + garment.materials.length)
      garment.parts.push({ ...part, mesh: { ...part.mesh, faceMaterials } })
    }
    garment.materials.push(...materials)
  }
  if (garment.parts.length > 0) return garment
  throw new InputError({ file: resolution.configPath, message: 'Nothing has been exported.', fix: 'Run the garment.' })
}

export function sourcePathOf(resolution: Resolution): string {
  const source = sourceOf(resolution)
  if (source) return source
  throw new InputError({ file: resolution.configPath, place: 'source', message: 'The config names no garment mesh.' })
}
