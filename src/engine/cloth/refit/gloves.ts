/** Takes gloves that are skinned to another skeleton onto this body's hands, finger by finger. */
import { mat4, quat, vec3 } from 'gl-matrix'
import { type Body, INFLUENCES, type Mesh, type Vec3 } from '../../../shared/model'
import { Bvh } from '../../core/geometry/bvh'
import { RestingRig } from '../../core/geometry/humanoid-pairs'
import { armMask, findLimbs, SIDES, type Side } from '../../core/geometry/limbs'
import { pointAt } from '../../core/geometry/mesh'
import { matrixAt } from '../../core/geometry/rig'
import { SurfacePoint } from '../../core/geometry/triangle'
import type { Alignment } from '../prepare/align'
import { WeightField } from '../skin/weight-field'
import { letOut, skeletonAlignment, skinBelow } from './extremity'
import { pin, skeletonOf, stretching } from './figure'
import { nearestOnAxis } from './limb-axes'

const FINGERS = 5
const FINGER_BONES = 3
/** A glove ends this many metres past a finger tip. */
const TIP_ROOM = 0.003

/** A hand's bones and joints. Each finger has a joint more than it has bones, at its tip. */
interface Hand {
  bones: { forearm: number; hand: number; fingers: number[][] }
  elbow: Vec3
  wrist: Vec3
  fingers: Vec3[][]
}

/** Whether a skinned mesh is gloves whose skeleton, like the body's, has every finger. */
export function areGlovesFor(skinned: Body, body: Body): boolean {
  const isArm = armMask(skinned.rig)
  const isOnArms = skinned.mesh.skin.joints.every((bone, slot) => slot % INFLUENCES > 0 || isArm[bone])
  return isOnArms && SIDES.every((side) => handOf(body, side) && handOf(skinned, side))
}

/** Stands the source of `gloves` upright, at the size of the body's hands. */
export function glovesAlignment(gloves: Body, body: Body): Alignment {
  const upright = skeletonAlignment(gloves)
  const [own, wanted] = [gloves, body].map((wearer) => palmOf(handOf(wearer, 'l') as Hand).span)
  return { ...upright, scale_z: (upright.scale_z * wanted) / own }
}

/** `cloth` lies on `gloves`, which is its own file read with its skeleton. Returns its positions on `body`. */
export function refitGloves(cloth: Mesh, gloves: Body, body: Body): Float32Array {
  const known = new Map(SIDES.flatMap((side) => boneMatrices(handOf(gloves, side) as Hand, handOf(body, side) as Hand)))
  const { parents } = gloves.rig
  const matrices = new Float64Array(parents.length * 16)
  for (const [node, parent] of parents.entries()) {
    const below = [...known].find(([child]) => parents[child] === node)?.[1]
    matrices.set(known.get(node) ?? below ?? (parent < 0 ? mat4.create() : matrixAt(matrices, parent)), node * 16)
  }
  const count = cloth.positions.length / 3
  const [bvh, hit] = [new Bvh(gloves.mesh), new SurfacePoint()]
  const weights = WeightField.overRig(parents.length, count)
  const positions = new Float32Array(count * 3)
  for (let vertex = 0; vertex < count; vertex++) {
    const point = pointAt(cloth.positions, vertex)
    bvh.closest(...point, Infinity, hit)
    weights.addFrom(vertex, gloves.mesh.skin, gloves.mesh.indices, hit)
    const moved = positions.subarray(vertex * 3, vertex * 3 + 3)
    for (const [bone, weight] of weights.row(vertex).entries())
      if (weight > 0)
        vec3.scaleAndAdd(moved, moved, vec3.transformMat4([0, 0, 0], point, matrixAt(matrices, bone)), weight)
  }
  // The hands are hidden under the gloves, but the forearms come out of their cuffs.
  const hands = SIDES.map((side) => handOf(body, side) as Hand)
  const isOnCuff = (point: Vec3, normal: Vec3): boolean =>
    hands.some(({ elbow, wrist }) => {
      const outward = vec3.subtract([0, 0, 0], point, nearestOnAxis([elbow, wrist], point))
      return vec3.distance(point, elbow) < vec3.distance(wrist, elbow) && vec3.angle(outward, normal) < Math.PI / 4
    })
  return letOut({ positions, indices: cloth.indices }, body, skeletonOf(body).size, isOnCuff)
}

