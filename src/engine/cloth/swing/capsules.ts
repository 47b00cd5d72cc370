/** Fits capsules to the limbs and the trunk, and finds how far from each a bone of cloth must stay. */
import { vec3 } from 'gl-matrix'
import { type Body, INFLUENCES, type Vec3 } from '../../../shared/model'
import type { SwingCapsule } from '../../../shared/swing'
import { findLimbs, SIDES, subtreeMask } from '../../core/geometry/limbs'
import { pointAt } from '../../core/geometry/mesh'
import { worldMatrices } from '../../core/geometry/rig'
import { jointPosition } from '../../core/geometry/turn-bones'

export interface FittedCapsule extends SwingCapsule {
  role: 'trunk' | 'thigh' | 'shin' | 'foot' | 'arm'
  /** The points of skin that it stands for. */
  skin: Vec3[]
}

/** Skin counts towards a radius if it is within this angle of the direction that the radius is for. */
const FACING_COSINE = Math.cos((40 * Math.PI) / 180)

/** The axis that a capsule lies along when its bone has no end to point at. */
const AXES = { trunk: 0, arm: 0, foot: 1, thigh: 2, shin: 2 }

export function fitCapsules({ rig, mesh }: Body): FittedCapsule[] {
  const limbs = findLimbs(rig)
  const world = worldMatrices(rig)
  const at = (node: number): Vec3 => jointPosition(world, node)
  const bones: { node: number; role: FittedCapsule['role']; end?: number }[] = []
  const add = (node: number | undefined, role: FittedCapsule['role'], end?: number): void => {
    if (node !== undefined) bones.push({ node, role, end })
  }
  for (const node of [limbs.hips, ...limbs.spine]) add(node, 'trunk')
  for (const side of SIDES) {
    const { thigh, shin, foot, upperArm, forearm, hand } = limbs[side]
    add(thigh, 'thigh', shin)
    add(shin, 'shin', foot)
    add(foot, 'foot')
    add(upperArm, 'arm', forearm)
    add(forearm, 'arm', hand)
  }
  // Hands and the head have no capsule, and their skin must not widen the bone above them.
  const shoulderHeight = limbs.l.upperArm === undefined ? Infinity : at(limbs.l.upperArm)[2]
  const isHand = subtreeMask(rig, [limbs.l.hand, limbs.r.hand])
  const ownerOf = (node: number): number =>
    node < 0 || bones.some((bone) => bone.node === node) ? node : ownerOf(rig.parents[node])
  const owners = rig.names.map((_, node) => (isHand[node] ? -1 : ownerOf(node)))
  const skins = rig.names.map((): Vec3[] => [])
  for (let vertex = 0; vertex * 3 < mesh.positions.length; vertex++) {
    skins[owners[mesh.skin.joints[vertex * INFLUENCES]]]?.push(pointAt(mesh.positions, vertex))
  }
  return bones.flatMap(({ node, role, end }) => {
    const skin = role === 'trunk' ? skins[node].filter(([, , z]) => z < shoulderHeight) : skins[node]
    if (skin.length < 8) return []
    const [head, tail] = end === undefined ? spanOf(skin, AXES[role]) : limbAxis(at(node), at(end), skin)
    const radii = radiiOf({ role, head, tail, skin })
    return [{ bone: rig.names[node], role, head, tail, skin, radius: (radii[0] + radii[1]) / 2 }]
  })
}

/** A line through the middle of some skin, along one axis. */
function spanOf(skin: Vec3[], axis: number): [Vec3, Vec3] {
  const { middle, half } = boxOf(skin)
  const reach = Math.max(0.005, half[axis] - half[axis === 0 ? 1 : 0])
  const end = (sign: number): Vec3 => middle.with(axis, middle[axis] + sign * reach) as Vec3
  return [end(1), end(-1)]
}

/** The bone's own line, with each end moved sideways into the middle of the flesh. */
function limbAxis(head: Vec3, tail: Vec3, skin: Vec3[]): [Vec3, Vec3] {
  const offsets = skin.map((point) => offsetFrom({ head, tail }, point))
  const centred = (end: Vec3, from: number, to: number): Vec3 => {
    const near = offsets.filter(({ along }) => along > from && along < to).map(({ offset }) => offset)
    return near.length < 4 ? end : (vec3.add([0, 0, 0], end, boxOf(near).middle) as Vec3)
  }
  return [centred(head, 0.15, 0.5), centred(tail, 0.7, 1)]
}

function boxOf(points: Vec3[]): { middle: Vec3; half: Vec3 } {
  const min = points.reduce((least, point) => vec3.min(least, least, point) as Vec3, [...points[0]])
  const max = points.reduce((most, point) => vec3.max(most, most, point) as Vec3, [...points[0]])
  return {
    middle: min.map((low, axis) => (low + max[axis]) / 2) as Vec3,
    half: min.map((low, axis) => (max[axis] - low) / 2) as Vec3,
  }
}

/** The nearest point of a capsule's axis, as a share of its length, and the step from there to `point`. */
export function offsetFrom(
  { head, tail }: Pick<SwingCapsule, 'head' | 'tail'>,
  point: Vec3,
): { along: number; offset: Vec3 } {
  const axis = vec3.subtract([0, 0, 0], tail, head)
  const offset = vec3.subtract([0, 0, 0], point, head) as Vec3
  const along = Math.min(1, Math.max(0, vec3.dot(offset, axis) / vec3.squaredLength(axis)))
  return { along, offset: vec3.scaleAndAdd(offset, offset, axis, -along) as Vec3 }
}

/** The slimmest radii at a capsule's head and tail that hold its skin: on the side `towards`, or all round. */
export function radiiOf(capsule: Omit<FittedCapsule, 'bone' | 'radius'>, towards?: Vec3): [number, number] {
  // The skin of the hip follows the thigh, but is wider than any part of it that cloth can hang from.
  const all = capsule.skin
    .map((point) => offsetFrom(capsule, point))
    .filter(({ along }) => capsule.role !== 'thigh' || along > 0.15)
  const facing = all.filter(({ offset }) => towards && vec3.dot(offset, towards) > FACING_COSINE * vec3.length(offset))
  const samples = (facing.length >= 4 ? facing : all).map(({ along, offset }) => [along, vec3.length(offset)])
  // Of the tapers tried, the one that is thinnest at its middle wins. A few stray vertices may stand out of it.
  const tapers = capsule.role === 'trunk' || capsule.role === 'foot' ? [0] : [0, 0.01, 0.02, 0.03, 0.04, 0.05, 0.06]
  const fits = tapers.map((taper) => {
    const middles = samples.map(([along, radius]) => radius + taper * (along - 0.5)).sort((a, b) => a - b)
    return { taper, middle: middles[Math.floor(middles.length * 0.9)] }
  })
  const { taper, middle } = fits.reduce((best, fit) => (fit.middle < best.middle ? fit : best))
  return [middle + taper / 2, middle - taper / 2]
}
