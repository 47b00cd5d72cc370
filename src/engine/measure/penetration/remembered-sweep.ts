import { createHash } from 'node:crypto'
import type { Body, Part } from '../../../shared/model'
import { type Sweep, sweep } from './sweep'

const latest = new WeakMap<Part[], { body: Body; key: string; measured: Sweep }>()

/** As `sweep`, but a warm engine that is only given new thresholds judges its last measurements again. */
export const rememberedSweep: typeof sweep = async (body, garment, frames, limits, afterFrame) => {
  const hash = createHash('sha256').update(JSON.stringify([limits.depth_mm, limits.ignore_parts, limits.gape]))
  for (const { label, ref, pose } of frames) {
    hash.update(JSON.stringify([label, ref]))
    if (pose) hash.update(pose.rotations).update(pose.translations).update(pose.scales)
  }
  const key = hash.digest('hex')
  const known = latest.get(garment.parts)
  if (known?.body === body && known.key === key) return known.measured
  const measured = await sweep(body, garment, frames, limits, afterFrame)
  latest.set(garment.parts, { body, key, measured })
  return measured
}
