import { InputError } from '../../../shared/errors'
import type { StepId } from '../../../shared/events'
import type { WorkFolder } from '../../project/work/work-folder'
import type { StepTable } from '../plan/entry'
import { readShipped } from './shipped'
import { judgeSteps } from './step-status'

/**
 * Checks that the last export's files are in `out_dir`. If they are not, import gets a warning and verify is refused.
 */
export async function checkShippedFor(step: StepId, folder: WorkFolder, table: StepTable): Promise<void> {
  if (step !== 'import' && step !== 'verify' && step !== 'g6') return
  const { resolution, state } = folder
  const steps = await judgeSteps({ light: resolution }, state, table)
  const { waitingIn, whyNotCurrent } = await readShipped(resolution, state, steps)
  if (!waitingIn) return
  const message = `${whyNotCurrent} What the game would get is not the GLB that was last exported.`
  if (step === 'import') return folder.hooks.log?.('warn', message)
  throw new InputError({ file: resolution.configPath, message, fix: 'Run the garment from export.' })
}
