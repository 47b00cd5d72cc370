/** What a stage does in place of its work once an artist has edited its checkpoint. */
import { resolve } from 'node:path'
import { type EditableStage, HAND_EDITS_PLACE } from '../../../shared/blender'
import { InputError } from '../../../shared/errors'
import type { Garment } from '../../../shared/model'
import { portablePath } from '../../io/files/portable-path'
import { editPath, type LedgerEntry, setLedgerEntry, writeLineage } from '../../project/work/hand-edits'
import type { StepContext } from '../../project/work/step-context'
import { backendFor } from '../plan/backend'
import { changedLineage, rebasedLineage } from '../plan/lineage'
import type { StepCache } from '../plan/step-cache'
import { requireNoSwing } from '../steps/editable-skin'
import type { StepTrace } from './step-trace'

interface EditedStage {
  stage: EditableStage
  entry: LedgerEntry
  cache: StepCache
  trace: StepTrace
  context: StepContext
}

export async function applyEdits({ stage, entry, cache, trace, context }: EditedStage): Promise<Garment | undefined> {
  const { resolution } = cache
  const path = editPath(resolution, stage)
  context.dependOn(path)
  const lineage = entry.isKept ? await rebasedLineage(cache, stage, entry.lineage) : entry.lineage
  if (entry.isKept) {
    await writeLineage(resolution, stage, lineage)
    await setLedgerEntry(context.workDir, stage, { ...entry, lineage, isKept: undefined })
  }
  // The stage's code does not run, so the settings that it once read are recorded on its behalf.
  trace.readSettings(lineage[stage]?.settings ?? {})
  for (const file of Object.keys(lineage[stage]?.files ?? {})) context.dependOn(resolve(context.workspace, file))
  const change = await changedLineage(cache, stage, lineage)
  if (change)
    throw new InputError({
      file: path,
      place: HAND_EDITS_PLACE,
      message: `The hand edits were made on other inputs than ${stage} has now: ${change}. Nothing was overwritten.`,
      fix: `Choose in the Blender tab, or with: garment blender <config> --stage ${stage} --edits keep (or discard).`,
    })
  const backend = backendFor(resolution)
  const isOurSkin = stage === 'skin' && !backend.runsScripts
  if (isOurSkin) requireNoSwing(context.config, context.configPath, 'discard the hand edits')
  context.log('warn', `The hand edits in ${portablePath(context.workspace, path)} stand in for ${stage}.`)
  const edited = await backend.readHandEdit(context, stage, path)
  if (!edited || !isOurSkin) return edited
  return (await import('../steps/follow-sliders')).followSliders(context, edited, await context.body())
}
