/** What a stage does in place of its work once an artist has edited its checkpoint. */
import { join, resolve } from 'node:path'
import { type EditableStage, HAND_EDITS_PLACE } from '../../../shared/blender'
import { InputError } from '../../../shared/errors'
import type { Garment } from '../../../shared/model'
import { type LedgerEntry, setLedgerEntry } from '../../adapters/blender/checkpoint-files'
import { readBlendCheckpoint } from '../../adapters/blender/read-checkpoint'
import type { StepContext } from '../../project/work/step-context'
import { changedLineage, rebasedLineage } from '../plan/lineage'
import type { StepCache } from '../plan/step-cache'
import type { StepTrace } from './step-trace'

interface HandEdit {
  stage: EditableStage
  entry: LedgerEntry
  cache: StepCache
  trace: StepTrace
  context: StepContext
}

export async function applyHandEdit({ stage, entry, cache, trace, context }: HandEdit): Promise<Garment | undefined> {
  const path = join(context.workDir, entry.file)
  context.dependOn(path)
  const lineage = entry.isKept ? await rebasedLineage(cache, stage, entry.lineage) : entry.lineage
  if (entry.isKept) await setLedgerEntry(context.workDir, stage, { ...entry, lineage, isKept: undefined })
  // The stage's code does not run, so what it once read must be watched for it.
  trace.readSettings(lineage[stage]?.settings ?? {})
  for (const file of Object.keys(lineage[stage]?.files ?? {})) context.dependOn(resolve(context.workspace, file))
  const change = await changedLineage(cache, stage, lineage)
  if (change)
    throw new InputError({
      file: path,
      place: HAND_EDITS_PLACE,
      message: `They were made on other inputs than ${stage} has now: ${change}. Nothing was overwritten.`,
      fix: `Choose in the Blender tab, or with: garment blender <config> --stage ${stage} --edits keep (or discard).`,
    })
  context.log('warn', `The hand edits in ${entry.file} stand in for ${stage}.`)
  // The studio's next script opens the file itself.
  if (cache.resolution.engine === 'studio') return undefined
  const [{ rig }, before] = await Promise.all([
    context.body(),
    context.checkpoint(stage === 'fit' ? 'prepare' : 'bake'),
  ])
  return readBlendCheckpoint(
    {
      path,
      parts: context.config.parts,
      rig,
      isSkinned: stage === 'skin',
      before,
      warn: (message) => context.log('warn', message),
    },
    context,
  )
}
