/** The body that a garment was made for, laid over ours limb by limb. The rigs need not share names or a rest pose. */
import { mat4, quat, vec3 } from 'gl-matrix'
import type { Body, Vec3 } from '../../../shared/model'
import { SIDES } from '../../core/geometry/limbs'
import { matrixAt } from '../../core/geometry/rig'
import { pin, type Skeleton, skeletonOf, stretching } from './figure'
import { limbAxes, limbOfVertices, middleOf } from './limb-axes'
import type { WornBody } from './worn-body'

const CHAINS = [
  ['upperArm', 'forearm', 'hand'],
  ['thigh', 'shin', 'foot'],
] as const

export function wornOnOther(other: Body, ours: Skeleton): WornBody {
  const theirs = skeletonOf(other)
  const scale = theirs.size / ours.size
  const segment = (ends: (skeleton: Skeleton) => Vec3[]): mat4 => segmentMatrix(ends(ours), ends(theirs), scale)
  const trunk = segment((skeleton) => [middleOf(skeleton, 'thigh'), middleOf(skeleton, 'upperArm')])
  const known = new Map<number, mat4>()
  for (const side of SIDES) {
    for (const [upper, lower, end] of CHAINS) {
      for (const [from, to] of [
        [upper, lower],
        [lower, end],
      ]) {
        const matrix = segment(({ pivots, sides }) => [pivots[sides[side][from]], pivots[sides[side][to]]])
        known.set(theirs.sides[side][from], matrix)
      }
    }
    // A foot stays flat on the floor, however the shin leans.
    const foot = mat4.fromScaling(mat4.create(), [scale, scale, scale])
    pin(foot, ours.pivots[ours.sides[side].foot], theirs.pivots[theirs.sides[side].foot])
    known.set(theirs.sides[side].foot, foot)
  }
  const { parents } = other.rig
  const matrices = new Float64Array(parents.length * 16)
  parents.forEach((parent, node) => {
    matrices.set(known.get(node) ?? (parent < 0 ? trunk : matrixAt(matrices, parent)), node * 16)
  })
  return { mesh: other.mesh, axes: limbAxes(theirs), limbs: limbOfVertices(other, theirs), matrices, size: theirs.size }
}

/** Takes one segment to another, and scales what lies round it by `scale`. */
function segmentMatrix([start, end]: Vec3[], [newStart, newEnd]: Vec3[], scale: number): mat4 {
  const [along, newAlong] = [vec3.subtract([0, 0, 0], end, start), vec3.subtract([0, 0, 0], newEnd, newStart)]
  const stretch = stretching(mat4.create(), along, vec3.length(newAlong) / vec3.length(along) / scale - 1)
  const turn = quat.rotationTo(quat.create(), vec3.normalize(along, along), vec3.normalize(newAlong, newAlong))
  const matrix = mat4.fromRotationTranslationScale(mat4.create(), turn, [0, 0, 0], [scale, scale, scale])
  pin(mat4.multiply(matrix, matrix, stretch), start, newStart)
  return matrix
}
