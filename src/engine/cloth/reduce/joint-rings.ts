/** Chooses even rings of vertices round the joints that bend, for the simplifier to hold on to. */
import { vec3 } from 'gl-matrix'
import type { Rig, Vec3 } from '../../../shared/model'
import { findLimbs } from '../../core/geometry/limbs'
import { worldMatrices } from '../../core/geometry/rig'
import { jointPosition } from '../../core/geometry/turn-bones'

export interface BendingJoint {
  at: Vec3
  /** A unit vector along the limb. */
  axis: Vec3
}

/** Rings lie this many metres along the limb on each side of a joint, and cloth this far from the limb is on it. */
const SPAN = 0.07
const RADIUS = 0.13
const MOST_RINGS_A_SIDE = 3

export function bendingJoints(rig: Rig): BendingJoint[] {
  const { l, r } = findLimbs(rig)
  const world = worldMatrices(rig)
  return [l, r]
    .flatMap((limb) => [
      [limb.upperArm, limb.forearm],
      [limb.thigh, limb.shin],
    ])
    .flatMap(([upper, lower]) => {
      if (upper === undefined || lower === undefined) return []
      const ends = [jointPosition(world, upper), jointPosition(world, lower)]
      const axis = vec3.normalize([0, 0, 0], vec3.subtract([0, 0, 0], ends[1], ends[0])) as Vec3
      return ends.map((at) => ({ at, axis }))
    })
}

/** The points nearest to the knots of rings round a joint, with about `spacing` metres between rings and between knots. */
export function ringPoints(points: Float32Array, { at, axis }: BendingJoint, spacing: number): number[] {
  const ringsASide = Math.min(MOST_RINGS_A_SIDE, Math.max(1, Math.round(SPAN / spacing)))
  const across = vec3.normalize([0, 0, 0], vec3.cross([0, 0, 0], axis, Math.abs(axis[1]) < 0.9 ? [0, 1, 0] : [1, 0, 0]))
  const third = vec3.cross([0, 0, 0], axis, across)
  const near: { point: number; ring: number; offRing: number; radius: number; turn: number }[] = []
  const offset = vec3.create()
  for (let i = 0; i < points.length; i += 3) {
    vec3.set(offset, points[i] - at[0], points[i + 1] - at[1], points[i + 2] - at[2])
    const along = vec3.dot(offset, axis) / spacing
    const ring = Math.round(along)
    if (Math.abs(ring) > ringsASide) continue
    const [x, y] = [vec3.dot(offset, across), vec3.dot(offset, third)]
    if (x * x + y * y > RADIUS ** 2) continue
    near.push({
      point: i / 3,
      ring,
      offRing: along - ring,
      radius: Math.sqrt(x * x + y * y),
      turn: Math.atan2(y, x) / (2 * Math.PI) + 1,
    })
  }
  const knots = Math.ceil((2 * Math.PI * near.reduce((sum, { radius }) => sum + radius, 0)) / near.length / spacing)
  const best = new Map<number, { point: number; miss: number }>()
  for (const { point, ring, offRing, turn } of near) {
    const knot = Math.round(turn * knots)
    // A point off its ring's plane spoils the ring more than one that is unevenly spaced in it.
    const miss = (2 * offRing) ** 2 + (turn * knots - knot) ** 2
    const key = ring * knots + (knot % knots)
    if (miss < (best.get(key)?.miss ?? Infinity)) best.set(key, { point, miss })
  }
  return Array.from(best.values(), ({ point }) => point)
}
