import type { Part, Pose, Wearer } from '../../../shared/model'
import type { Task } from '../../core/threads/task'
import { type LayerCrossing, LayerMeter } from './layer-meter'

export interface LayerSetup {
  body: Wearer
  /** From the innermost outward. */
  garments: { parts: Part[] }[]
  /** Undefined is the rest pose. */
  poses: (Pose | undefined)[]
  depthMm: number
}

/** An item is a pose, and its output a crossing for each pair of garments. */
export const layerTask: Task<LayerSetup, void, LayerCrossing[]> = {
  name: 'layer',
  start({ body, garments, poses, depthMm }) {
    const meter = new LayerMeter(body, garments, depthMm)
    return () => (frame) => meter.measure(poses[frame])
  },
}
