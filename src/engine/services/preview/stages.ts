/** Which stages of a garment can be seen, and the garment at each. */

import { VIEW_STAGES, type ViewOutline, type ViewStage } from '../../../shared/api/viewport'
import { InputError } from '../../../shared/errors'
import type { Body, Garment } from '../../../shared/model'
import { garmentFiles } from '../../../shared/shipped'
import { stampOf } from '../../io/files/file-mark'
import { readCheckpoint } from '../../pipeline/checkpoints/checkpoints'
import { backendFor } from '../../pipeline/plan/backend'
import { standingOf } from '../../pipeline/status/standing'
import type { Resolution } from '../../project/config/resolve'
import { sourceOf } from '../../project/work/published'
import { readWorkState, type StepRecords } from '../../project/work/work-state'
import { readExport } from './exports'

/** The skinned garment is shown at once, and with its corrective shapes as soon as they have been fitted to it. */
function shownAt<Stage extends ViewStage>(steps: StepRecords, stage: Stage): Stage | 'correctives' {
  return stage === 'skin' && steps.skin && steps.correctives?.upstream.skin === steps.skin.key ? 'correctives' : stage
}

/** The stages before export that have a result. */
export function visibleStages(resolution: Resolution): ViewOutline['stages'] {
  const { config, workDir } = resolution
  const { steps } = readWorkState(workDir)
  const versionOf = (stage: ViewStage): string | undefined => {
    if (stage === 'export' || stage === 'unrepaired') return undefined
    if (stage !== 'census') return backendFor(resolution).resultVersion(workDir, steps, shownAt(steps, stage))
    const source = sourceOf(resolution)
    const stamp = source && stampOf(source)
    return stamp && JSON.stringify([stamp, config.align, config.body])
  }
  return VIEW_STAGES.map((stage) => ({ stage, version: versionOf(stage) ?? '' })).filter(({ version }) => version)
}

/** The visible stages, the shipped GLBs and, where the skin stage made a repair, the garment before it. */
export async function stagesWithRepair(resolution: Resolution): Promise<ViewOutline['stages']> {
  const { steps, holding, shipped: all } = await standingOf(resolution)
  // While a sign-off holds, the results of a change that was undone are hidden, or they would pass for the signed
  // garment.
  const isUndone = (stage: ViewStage): boolean => steps.some(({ id, state }) => id === stage && state === 'stale')
  const stages = visibleStages(resolution).filter(({ stage }) => !holding || stage === 'census' || !isUndone(stage))
  const shipped = garmentFiles(all)
  if (shipped.length > 0) stages.push({ stage: 'export', version: shipped.map(({ version }) => version).join() })
  const at = stages.findIndex(({ stage }) => stage === 'skin')
  if (at < 0 || backendFor(resolution).runsScripts) return stages
  // A checkpoint that cannot be read is reported when its stage is shown.
  const skinned = await readCheckpoint(resolution.workDir, 'skin').catch(() => undefined)
  return skinned?.unrepaired ? stages.toSpliced(at, 0, { ...stages[at], stage: 'unrepaired' }) : stages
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
  if (stage === 'export') return readExport(resolution, body)
  return readCheckpoint(resolution.workDir, shownAt(readWorkState(resolution.workDir).steps, stage))
}

export function sourcePathOf(resolution: Resolution): string {
  const source = sourceOf(resolution)
  if (source) return source
  throw new InputError({ file: resolution.configPath, place: 'source', message: 'The config names no garment mesh.' })
}
