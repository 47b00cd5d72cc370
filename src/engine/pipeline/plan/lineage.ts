/**
 * A lineage records what a checkpoint was made from, so that hand edits to it are never applied to other inputs without
 * asking.
 */
import { resolve } from 'node:path'
import type { EditableStage } from '../../../shared/blender'
import type { MakerId } from '../../../shared/reports'
import { hashContent } from '../../io/files/content-hash'
import type { Lineage } from '../../project/work/hand-edits'
import { changedSettings, pointerTo, presentSettings, RESOLVED } from '../../project/work/settings-read'
import type { StepBasis } from '../../project/work/work-state'
import type { StepCache } from './step-cache'

type StageLineage = NonNullable<Lineage[MakerId]>

/** The game's folder is left out of a lineage, since it differs between machines. */
const GAME_DIR = pointerTo([RESOLVED, 'game_dir'])

/** Builds a stage's lineage. `own` is what the stage itself read, and the stages before it must be up to date. */
export async function lineageOf(
  cache: StepCache,
  stage: EditableStage,
  own: Pick<StepBasis, 'settings'> & { inputs: object },
): Promise<Lineage> {
  const lineage: Lineage = {}
  for (const id of [...cache.ancestors(stage).reverse(), stage]) {
    const read = id === stage ? own : cache.records[id]
    const { [GAME_DIR]: _gameDir, ...settings } = read?.settings ?? {}
    const files: StageLineage['files'] = {}
    for (const path of Object.keys(read?.inputs ?? {}))
      files[path] = await hashContent(resolve(cache.resolution.workspace, path))
    lineage[id] = { settings, files }
  }
  return lineage
}

/** The lineage of edits that the artist has chosen to keep on the present inputs. */
export function rebasedLineage(cache: StepCache, stage: EditableStage, before: Lineage): Promise<Lineage> {
  const { settings = {}, files = {} } = before[stage] ?? {}
  const present = presentSettings(cache.resolution.workspace, cache.settings(stage), settings)
  return lineageOf(cache, stage, { settings: present, inputs: files })
}

/** The first key, file or stage that is not as it was when the checkpoint was made. */
export async function changedLineage(
  cache: StepCache,
  stage: EditableStage,
  lineage: Lineage,
): Promise<string | undefined> {
  const { workspace } = cache.resolution
  const stages = [...cache.ancestors(stage).reverse(), stage]
  if (!lineage[stage]) return 'what they were made from is not known'
  const switched = [...stages, ...(Object.keys(lineage) as MakerId[])].find(
    (id) => !lineage[id] || !stages.includes(id),
  )
  if (switched) return `${switched} has been switched on or off`
  for (const id of stages) {
    const { settings, files } = lineage[id] as StageLineage
    const [setting] = changedSettings(workspace, cache.settings(id), settings)
    if (setting) return setting.text
    for (const [path, hash] of Object.entries(files))
      if ((await hashContent(resolve(workspace, path))) !== hash) return `${path} changed`
    const inputs = id === stage ? [] : Object.keys(cache.records[id]?.inputs ?? {})
    const edited = inputs.find((path) => path.endsWith('.blend') && !(path in files))
    if (edited) return `${edited} was edited by hand`
  }
  return undefined
}
