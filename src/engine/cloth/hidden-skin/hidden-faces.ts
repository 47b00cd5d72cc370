/**
 * Removing a face changes a picture only if a line from outside meets that face first. So skin under cloth may go where
 * no such line is found in any pose. Cloth that counts as cover stops a line from either side.
 */
import { vec3 } from 'gl-matrix'
import { type Body, type Garment, INFLUENCES, type Mesh, type Part, type Pose, type Vec3 } from '../../../shared/model'
import { Bvh } from '../../core/geometry/bvh'
import { gather } from '../../core/geometry/cloth'
import { Deformer } from '../../core/geometry/deformer'
import { countUpTo } from '../../core/geometry/join'
import { mergeMeshes, pointAt, vertexNormals } from '../../core/geometry/mesh'
import { outwardSides } from '../../core/geometry/outward-sides'
import { solidOf } from '../../core/geometry/solid'
import { SurfacePoint } from '../../core/geometry/triangle'
import { viewAxes } from '../../core/render/camera'
import type { ExportPoses } from '../export/export-poses'
import { SightSearch } from './sight-search'

/** Skin farther than this from the cloth, in metres, stops no line: in play a hand or a foot may be anywhere. */
const NEAR_CLOTH = 0.15
/**
 * The rounds of search for a held pose. It needs more than a clip's frame, which shares the search with its neighbours.
 */
const HELD_POSE_ROUNDS = 4

/** The faces of the body that the garment hides in all of the poses. Cloth that lets light through hides none. */
export function findHiddenFaces(
  body: Body,
  garment: Garment,
  { frames, held }: Omit<ExportPoses, 'clips'>,
  afterPose?: (done: number, total: number) => void,
): Uint32Array {
  const cover = garment.parts.filter((part) => part.kind === 'cloth').map((part) => opaqueOf(part, garment, body))
  if (!cover.some(({ mesh }) => mesh.indices.length > 0)) return new Uint32Array()
  const cloth = new Bvh(mergeMeshes(cover.map(({ mesh }) => mesh)))
  const { positions, indices } = body.mesh
  const isNear = nearVertices(positions, cloth)
  const near = countUpTo(indices.length / 3).filter((face) => cornersOf(indices, face).some((vertex) => isNear[vertex]))
  const skin = { positions, indices: gather(indices, 3, near) }
  const isCovered = coveredVertices(body.mesh, isNear, cloth)
  const isUnseen = Uint8Array.from(near, (face) => +cornersOf(indices, face).every((vertex) => isCovered[vertex]))
  const bare = positions.filter((_, i) => isNear[(i / 3) | 0] && !isCovered[(i / 3) | 0])
  const search = new SightSearch(skin, cloth.mesh, bare, isUnseen)
  // Held poses are searched again at the end, starting from the lines of sight that the clips have found.
  const poses = [...held, ...frames, ...held]
  for (const [index, pose] of poses.entries()) {
    if (!isUnseen.includes(1)) break
    dress(search.lines.dressed.positions, body, cover, pose)
    search.look(held.includes(pose) ? HELD_POSE_ROUNDS : 1)
    afterPose?.(index + 1, poses.length)
  }
  return gather(near, 1, withoutSlivers(skin, isUnseen))
}

const cornersOf = (indices: Uint32Array, face: number): Uint32Array => indices.subarray(face * 3, face * 3 + 3)

/** Returns the part with only the faces that cannot be seen through from outside. */
function opaqueOf(part: Part, { materials }: Garment, body: Body): Part {
  const { indices, faceMaterials } = part.mesh
  // In a game, swinging cloth goes where no clip takes it, so it hides nothing.
  const swinging = new Set(part.swing?.nodes)
  const swings = (vertex: number): boolean => swinging.has(part.skin?.joints[vertex * INFLUENCES] ?? -1)
  // A game does not draw the back of single-sided cloth, so such cloth hides nothing where it faces the skin.
  const hasSingleSided = materials.some(({ doubleSided }) => doubleSided === false)
  const sides = hasSingleSided ? outwardSides(part.mesh, solidOf(body.mesh)) : undefined
  const faces = countUpTo(faceMaterials.length).filter((face) => {
    const { alphaMode = 'OPAQUE', doubleSided = true } = materials[faceMaterials[face]] ?? {}
    return alphaMode === 'OPAQUE' && (doubleSided || sides?.[face] === 1) && !cornersOf(indices, face).some(swings)
  })
  return { ...part, mesh: { ...part.mesh, indices: gather(indices, 3, faces) } }
}

function nearVertices(positions: Float32Array, cloth: Bvh): Uint8Array {
  const hit = new SurfacePoint()
  return new Uint8Array(positions.length / 3).map(
    (_, vertex) => +cloth.closest(...pointAt(positions, vertex), NEAR_CLOTH, hit),
  )
}

/** Skin is covered when there is cloth 45° to every side of its normal. A nostril that looks down on a shirt is not. */
function coveredVertices(skin: Mesh, isNear: Uint8Array, cloth: Bvh): Uint8Array {
  const normals = vertexNormals(skin)
  return isNear.map((near, vertex) => {
    if (!near) return 0
    const { right, up, toEye } = viewAxes(pointAt(normals, vertex))
    const meetsCloth = (side: Vec3, sign: number): boolean => {
      const direction: Vec3 = [0, 0, 0]
      vec3.normalize(direction, vec3.scaleAndAdd(direction, toEye, side, sign))
      return cloth.blocks(...pointAt(skin.positions, vertex), ...direction, Infinity)
    }
    return +[right, up].every((side) => meetsCloth(side, 1) && meetsCloth(side, -1))
  })
}

function dress(positions: Float32Array, body: Body, cover: Part[], pose: Pose): void {
  const deformer = new Deformer(body.rig, pose)
  deformer.mesh(body.mesh, positions)
  let first = body.mesh.positions.length
  for (const part of cover) {
    positions.set(deformer.part(part), first)
    first += part.mesh.positions.length
  }
}

/**
 * Keeps each face that has seen skin at all three corners, since the search more likely missed it than it is hidden.
 */
function withoutSlivers({ positions, indices }: Mesh, isUnseen: Uint8Array): Uint32Array {
  const touchesSeen = new Uint8Array(positions.length / 3)
  indices.forEach((vertex, corner) => {
    if (!isUnseen[(corner / 3) | 0]) touchesSeen[vertex] = 1
  })
  return countUpTo(isUnseen.length).filter((face) => cornersOf(indices, face).some((vertex) => !touchesSeen[vertex]))
}
