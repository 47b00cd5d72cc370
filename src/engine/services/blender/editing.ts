/** Open in Blender, and the artist's choices about what was edited there. */

import { existsSync } from 'node:fs'
import type { EditableStage, EditChoice } from '../../../shared/blender'
import { asList } from '../../../shared/config/fields'
import type { Config } from '../../../shared/config/schema'
import { InputError } from '../../../shared/errors'
import type { Body, Clip } from '../../../shared/model'
import type { BlenderContext } from '../../adapters/blender/run-script'
import { blendCheckpoint } from '../../adapters/blender/write-checkpoint'
import { loadBodyOf } from '../../adapters/sources/body-cache'
import { writeAtomic } from '../../io/files/atomic'
import { findClips } from '../../measure/penetration/find-clips'
import { readCheckpoint } from '../../pipeline/checkpoints/checkpoints'
import { backendFor } from '../../pipeline/plan/backend'
import { lineageOf } from '../../pipeline/plan/lineage'
import { STEP_TABLE } from '../../pipeline/plan/plan'
import { StepCache } from '../../pipeline/plan/step-cache'
import { requireNoSwing } from '../../pipeline/steps/editable-skin'
import { keepCopy } from '../../project/work/backups'
import {
  discardEdit,
  freeWorkingName,
  handEditOf,
  ledgerEntry,
  noteUnedited,
  setLedgerEntry,
  syncEdit,
} from '../../project/work/hand-edits'
import type { WorkFolder } from '../../project/work/work-folder'
import type { StepRecord } from '../../project/work/work-state'

/** The stage's checkpoint, written if need be. There is none until the stage has run on the present inputs. */
export async function checkpointToOpen(
  folder: WorkFolder,
  stage: EditableStage,
  context: BlenderContext,
): Promise<string | undefined> {
  const { resolution } = folder
  const { engine, workDir, config } = resolution
  const scriptsFile = backendFor(resolution).blendFile(stage)
  const edited = await syncEdit(resolution, stage, logOf(folder), scriptsFile)
  if (edited) return folder.path(edited.file)
  const entry = ledgerEntry(workDir, stage)
  if (scriptsFile && !entry && existsSync(folder.path(scriptsFile))) {
    await keepCopy(workDir, folder.path(scriptsFile), 'replaced')
    await noteUnedited(workDir, stage, { file: scriptsFile, madeBy: engine, lineage: {} })
    return folder.path(scriptsFile)
  }
  const cache = new StepCache(resolution, STEP_TABLE, folder.state.steps)
  if (await cache.whyUnusable(stage)) return undefined
  if (scriptsFile) return folder.path(scriptsFile)
  if (stage === 'skin') requireNoSwing(config, resolution.configPath, 'edit its shape instead, at the fit stage')
  const record = folder.state.steps[stage] as StepRecord
  const own = entry?.madeBy === engine ? entry : undefined
  if (own?.key === record.key && existsSync(folder.path(own.file))) return folder.path(own.file)
  const file = own?.file ?? freeWorkingName(workDir, stage)
  const [{ body }, garment] = await Promise.all([loadBodyOf(config, context), readCheckpoint(workDir, stage)])
  const clips = stage === 'skin' ? await checkedClips(config, body) : []
  const bytes = await blendCheckpoint({ body, garment, clips }, context)
  // The artist may have saved in the meantime.
  if (own && (await handEditOf(resolution, stage))) return folder.path(file)
  if (!own && existsSync(folder.path(file))) throw inTheWay(folder.path(file))
  await writeAtomic(folder.path(file), bytes)
  const lineage = await lineageOf(cache, stage, record)
  await noteUnedited(workDir, stage, { file, madeBy: engine, lineage, key: record.key })
  return folder.path(file)
}

const logOf = ({ hooks }: WorkFolder) => hooks.log ?? (() => {})

function inTheWay(file: string): InputError {
  return new InputError({
    file,
    message: 'Garment Studio did not write this checkpoint, and will not replace it.',
    fix: 'Move it elsewhere.',
  })
}

/** Lists the clips to put in the .blend, so that the artist can scrub to the frame that failed. */
async function checkedClips({ expect, skin }: Config, body: Body): Promise<Clip[]> {
  const names = [...new Set([...asList(skin.repair_clips), ...asList(expect.penetration?.clips)])]
  const { found } = await findClips(body, names, asList(skin.anim_pack), {
    aliases: expect.penetration?.clip_aliases,
    skip: expect.penetration?.skip_clips,
  })
  return [...new Map(found.map(({ clip }) => [clip.name, clip])).values()]
}

/**
 * Keeps or discards hand edits. Kept edits go on replacing the stage. Discarded ones go to the backups, and their
 * copy's path is returned.
 */
export async function chooseAboutEdits(
  folder: WorkFolder,
  stage: EditableStage,
  choice: EditChoice,
): Promise<string | undefined> {
  const { workDir, configPath } = folder.resolution
  const entry = await syncEdit(folder.resolution, stage, logOf(folder))
  if (!entry)
    throw new InputError({ file: configPath, message: `There are no hand edits at ${stage}.`, fix: 'Check the stage.' })
  if (folder.state.error?.step === stage) folder.state.error = undefined
  if (choice === 'keep') {
    await setLedgerEntry(workDir, stage, { ...entry, isKept: true })
    return undefined
  }
  return discardEdit(folder.resolution, stage, entry)
}
