import { type PenetrationConfig, penetrationSchema } from '../../../shared/config/penetration'
import { PROFILE_KEYS } from '../../../shared/config/qc'
import { InputError } from '../../../shared/errors'
import type { GateReport, PenetrationMetrics } from '../../../shared/reports'
import { withoutProxies } from '../../core/without-proxies'
import { checkPenetration } from '../../measure/penetration/penetration-report'
import type { StepContext } from '../../project/work/step-context'

/** G3 leaves unread the keys that choose poses, so that a new clip or QC mode does not rerun it. */
function limitsOf({ config, drawsPictures }: StepContext, gate: 'g3' | 'g5'): PenetrationConfig {
  const limits = config.expect.penetration ?? penetrationSchema.parse({})
  if (gate === 'g5') return withoutProxies(limits)
  const choosesPoses = (key: string): boolean =>
    ['clip_aliases', 'skip_clips', 'clip_limits'].includes(key) ||
    PROFILE_KEYS.some((set) => set === `expect.penetration.${key}`)
  const keys = Object.keys(penetrationSchema.shape).filter((key) => !choosesPoses(key))
  const atRest = Object.fromEntries(keys.map((key) => [key, withoutProxies(limits[key])]))
  return penetrationSchema.parse({ ...atRest, max_render_frames: drawsPictures ? 1 : 0 })
}

/** G3 and G5 are one check: on the fitted cloth at rest, and on the skinned cloth in motion. */
export async function checkStage(context: StepContext, gate: 'g3' | 'g5'): Promise<GateReport<PenetrationMetrics>> {
  const [body, garment] = await Promise.all([context.body(), context.checkpoint(gate === 'g3' ? 'fit' : 'skin')])
  const limits = limitsOf(context, gate)
  const { signal, log, progress, write, dependOn } = context
  try {
    return await checkPenetration({ gate, garment, body, limits, signal, log, progress, write, dependOn })
  } catch (error) {
    throw error instanceof InputError ? new InputError({ file: context.configPath, ...error.problem }) : error
  }
}
