import type { PenetrationConfig } from '../../../shared/config/penetration'
import type { Part, Pose, Wearer } from '../../../shared/model'
import type { Task } from '../../core/threads/task'
import { stretchMeter } from './cloth-figures'
import { type FrameContacts, FrameMeter } from './frame-meter'
import { type Exposure, GapeBand } from './gape'
import { PosedScene } from './posed-scene'

export interface SweepSetup {
  body: Wearer
  /** The parts to measure, and all that may cover a gape band. */
  parts: Part[]
  allParts: Part[]
  /** Undefined is the rest pose. */
  poses: (Pose | undefined)[]
  limits: Pick<PenetrationConfig, 'depth_mm' | 'gape'>
}

export interface FrameMeasures extends FrameContacts {
  stretch: number
  /** By gape band. */
  exposures: Record<string, Exposure>
}

/** An item is a pose. */
export const sweepTask: Task<SweepSetup, void, FrameMeasures> = {
  name: 'sweep',
  start({ body, parts, allParts, poses, limits }) {
    const scene = new PosedScene(body, parts)
    const meter = new FrameMeter(scene, limits.depth_mm)
    const bands = Object.entries(limits.gape).map(([name, band]) => new GapeBand(name, band, body, allParts))
    const stretchOf = poses.some(Boolean) ? stretchMeter(scene.joined.mesh) : undefined
    return () => (frame) => {
      const pose = poses[frame]
      scene.setPose(pose)
      return {
        ...meter.measure(),
        exposures: Object.fromEntries(bands.map((band) => [band.name, band.measure(pose)])),
        stretch: stretchOf?.(scene.cloth.positions) ?? 1,
      }
    }
  },
}
