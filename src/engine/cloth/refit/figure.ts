/** The body as a lay figure: the joints and proportions in which another avatar may differ from it. */
import { mat4, vec3 } from 'gl-matrix'
import { InputError } from '../../../shared/errors'
import type { Body, Rig, Vec3 } from '../../../shared/model'
import { findLimbs, type LimbBone, SIDES, type Side } from '../../core/geometry/limbs'
import { boundsOf } from '../../core/geometry/mesh'
import { matrixAt, worldMatrices } from '../../core/geometry/rig'
import { restArmLift } from '../../core/geometry/stance'
import { jointPosition } from '../../core/geometry/turn-bones'

/** One number of a pose: radians for a turn, metres for a slide, a share of the bone for a stretch. */
export interface Freedom {
  name: string
  kind: Joint['kind']
  /** How far from its start it is likely to be, and the ends of its range. */
  spread: number
  low: number
  high: number
}

export interface Joint {
  freedom: number
  kind: 'turn' | 'slide' | 'stretch'
  node: number
  /** In the rest pose. A stretch's is as long as its bone. */
  axis: Vec3
}

export interface Skeleton {
  /** Where each rig node is at rest. */
  pivots: Vec3[]
  hips: number
  spine: number[]
  sides: Record<Side, Record<LimbBone, number>>
  floor: number
  height: number
  /** Metres on this body for each metre on a person. Lengths in this folder are a person's. */
  size: number
}

export interface PosableBody extends Skeleton {
  body: Body
  freedoms: Freedom[]
  joints: Joint[]
}

export interface FigurePose {
  /** For each rig node, from the rest pose to this one. */
  matrices: Float64Array
  /** For each joint, its axis and then its pivot as posed. */
  frames: Float64Array
}

const PERSON_HEIGHT = 1.78
export const DEGREE = Math.PI / 180
/** The freedoms that a symmetric pose does not use. The others are even, or come in pairs ending in _l and _r. */
export const ONE_SIDED = ['hips_turn', 'hips_tilt', 'twist', 'bend_side']

export function hasEveryLimb(rig: Rig): boolean {
  const limbs = findLimbs(rig)
  return SIDES.every((side) => Object.values(limbs[side]).every((node) => node !== undefined))
}

export function skeletonOf({ rig, mesh }: Body): Skeleton {
  const limbs = findLimbs(rig)
  if (limbs.hips === undefined || !hasEveryLimb(rig)) {
    throw new InputError({
      message: 'The garment cannot be refitted: the arms and legs of the body were not recognised.',
      fix: 'Use a humanoid, and name the bones that were not found in "character.bones".',
    })
  }
  const world = worldMatrices(rig)
  const pivots = rig.names.map((_, node) => jointPosition(world, node))
  const sides = limbs as Skeleton['sides']
  const [across, deep, up] = vec3.subtract([0, 0, 0], pivots[sides.l.thigh], pivots[sides.r.thigh])
  if (across < Math.hypot(deep, up) || pivots[sides.l.upperArm][2] < pivots[sides.l.thigh][2]) {
    throw new InputError({
      message: 'The garment cannot be refitted: at rest the body does not stand upright and face forward.',
      fix: 'Check its up axis, its facing and its left and right bones, and correct them in "character".',
    })
  }
  const { min, max } = boundsOf(mesh.positions)
  return {
    pivots,
    hips: limbs.hips,
    spine: limbs.spine,
    sides,
    floor: min[2],
    height: max[2] - min[2],
    size: (max[2] - min[2]) / PERSON_HEIGHT,
  }
}

