import { vec3 } from 'gl-matrix'
import type { Body, Vec3 } from '../../../shared/model'
import { subtreeMask } from '../../core/geometry/limbs'
import { worldMatrices } from '../../core/geometry/rig'
import { jointPosition } from '../../core/geometry/turn-bones'
import type { Legs } from './legs'

const SKIRT_NAME = /skirt|dress|coat|cloth|robe|apron|kilt|piupiu/i
const END_NAME = /(end|leaf|tip)$/i
/** The last bone of a chain is taken to hang this far, in metres. */
const LAST_BONE_LENGTH = 0.15
const NEAREST_BONES = 3

interface Segment {
  node: number
  head: Vec3
  tail: Vec3
}

/** The bones that a rig has for a skirt, known by name and by hanging from the hips or the legs. */
export class SkirtBones {
  private constructor(private readonly segments: Segment[]) {}

  static of({ rig }: Body, legs: Legs): SkirtBones | undefined {
    const world = worldMatrices(rig)
    const underHips = subtreeMask(rig, [legs.hips])
    const segments = rig.joints
      .filter((node) => underHips[node] && SKIRT_NAME.test(rig.names[node]) && !END_NAME.test(rig.names[node]))
      .map((node): Segment => {
        const head = jointPosition(world, node)
        const child = rig.parents.indexOf(node)
        return {
          node,
          head,
          tail: child < 0 ? [head[0], head[1], head[2] - LAST_BONE_LENGTH] : jointPosition(world, child),
        }
      })
      .filter(({ tail }) => tail[2] < legs.hipHeight)
    return segments.length > 0 ? new SkirtBones(segments) : undefined
  }

  /** Shares `weight` among the bones nearest to a point. Each fades out as the next one comes as near. */
  addTo(row: Float32Array, point: Vec3, weight: number): void {
    const ranked = this.segments
      .map((segment) => ({ node: segment.node, nearness: 1 / (squaredDistance(point, segment) + 1e-4) }))
      .sort((a, b) => b.nearness - a.nearness)
    const floor = (ranked[NEAREST_BONES]?.nearness ?? 0) * 0.999
    const nearest = ranked.slice(0, NEAREST_BONES)
    const total = nearest.reduce((sum, { nearness }) => sum + nearness - floor, 0)
    for (const { node, nearness } of nearest) row[node] += (weight * (nearness - floor)) / total
  }
}

function squaredDistance(point: Vec3, { head, tail }: Segment): number {
  const along = vec3.subtract([0, 0, 0], tail, head)
  const share = vec3.dot(vec3.subtract([0, 0, 0], point, head), along) / (vec3.squaredLength(along) || 1)
  return vec3.squaredDistance(point, vec3.scaleAndAdd([0, 0, 0], head, along, Math.min(1, Math.max(0, share))))
}
