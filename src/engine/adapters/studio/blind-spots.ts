import * as z from 'zod'
import { ALL_CLIPS, asList } from '../../../shared/config/fields'
import type { PenetrationConfig } from '../../../shared/config/penetration'
import type { GateReport } from '../../../shared/reports'

const framesSchema = z.array(z.object({ frame: z.string(), source: z.string() })).catch([])

/** Why a studio's G5 cannot be said to have looked, going by the frames that its report lists. */
export function studioBlindSpots({ clips, pose_source }: PenetrationConfig, { metrics }: GateReport): string[] {
  const frames = framesSchema.parse(metrics.per_frame)
  if (frames.length === 0) return ["G5's report does not say what it looked at."]
  if (frames.every(({ source }) => source === 'rest')) return ['G5 checked the rest pose alone.']
  const seen = new Set(frames.flatMap(({ frame, source }) => (source === 'clip' ? [frame.split(/[[@]/)[0]] : [])))
  return (pose_source === 'synthetic' ? [] : asList(clips))
    .filter((clip) => (clip === ALL_CLIPS ? seen.size === 0 : !seen.has(clip)))
    .map((clip) => `The studio's G5 checked no frame of "${clip}". Add a pack, or set the deep profile's clips.`)
}
