import { vec3 } from 'gl-matrix'
import type { Rig } from '../../shared/model'
import { SIDES, subtreeMask } from '../geometry/limbs'
import { pointAt } from '../geometry/mesh'
import type { WeightField } from '../skinning/weight-field'
import type { Skeleton } from './figure'

/** A cuff may reach this far past the wrist. */
const CUFF = 0.005
const ON_ARM = 0.9

/** Shortens sleeves that were made for longer arms, in place, so that the hands stay free. Gloves stay as they are. */
export function shortenSleeves(positions: Float32Array, field: WeightField, rig: Rig, skeleton: Skeleton): void {
  for (const side of SIDES) {
    const { upperArm, hand } = skeleton.sides[side]
    const isArm = subtreeMask(rig, [upperArm])
    const shoulder = skeleton.pivots[upperArm]
    const along = vec3.subtract([0, 0, 0], skeleton.pivots[hand], shoulder)
    const length = vec3.length(along) + CUFF * skeleton.size
    vec3.normalize(along, along)
    const shares = new Float32Array(field.count).map((_, vertex) =>
      field.row(vertex).reduce((sum, weight, column) => sum + weight * isArm[field.bones[column]], 0),
    )
    const reaches = shares.map((_, vertex) =>
      Math.max(0, vec3.dot(vec3.subtract([0, 0, 0], pointAt(positions, vertex), shoulder), along)),
    )
    const sleeve = reaches.filter((_, vertex) => shares[vertex] > ON_ARM).sort()
    const end = sleeve[sleeve.length - 1]
    if (!(end > length && sleeve[0] < length / 2)) continue
    for (let i = 0; i < positions.length; i++) {
      const vertex = (i / 3) | 0
      positions[i] -= along[i % 3] * shares[vertex] * reaches[vertex] * (1 - length / end)
    }
  }
}
