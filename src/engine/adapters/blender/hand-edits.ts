/** What a stage does in place of its work once an artist has edited its checkpoint. */
import { join } from 'node:path'
import { type EditableStage, HAND_EDITS_PLACE } from '../../../shared/blender'
import { InputError } from '../../../shared/errors'
import type { Garment } from '../../../shared/model'
import type { Engine } from '../../project/config/workspace'
import type { StepContext } from '../../project/work/step-context'
import { type LedgerEntry, setLedgerEntry } from './checkpoint-files'
import { readBlendCheckpoint } from './read-checkpoint'

interface HandEdit {
  stage: EditableStage
  entry: LedgerEntry
  /** What the stage would be made from now. */
  lineage: string
  engine: Engine
}

export async function applyHandEdit(context: StepContext, edit: HandEdit): Promise<Garment | undefined> {
  const { stage, entry, lineage } = edit
  const path = join(context.workDir, entry.file)
  context.dependOn(path)
  if (entry.lineage === undefined) await setLedgerEntry(context.workDir, stage, { ...entry, lineage })
  else if (entry.lineage !== lineage)
    throw new InputError({
      file: path,
      place: HAND_EDITS_PLACE,
      message: `They were made on other inputs than ${stage} has now. Nothing was overwritten.`,
      fix: `Choose in the Blender tab, or with: garment blender <config> --stage ${stage} --edits keep (or discard).`,
    })
  context.log('warn', `The hand edits in ${entry.file} stand in for ${stage}.`)
  // The studio's next script opens the file itself.
  if (edit.engine === 'studio') return undefined
  const [{ rig }, before] = await Promise.all([
    context.body(),
    context.checkpoint(stage === 'fit' ? 'prepare' : 'bake'),
  ])
  return readBlendCheckpoint({ path, parts: context.config.parts, rig, isSkinned: stage === 'skin', before }, context)
}
