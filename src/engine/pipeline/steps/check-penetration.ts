import { penetrationSchema } from '../../../shared/config/penetration'
import { InputError } from '../../../shared/errors'
import type { GateReport, PenetrationMetrics } from '../../../shared/reports'
import { checkPenetration } from '../../measure/penetration/penetration-report'
import type { StepContext } from '../../project/work/step-context'

/** G3 and G5 are one check: on the fitted cloth at rest, and on the skinned cloth in motion. */
export async function checkStage(context: StepContext, gate: 'g3' | 'g5'): Promise<GateReport<PenetrationMetrics>> {
  const [body, garment] = await Promise.all([context.body(), context.checkpoint(gate === 'g3' ? 'fit' : 'skin')])
  const limits = context.config.expect.penetration ?? penetrationSchema.parse({})
  const { signal, log, progress, write, dependOn } = context
  try {
    return await checkPenetration({ gate, garment, body, limits, signal, log, progress, write, dependOn })
  } catch (error) {
    throw error instanceof InputError ? new InputError({ file: context.configPath, ...error.problem }) : error
  }
}
