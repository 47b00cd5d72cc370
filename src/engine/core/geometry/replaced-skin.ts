/** An outfit with hands or skin of its own is worn in place of the body that it covers, and not over it. */
import { vec3 } from 'gl-matrix'
import { type Body, type Cloth, type Garment, INFLUENCES, type Mesh, type Part, type Vec3 } from '../../../shared/model'
import { Bvh } from './bvh'
import { facesWithoutCaps } from './caps'
import { gather } from './cloth'
import { countUpTo } from './join'
import { subtreeMask } from './limbs'
import { mergeMeshes, pointAt, vertexNormals } from './mesh'
import { solidOf } from './solid'
import { piecesOf } from './topology'
import { interpolate, SurfacePoint } from './triangle'

/** The key in a part's `extras` that marks it, so that its GLB says so too. */
export const REPLACES_SKIN = 'garment_replaces_skin'

/** In metres: skin this near to the outfit coincides with it, and skin may stand this far proud of it. */
const COINCIDENT = 0.004
const PROUD = 0.035
/** A face with its middle this many metres inside the body closes an opening. */
const BURIED = 0.015
const RAYS = 64
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5))
const DIRECTIONS = Array.from({ length: RAYS }, (_, ray): Vec3 => {
  const z = 1 - (2 * ray + 1) / RAYS
  return [Math.sqrt(1 - z * z) * Math.cos(ray * GOLDEN_ANGLE), Math.sqrt(1 - z * z) * Math.sin(ray * GOLDEN_ANGLE), z]
})

export const replacesSkin = ({ extras }: Pick<Part, 'extras'>): boolean => extras?.[REPLACES_SKIN] === true

/**
 * The body's faces that such parts stand in for: those that at rest lie on them, come through them or cannot be seen
 * past them. The head always stays, so that the gates still see one that comes through a hood.
 */
export function replacedFaces({ mesh, rig }: Body, parts: Part[]): Uint32Array {
  const outfit = parts.filter(replacesSkin).map((part): Mesh => part.mesh)
  if (outfit.length === 0) return new Uint32Array()
  const [cloth, skin] = [new Bvh(mergeMeshes(outfit)), solidOf(mesh).bvh]
  const normals = vertexNormals(mesh)
  const isHead = subtreeMask(
    rig,
    rig.joints.filter((node) => /head$/i.test(rig.names[node])),
  )
  const hit = new SurfacePoint()
  const isBare = new Uint8Array(mesh.positions.length / 3)
  const isReplaced = new Uint8Array(mesh.positions.length / 3).map((_, vertex) => {
    isBare[vertex] = isHead[mesh.skin.joints[vertex * INFLUENCES]]
    if (isBare[vertex]) return 0
    const [point, normal] = [pointAt(mesh.positions, vertex), pointAt(normals, vertex)]
    if (cloth.closest(...point, COINCIDENT, hit) || cloth.blocks(...point, -normal[0], -normal[1], -normal[2], PROUD))
      return 1
    const lifted = vec3.scaleAndAdd([0, 0, 0], point, normal, 0.001) as Vec3
    const isSeenFrom = (way: Vec3): boolean =>
      vec3.dot(way, normal) > 0 &&
      !cloth.blocks(...lifted, ...way, Infinity) &&
      !skin.blocks(...lifted, ...way, Infinity)
    isBare[vertex] = +!cloth.blocks(...point, ...normal, Infinity)
    return +(!isBare[vertex] && !DIRECTIONS.some(isSeenFrom))
  })
  const faces = countUpTo(mesh.indices.length / 3)
  const stays = (face: number): boolean =>
    mesh.indices.subarray(face * 3, face * 3 + 3).some((vertex) => !isReplaced[vertex])
  // A scrap that is only glimpsed through a gap would come through the outfit as soon as it moved.
  const { ofVertex } = piecesOf(gather(mesh.indices, 3, faces.filter(stays)), isBare.length)
  const kept = new Set(ofVertex.filter((_, vertex) => isBare[vertex]))
  return faces.filter((face) => !(stays(face) && kept.has(ofVertex[mesh.indices[face * 3]])))
}

/** The body that is left beside these parts. Its vertices and wedges keep their numbers. */
export function withoutReplacedSkin(body: Body, parts: Part[]): Body {
  const isGone = new Set(replacedFaces(body, parts))
  if (isGone.size === 0) return body
  const left = countUpTo(body.mesh.faceMaterials.length).filter((face) => !isGone.has(face))
  return { ...body, mesh: withFaces(body.mesh, left) }
}

/**
 * The body and garment as a poke check should see them. Caps are removed, such as a hood's floor across the neck, or
 * the head would count as poke. A part that replaces the skin loses all its faces that lie deep in the body.
 */
export function asWornInPlaceOfSkin(body: Body, garment: Garment): { body: Body; garment: Garment } {
  const opened = (part: Part): Part => {
    if (!replacesSkin(part)) {
      const faces = facesWithoutCaps(part.mesh, body)
      return faces ? { ...part, mesh: withFaces(part.mesh, faces) } : part
    }
    const solid = solidOf(body.mesh)
    const { positions, indices } = part.mesh
    const isShallow = (face: number): boolean => {
      const [x, y, z] = [0, 1, 2].map((axis) => interpolate(positions, indices, face, 1 / 3, 1 / 3, axis))
      return solid.signedDistance(x, y, z, COINCIDENT) > -BURIED
    }
    return { ...part, mesh: withFaces(part.mesh, countUpTo(indices.length / 3).filter(isShallow)) }
  }
  const parts = garment.parts.map(opened)
  if (parts.every((part, index) => part === garment.parts[index])) return { body, garment }
  return { body: withoutReplacedSkin(body, garment.parts), garment: { ...garment, parts, unrepaired: undefined } }
}

function withFaces<T extends Cloth>(mesh: T, faces: Uint32Array): T {
  const [indices, wedges] = [gather(mesh.indices, 3, faces), gather(mesh.wedges, 3, faces)]
  return { ...mesh, indices, wedges, faceMaterials: gather(mesh.faceMaterials, 1, faces) }
}
