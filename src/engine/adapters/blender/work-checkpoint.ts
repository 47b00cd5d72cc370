import { InputError } from '../../../shared/errors'
import type { Garment } from '../../../shared/model'
import type { MakerId } from '../../../shared/reports'
import type { StepContext } from '../../project/work/step-context'
import { findBlend } from './checkpoint-files'
import { readBlendCheckpoint } from './read-checkpoint'
import type { BlenderContext } from './run-script'

type Reader = Pick<StepContext, 'workDir' | 'config' | 'body'> & Partial<Pick<StepContext, 'dependOn'>> & BlenderContext

/** A stage's result in a work folder that a studio's scripts filled. */
export async function readWorkBlend(context: Reader, stage: MakerId): Promise<Garment> {
  const path = findBlend(context.workDir, stage)
  if (!path)
    throw new InputError({
      file: context.workDir,
      message: `There is no result of ${stage} here: neither ours nor a numbered checkpoint, <number>_${stage}.blend.`,
      fix: `Run the garment through ${stage}.`,
    })
  context.dependOn?.(path)
  const { rig } = await context.body()
  return readBlendCheckpoint({ path, rig, parts: context.config.parts, isSkinned: stage === 'skin' }, context)
}
