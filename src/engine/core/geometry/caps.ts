/**
 * Finds caps: the faces inside the body with which artists close the top of a boot, the cuff of a glove or the floor of
 * a hood.
 */
import { vec3 } from 'gl-matrix'
import type { Body, Mesh, Vec3 } from '../../../shared/model'
import { Bvh } from './bvh'
import { countUpTo } from './join'
import { findLimbs, isHumanoid, SIDES } from './limbs'
import { boundsOf, faceNormal, pointAt } from './mesh'
import { worldMatrices } from './rig'
import { solidOf } from './solid'
import { interpolate, rayToFace } from './triangle'
import { jointPosition } from './turn-bones'

/** A cap's faces lie across the limb: the cosine between their normal and its bone is at least this. */
const ACROSS = 0.5
/** A limb that leaves a bent sleeve through its wall is wrapped only towards the trunk, so such a cap must lie squarer. */
const SQUARE = 0.9
/**
 * At `PAST` metres along the limb from a cap, cloth must lie within `LOOSEST` metres of the skin in most directions.
 */
const PAST = 0.015
const LOOSEST = 0.12
/** No limb is thicker than this many metres from its bone. Cloth that is in the body farther out is no cap. */
const THICKEST = 0.11
const SECTORS = 12
const LEAST_SECTORS = 8

/**
 * The faces that close a tube round a limb, and that reach into the body. On the upper arm, thigh and neck, the tube
 * must lie on the side away from the trunk. Otherwise the limb has only come through the cloth.
 */
function findCaps(cloth: Mesh, body: Body): number[] {
  if (!isHumanoid(body.rig)) return []
  const { min, max } = boundsOf(cloth.positions)
  const caps = new Set<number>()
  let bvh: Bvh | undefined
  const bones = limbBones(body).filter(({ from, to }) =>
    from.every((_, i) => Math.max(from[i], to[i]) >= min[i] && Math.min(from[i], to[i]) <= max[i]),
  )
  const candidates = facesRound(cloth, bones)
  for (const [index, { from, to, along, sides }] of bones.entries()) {
    const isAcross = (face: number, least = ACROSS): boolean =>
      Math.abs(vec3.dot(faceNormal(cloth, face), along)) > least
    for (const face of candidates[index]) {
      const distance = rayToFace(cloth.positions, cloth.indices, face, ...from, ...along)
      if (distance > vec3.distance(from, to) || caps.has(face) || !isAcross(face)) continue
      const tubes = bvh ?? new Bvh(cloth)
      bvh = tubes
      const past = (side: number): Vec3 => vec3.scaleAndAdd([0, 0, 0], from, along, distance + side * PAST) as Vec3
      if (!sides.some((side) => (side > 0 || isAcross(face, SQUARE)) && isWrapped(tubes, body, past(side), along)))
        continue
      for (const one of spread(cloth, face, (other) => isAcross(other) && reachesIn(cloth, other, body, past(0))))
        caps.add(one)
    }
  }
  return [...caps].sort((a, b) => a - b)
}

/** The faces that are not caps, or undefined if there are no caps. */
export function facesWithoutCaps(cloth: Mesh, body: Body): Uint32Array | undefined {
  const caps = new Set(findCaps(cloth, body))
  return caps.size > 0 ? countUpTo(cloth.indices.length / 3).filter((face) => !caps.has(face)) : undefined
}

interface LimbBone {
  from: Vec3
  to: Vec3
  along: Vec3
  /** The sides of a cap on which its tube may lie. */
  sides: number[]
}

/** Each bone of the arms, legs and neck, from the trunk outward. */
function limbBones({ rig }: Body): LimbBone[] {
  const [limbs, world] = [findLimbs(rig), worldMatrices(rig)]
  const bone = (start: number | undefined, end: number | undefined, sides: number[]): LimbBone[] => {
    if (start === undefined || end === undefined) return []
    const [from, to] = [jointPosition(world, start), jointPosition(world, end)]
    return [{ from, to, sides, along: vec3.normalize([0, 0, 0], vec3.subtract([0, 0, 0], to, from)) as Vec3 }]
  }
  const pairs = SIDES.flatMap((side) => {
    const { upperArm, forearm, hand, thigh, shin, foot } = limbs[side]
    return [
      bone(upperArm, forearm, [1]),
      bone(forearm, hand, [1, -1]),
      bone(thigh, shin, [1]),
      bone(shin, foot, [1, -1]),
    ]
  })
  return [...pairs, bone(limbs.spine.at(-1), limbs.head, [1])].flat()
}