/** The name of the body's bone for each of the gloves' own, so that they keep their weights. */
export function glovesBoneNames(gloves: Body, body: Body): Map<string, string> {
  const bonesOf = (wearer: Body): number[] =>
    SIDES.flatMap((side) => {
      const { forearm, hand, fingers } = (handOf(wearer, side) as Hand).bones
      return [findLimbs(wearer.rig)[side].upperArm as number, forearm, hand, ...fingers.flat()]
    })
  const [theirs, ours] = [gloves, body].map(bonesOf)
  const { names, parents } = gloves.rig
  const nameOf = (node: number): string | undefined =>
    node < 0 ? undefined : (body.rig.names[ours[theirs.indexOf(node)]] ?? nameOf(parents[node]))
  return new Map(names.map((name, node) => [name, nameOf(node) ?? name]))
}

/** One hand of a body, or undefined unless it has five fingers with three bones and skin each. */
function handOf(wearer: Body, side: Side): Hand | undefined {
  const rig = new RestingRig(wearer.rig)
  const { forearm, hand } = findLimbs(wearer.rig)[side]
  if (forearm === undefined || hand === undefined) return undefined
  const runs = rig.fingers(hand).map((run) => run.slice(0, FINGER_BONES))
  if (runs.length !== FINGERS || runs.some((run) => run.length < FINGER_BONES)) return undefined
  const fingers = runs.map((run) => {
    const [along, last, skin] = [rig.line(run[1], run[2]), rig.at(run[2]), skinBelow(wearer, run[1])]
    let reach = -Infinity
    for (let at = 0; at * 3 < skin.length; at++)
      reach = Math.max(reach, vec3.dot(pointAt(skin, at), along) - vec3.dot(last, along))
    return reach > 0
      ? [...run.map((node) => rig.at(node)), vec3.scaleAndAdd([0, 0, 0], last, along, reach) as Vec3]
      : []
  })
  if (fingers.some((joints) => joints.length === 0)) return undefined
  return { bones: { forearm, hand, fingers: runs }, elbow: rig.at(forearm), wrist: rig.at(hand), fingers }
}

/** For each bone of `theirs`, the matrix that lays it on ours. */
function boneMatrices(theirs: Hand, ours: Hand): [number, mat4][] {
  const [from, to] = [theirs, ours].map(palmOf)
  const girth = to.span / from.span
  const palmTurn = quat.multiply(quat.create(), to.turn, quat.invert(quat.create(), from.turn))
  const laid = (start: Vec3, end: Vec3, newStart: Vec3, newEnd: Vec3, room = 0): mat4 => {
    const [along, newAlong] = [vec3.subtract([0, 0, 0], end, start), vec3.subtract([0, 0, 0], newEnd, newStart)]
    const stretch = stretching(mat4.create(), along, (vec3.length(newAlong) + room) / vec3.length(along) / girth - 1)
    const carried = vec3.transformQuat(along, vec3.normalize(along, along), palmTurn)
    const turn = quat.rotationTo(quat.create(), carried, vec3.normalize(newAlong, newAlong))
    const matrix = mat4.fromQuat(mat4.create(), quat.multiply(turn, turn, palmTurn))
    pin(mat4.multiply(matrix, mat4.scale(matrix, matrix, [girth, girth, girth]), stretch), start, newStart)
    return matrix
  }
  const palm = laid(theirs.wrist, from.knuckles, ours.wrist, to.knuckles)
  return [
    [theirs.bones.forearm, laid(theirs.elbow, theirs.wrist, ours.elbow, ours.wrist)],
    [theirs.bones.hand, palm],
    ...theirs.bones.fingers.flatMap((run, finger) =>
      run.map((bone, at): [number, mat4] => {
        const [own, target] = [theirs.fingers[finger], ours.fingers[finger]]
        // A finger starts where the palm leaves it, or the glove would have a step at each knuckle.
        const start = at === 0 ? (vec3.transformMat4([0, 0, 0], own[0], palm) as Vec3) : target[at]
        return [bone, laid(own[at], own[at + 1], start, target[at + 1], at === FINGER_BONES - 1 ? TIP_ROOM : 0)]
      }),
    ),
  ]
}

/** How the palm lies, the middle of its knuckles, and its width from the first finger's knuckle to the last's. */
function palmOf({ wrist, fingers }: Hand): { turn: quat; knuckles: Vec3; span: number } {
  const across = vec3.subtract([0, 0, 0], fingers[FINGERS - 1][0], fingers[1][0])
  const knuckles = vec3.lerp([0, 0, 0], fingers[2][0], fingers[3][0], 0.5) as Vec3
  const frame = mat4.targetTo(mat4.create(), wrist, knuckles, across)
  return { turn: mat4.getRotation(quat.create(), frame), knuckles, span: vec3.length(across) }
}
