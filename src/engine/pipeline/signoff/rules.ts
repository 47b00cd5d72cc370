/** What a sign-off asks of a garment. */
import type { Config } from '../../../shared/config/schema'
import { verifyMetrics } from '../../../shared/game'
import { penetrationMetrics } from '../../../shared/qc-figures'
import type { GateReport } from '../../../shared/reports'
import { stepLabel } from '../../../shared/steps'
import { studioBlindSpots } from '../../adapters/studio/blind-spots'
import type { Resolution } from '../../project/config/resolve'
import { type StageRange, stageRange } from '../plan/plan'

/** The stages that must be up to date, each with its gate. Some faults show only in the game, if there is one. */
export function signoffRange(resolution: Resolution): StageRange {
  return stageRange(resolution, { to: resolution.gameDir && resolution.config.export ? 'verify' : 'export' })
}

/** What in a gate's report can be accepted only with a written reason. */
export function waivableFault(report: GateReport): string | undefined {
  const { gate, pass, failures } = report
  const caveats = verifyMetrics(report)?.capture.caveats ?? []
  if (pass) return caveats.length > 0 ? `G6 proves too little. ${caveats.join(' ')}` : undefined
  const [first, ...more] = failures
  const place = [first?.part, first?.frame].filter(Boolean).join(', ')
  const others = more.length > 0 ? ` (and ${more.length} more)` : ''
  return first ? `${stepLabel(gate)} failed: ${place}: ${first.detail}${others}` : `${stepLabel(gate)} failed.`
}

/** Why G5 cannot be said to have looked. No waiver covers this: it accepts a known fault, not an unknown one. */
export function blindSpots({ expect }: Config, g5: GateReport | undefined): string[] {
  if (!expect.penetration) return ['Penetration is not checked. Add expect.penetration to the config.']
  if (!g5) return []
  const metrics = penetrationMetrics(g5)
  if (!metrics) return studioBlindSpots(expect.penetration, g5)
  const requested = expect.penetration.pose_source === 'synthetic' ? [] : expect.penetration.clips
  const missing = new Set([...metrics.missing_clips, ...requested.filter((clip) => !metrics.resolved_clips[clip])])
  const spots = [...missing].map(
    (clip) => `No clip pack has the clip "${clip}". Add a pack or an alias, or set the deep profile's clips.`,
  )
  if (metrics.parts.length === 0) spots.push('G5 checked no part. Take a cloth part out of ignore_parts.')
  if (metrics.per_frame.every((frame) => frame.source === 'rest')) spots.push('G5 checked the rest pose alone.')
  return spots
}
