import type { PenetrationMetrics } from '../../shared/reports'
import type { Gate } from '../pipeline/step'
import { checkStage } from '../sweep/check-stage'

export const check: Gate<PenetrationMetrics> = (context) => checkStage(context, 'g5')
