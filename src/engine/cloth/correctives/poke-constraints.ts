/** Turns poke that G5's measure has found into constraints on the cloth that it came through. */
import { vec3 } from 'gl-matrix'
import type { Mesh, Vec3 } from '../../../shared/model'
import { pointAt } from '../../core/geometry/mesh'
import { interpolate, nearerOnFace, SurfacePoint } from '../../core/geometry/triangle'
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

/** Plain skinning is clean at a poke when it has none of its own within this many metres. */
const NEARBY = 0.04

const ask = new Ask()
const hit = new SurfacePoint()

export interface PokedPose {
  mesh: Mesh
  posed: PosedCloth
  skin: PosedSkin
  /** The poke of the same pose without shapes. */
  plainPokes: Poke[]
}

/** The constraint that covers a poke. It is valid until the next call. */
export function askToCover(
  { at, normal, under, bone, clothFace }: Poke,
  { mesh, posed, skin, plainPokes }: PokedPose,
): Ask {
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
  if (plainPokes.some((plain) => vec3.distance(plain.at, at) < NEARBY)) return ask
  // The shapes made this poke. Unless plain skinning lies that way too, the sure way out is back.
  const back = [hit.x, hit.y, hit.z].map(
    (from, axis) => interpolate(posed.skinned, mesh.indices, clothFace, hit.u, hit.v, axis) - from,
  ) as Vec3
  if (vec3.dot(back, direction) < ask.lack - MARGIN && vec3.length(back) > MARGIN) {
    vec3.normalize(direction, back)
    ask.lack = vec3.length(back)
  }
  return ask
}