/**
 * For each bone, the faces that lie on both sides of two planes which meet in it, as any face that it crosses does. One
 * look at each face costs a dense mesh less than a tree would.
 */
function facesRound({ positions, indices }: Mesh, bones: LimbBone[]): number[][] {
  const planes = Float64Array.from(
    bones.flatMap(({ from, along }) => Object.values(squareTo(along)).flatMap((way) => [...way, vec3.dot(way, from)])),
  )
  const sides = sidesOfPlanes(positions, planes)
  const found = bones.map((): number[] => [])
  for (let at = 0; at < indices.length; at += 3) {
    const first = sides[indices[at]]
    const straddled = (first ^ sides[indices[at + 1]]) | (first ^ sides[indices[at + 2]])
    for (let both = straddled & (straddled >> 1) & 0x55555555; both !== 0; both &= both - 1)
      found[(31 - Math.clz32(both & -both)) >> 1].push(at / 3)
  }
  return found
}

/** For each vertex, a bit for each plane that it lies behind. A plane is its normal and its distance from the origin. */
function sidesOfPlanes(positions: Float32Array, planes: Float64Array): Int32Array {
  const sides = new Int32Array(positions.length / 3)
  for (let vertex = 0; vertex < sides.length; vertex++) {
    const x = positions[vertex * 3]
    const y = positions[vertex * 3 + 1]
    const z = positions[vertex * 3 + 2]
    for (let at = 0; at < planes.length; at += 4)
      sides[vertex] |= +(x * planes[at] + y * planes[at + 1] + z * planes[at + 2] < planes[at + 3]) << (at >> 2)
  }
  return sides
}

/** Two unit vectors at right angles to a bone and to each other. No limb's bone points straight ahead. */
function squareTo(along: Vec3): Record<'right' | 'up', Vec3> {
  const right = vec3.normalize([0, 0, 0], vec3.cross([0, 0, 0], along, [0, 1, 0])) as Vec3
  return { right, up: vec3.cross([0, 0, 0], along, right) as Vec3 }
}

function isWrapped(cloth: Bvh, body: Body, centre: Vec3, along: Vec3): boolean {
  const { right, up } = squareTo(along)
  const skin = solidOf(body.mesh).bvh
  const covered = Array.from({ length: SECTORS }, (_, sector) => {
    const turn = (2 * Math.PI * sector) / SECTORS
    const way = right.map((value, i) => value * Math.cos(turn) + up[i] * Math.sin(turn)) as Vec3
    return cloth.blocks(...centre, ...way, Math.min(THICKEST, skin.raycast(...centre, ...way, Infinity)) + LOOSEST)
  })
  return covered.filter(Boolean).length >= LEAST_SECTORS
}

function reachesIn({ positions, indices }: Mesh, face: number, body: Body, centre: Vec3): boolean {
  const points = [0, 1, 2].map((corner) => pointAt(positions, indices[face * 3 + corner]))
  const middle = [0, 1, 2].map((axis) => interpolate(positions, indices, face, 1 / 3, 1 / 3, axis)) as Vec3
  const edges = points.map((point, corner) => vec3.lerp([0, 0, 0], point, points[(corner + 1) % 3], 0.5) as Vec3)
  return [middle, ...edges, ...points].some(
    (point) => vec3.distance(point, centre) < THICKEST && solidOf(body.mesh).contains(...point),
  )
}

/** `first`, and each face that is joined to it through faces that pass `belongs`. */
function spread({ indices }: Mesh, first: number, belongs: (face: number) => boolean): number[] {
  const reached = new Set(indices.subarray(first * 3, first * 3 + 3))
  const seen = new Set([first])
  const faces = [first]
  for (let before = 0; before < reached.size; ) {
    before = reached.size
    for (let corner = 0; corner < indices.length; corner++) {
      const face = (corner / 3) | 0
      if (!reached.has(indices[corner]) || seen.has(face)) continue
      seen.add(face)
      if (!belongs(face)) continue
      faces.push(face)
      for (const vertex of indices.subarray(face * 3, face * 3 + 3)) reached.add(vertex)
    }
  }
  return faces
}
