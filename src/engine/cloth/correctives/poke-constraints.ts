/** Turns poke that G5's measure has found into constraints on the cloth that it came through. */
import { vec3 } from 'gl-matrix'
import type { Mesh, Vec3 } from '../../../shared/model'
import { pointAt } from '../../core/geometry/mesh'
import { nearerOnFace, SurfacePoint } from '../../core/geometry/triangle'
import type { Poke } from '../../measure/penetration/poke-finder'
import { Ask, LIMB } from '../contact/ask'
import { LEAN } from '../contact/contacts'
import type { PosedCloth } from '../contact/posed-cloth'
import type { PosedSkin } from '../contact/posed-skin'

/** Cloth is moved this many metres past skin that showed through it. */
const MARGIN = 0.003
/** Cloth that is on the wrong side of a limb is moved this many metres towards its own side. */
const RETURN = 0.015
/** Skin is on the cloth's own side of its limb when its normal is within this cosine of that side. */
const SIDE_COSINE = 0.3
const WEIGHT = 2

const ask = new Ask()
const hit = new SurfacePoint()

export interface PokedPose {
  mesh: Mesh
  posed: PosedCloth
  skin: PosedSkin
}

/** The constraint that covers a poke. It is valid until the next call. */
export function askToCover({ at, normal, under, bone, clothFace }: Poke, { mesh, posed, skin }: PokedPose): Ask {
  const { direction } = ask
  const [a, b, c] = mesh.indices.subarray(clothFace * 3, clothFace * 3 + 3)
  hit.squared = Infinity
  nearerOnFace(posed.positions, mesh.indices, clothFace, ...(under ?? at), hit)
  ask.at(a, b, c, hit.u, hit.v)
  ask.weight = WEIGHT
  ask.kind = LIMB
  const side = skin.sideOf(bone, pointAt(mesh.positions, a)) ?? normal
  if (under && vec3.dot(side, normal) >= SIDE_COSINE) {
    vec3.normalize(direction, vec3.scaleAndAdd(direction, normal, side, LEAN))
    ask.lack = (vec3.dot(at, normal) - vec3.dot(under, normal) + MARGIN) / vec3.dot(direction, normal)
  } else {
    direction.set(side)
    ask.lack = RETURN
  }
  return ask
}

/** A patch of poke, seen from the rest pose. */
export interface Spot {
  /** The nearest corner of the cloth that it came through. */
  vertex: number
  area: number
  /** The offset at rest that best moves that cloth towards covering it, as a unit direction. */
  way: Vec3
}

export function spotOf(poke: Poke, pose: PokedPose): Spot {
  const { vertices, shares, direction } = askToCover(poke, pose)
  const vertex = vertices[shares.indexOf(Math.max(...shares))]
  const way = [0, 1, 2].map((column) => vec3.dot(pointAt(pose.posed.turns, vertex * 3 + column), direction)) as Vec3
  return { vertex, area: poke.area, way: vec3.normalize(way, way) as Vec3 }
}
