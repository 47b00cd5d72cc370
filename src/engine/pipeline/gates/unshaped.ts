import type { PenetrationMetrics } from '../../../shared/reports'
import type { Gate } from '../../project/work/step-context'
import { checkStage } from '../steps/check-penetration'

/** Runs the light check on the skinned cloth at once, before the seconds that fitting its corrective shapes takes. */
export const check: Gate<PenetrationMetrics> = (context) => checkStage(context, 'unshaped')