export function figureOf(body: Body): PosableBody {
  const skeleton = skeletonOf(body)
  const { pivots, hips, spine, sides, size } = skeleton
  const freedoms: Freedom[] = []
  const joints: Joint[] = []
  const add = (kind: Joint['kind'], name: string, node: number, axis: Vec3, range: number[]): void => {
    const unit = { turn: DEGREE, slide: size, stretch: 1 }[kind]
    const [spread, low = -3 * spread, high = 3 * spread] = range.map((value) => value * unit)
    if (!freedoms.some((known) => known.name === name)) freedoms.push({ name, kind, spread, low, high })
    joints.push({ freedom: freedoms.findIndex((known) => known.name === name), kind, node, axis })
  }
  const between = (from: number, to: number): Vec3 => vec3.subtract([0, 0, 0], pivots[to], pivots[from]) as Vec3

  add('turn', 'hips_turn', hips, [0, 0, 1], [10, -45, 45])
  add('turn', 'hips_tilt', hips, [0, 1, 0], [7, -20, 20])
  add('turn', 'hips_pitch', hips, [1, 0, 0], [3])
  spine.forEach((node, index) => {
    const share = 1 / spine.length
    add('turn', 'twist', node, [0, 0, 1], [10 * share])
    add('turn', 'bend_side', node, [0, 1, 0], [14 * share, -35 * share, 35 * share])
    add('turn', 'bend_forward', node, [1, 0, 0], [5 * share])
    if (index + 1 < spine.length) add('stretch', 'torso_length', node, between(node, spine[index + 1]), [0.04])
  })
  for (const side of SIDES) {
    const { upperArm, forearm, thigh, shin } = sides[side]
    const outward = side === 'l' ? 1 : -1
    const parent = body.rig.parents[upperArm]
    const shoulder = spine.includes(parent) ? upperArm : parent
    const lift = restArmLift(body.rig, side)
    const forward: Vec3 = [Math.sin(lift), 0, -outward * Math.cos(lift)]
    add('slide', 'shoulder_width', shoulder, [outward, 0, 0], [0.03])
    add('slide', `shoulder_lift_${side}`, shoulder, [0, 0, 1], [0.016])
    add('slide', `shoulder_forward_${side}`, shoulder, [0, -1, 0], [0.012])
    add('turn', `arm_lift_${side}`, upperArm, [0, -outward, 0], [40, -88 - lift / DEGREE, 30 - lift / DEGREE])
    add('turn', `arm_forward_${side}`, upperArm, forward, [20])
    add('turn', `elbow_${side}`, forearm, forward, [25, -10, 100])
    add('turn', `elbow_lift_${side}`, forearm, [0, -outward, 0], [8])
    add('turn', `leg_side_${side}`, thigh, [0, -outward, 0], [5, -3, 35])
    add('turn', `leg_forward_${side}`, thigh, [-1, 0, 0], [5, -25, 35])
    add('turn', `knee_${side}`, shin, [1, 0, 0], [6, -8, 45])
  }
  return { ...skeleton, body, freedoms, joints }
}

export function poseFigure({ body, pivots, joints }: PosableBody, values: Float64Array): FigurePose {
  const { parents } = body.rig
  const matrices = new Float64Array(parents.length * 16)
  // A bone's stretch moves its children without stretching them.
  const unstretched = new Float64Array(matrices.length)
  const frames = new Float64Array(joints.length * 6)
  const step = new Float64Array(16)
  for (let node = 0; node < parents.length; node++) {
    const matrix = matrixAt(unstretched, node)
    const pivot = pivots[node]
    if (parents[node] < 0) mat4.identity(matrix)
    else {
      matrix.set(matrixAt(unstretched, parents[node]))
      pin(matrix, pivot, vec3.transformMat4([0, 0, 0], pivot, matrixAt(matrices, parents[node])))
    }
    let isStretched = false
    for (let index = 0; index < joints.length; index++) {
      if (joints[index].node !== node) continue
      const { kind, axis, freedom } = joints[index]
      const at = vec3.transformMat4([0, 0, 0], pivot, matrix)
      for (let i = 0; i < 3; i++) {
        frames[index * 6 + i] = matrix[i] * axis[0] + matrix[4 + i] * axis[1] + matrix[8 + i] * axis[2]
        frames[index * 6 + 3 + i] = at[i]
      }
      if (kind === 'slide') mat4.translate(matrix, matrix, vec3.scale([0, 0, 0], axis, values[freedom]))
      else if (kind === 'turn') pin(mat4.rotate(matrix, matrix, values[freedom], axis), pivot, at)
      else {
        pin(mat4.multiply(matrixAt(matrices, node), matrix, stretching(step, axis, values[freedom])), pivot, at)
        isStretched = true
      }
    }
    if (!isStretched) matrices.set(matrix, node * 16)
  }
  return { matrices, frames }
}

/** Sets a matrix's translation so that it takes `from` to `to`. */
export function pin(matrix: mat4, from: vec3, to: vec3): void {
  for (let i = 0; i < 3; i++) {
    matrix[12 + i] = to[i] - matrix[i] * from[0] - matrix[4 + i] * from[1] - matrix[8 + i] * from[2]
  }
}

/** Lengthens by `share` along `axis` alone. */
export function stretching(out: mat4, axis: vec3, share: number): mat4 {
  mat4.identity(out)
  const factor = share / (vec3.squaredLength(axis) || 1)
  for (let i = 0; i < 3; i++) for (let j = 0; j < 3; j++) out[i * 4 + j] += factor * axis[i] * axis[j]
  return out
}
