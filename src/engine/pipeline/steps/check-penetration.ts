import { type PenetrationConfig, penetrationSchema } from '../../../shared/config/penetration'
import { PROFILE_KEYS, QC_PROFILES } from '../../../shared/config/qc'
import { InputError } from '../../../shared/errors'
import type { GateReport, PenetrationMetrics } from '../../../shared/reports'
import { unfollowedSliders } from '../../cloth/sliders/add-sliders'
import { clothOf } from '../../core/geometry/dressed'
import { withoutProxies } from '../../core/without-proxies'
import { someNames } from '../../io/gltf/bone-names'
import { checkPenetration } from '../../measure/penetration/penetration-report'
import type { StepContext } from '../../project/work/step-context'
import { followSliders } from './follow-sliders'
import { innerGarments } from './inner-garments'

const CHECKED = { g3: 'fit', unshaped: 'skin', g5: 'correctives' } as const

/** G3 leaves unread the keys that choose poses, so that a new clip or QC mode does not rerun it. */
function limitsOf({ config, drawsPictures }: StepContext, gate: keyof typeof CHECKED): PenetrationConfig {
  const limits = config.expect.penetration ?? penetrationSchema.parse({})
  if (gate === 'g5') return withoutProxies(limits)
  if (gate === 'unshaped') {
    const { 'expect.penetration.clips': clips, 'expect.penetration.frames_per_clip': frames } = QC_PROFILES
    return { ...withoutProxies(limits), clips: clips.light, frames_per_clip: frames.light, pose_source: 'auto' }
  }
  const choosesPoses = (key: string): boolean =>
    ['clip_aliases', 'skip_clips', 'clip_limits'].includes(key) ||
    PROFILE_KEYS.some((set) => set === `expect.penetration.${key}`)
  const keys = Object.keys(penetrationSchema.shape).filter((key) => !choosesPoses(key))
  const atRest = Object.fromEntries(keys.map((key) => [key, withoutProxies(limits[key])]))
  return penetrationSchema.parse({ ...atRest, max_render_frames: drawsPictures ? 1 : 0 })
}

/** These gates are one check: on the fitted cloth at rest, and on the skinned cloth in motion, before and after its shapes. */
export async function checkStage(
  context: StepContext,
  gate: keyof typeof CHECKED,
): Promise<GateReport<PenetrationMetrics>> {
  const [body, made] = await Promise.all([context.body(), context.checkpoint(CHECKED[gate])])
  // The fitted cloth may be dense, so its slider targets are made for this check and not stored.
  const garment = gate === 'g3' ? await followSliders(context, made, body) : made
  const inner = await innerGarments(context)
  const name = inner.length > 0 ? context.config.name : undefined
  const limits = limitsOf(context, gate)
  const { signal, log, progress, write, dependOn } = context
  const check = { garment, body, inner, name, limits, signal, log, progress, dependOn }
  try {
    if (gate === 'g3') return await checkPenetration({ ...check, gate, write })
    if (gate === 'g5') {
      const report = await checkPenetration({ ...check, gate, write })
      const left = context.config.skin.sliders === true ? [] : await unfollowedSliders(clothOf([garment]), body)
      if (left.length === 0) return report
      const warning = `"skin.sliders" leaves out ${someNames(left)}, which the body has under the cloth. Those sliders were not checked.`
      return { ...report, warnings: [...(report.warnings ?? []), warning] }
    }
    // G5 follows, with the pictures and the warnings.
    return { ...(await checkPenetration({ ...check, gate: 'g5', log: undefined })), gate, warnings: [] }
  } catch (error) {
    throw error instanceof InputError ? new InputError({ file: context.configPath, ...error.problem }) : error
  }
}
