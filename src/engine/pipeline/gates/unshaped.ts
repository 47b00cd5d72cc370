import type { PenetrationMetrics } from '../../../shared/reports'
import type { Gate } from '../../project/work/step-context'
import { checkStage } from '../steps/check-penetration'

/** Gives the light verdict on the skinned cloth at once, before the seconds that fitting its shapes takes. */
export const check: Gate<PenetrationMetrics> = (context) => checkStage(context, 'unshaped')
