import type { PenetrationMetrics } from '../../../shared/reports'
import type { Gate } from '../../project/work/step-context'
import { checkStage } from '../steps/check-penetration'

export const check: Gate<PenetrationMetrics> = (context) => checkStage(context, 'g5')
