import { isOurForm } from '../../../shared/config/md'
import type { MdStage } from '../../../shared/md-bridge'
import { type MdOutputs, runMdStage } from '../../adapters/md/stages'
import type { StepContext } from '../../project/work/step-context'
import { loadPattern } from './load-pattern'

/** Has Marvelous Designer do a stage, on our pattern or on a block that only the studio's script reads. */
export async function runInMd(context: StepContext, stage: MdStage): Promise<MdOutputs> {
  return runMdStage(context, stage, isOurForm(context.config.md) ? await loadPattern(context) : undefined)
}
