/**
 * Removing a face changes a picture only where that face was the nearest thing. So the dressed body is drawn from all
 * round in every pose, and the skin under the cloth that no picture shows may go, less a margin for the views between.
 */
import type { Body, Garment, Mesh, Part, Pose } from '../../shared/model'
import { concat } from '../formats/gltf/assemble'
import { Bvh } from '../geometry/bvh'
import { gather } from '../geometry/cloth'
import { countUpTo } from '../geometry/join'
import { boundsOf, mergeMeshes, vertexNormals } from '../geometry/mesh'
import { poseMesh, skinMatrices } from '../geometry/rig'
import { SurfacePoint } from '../geometry/triangle'
import { frameBounds, project } from '../render/camera'
import { Raster } from '../render/raster'
import { Surface } from '../render/surface'
import { posePart } from '../sweep/posed-scene'
import { GOLDEN_TURN, onSphere } from './directions'
import { Openings } from './openings'

const VIEWS_A_POSE = 16
const PICTURE_SIZE = 320
/** Skin is under cloth when there is some this near along its normal, in metres. */
const COVER_REACH = 0.15
/** Skin this near to skin that was seen stays too. */
const MARGIN = 0.02

/** The faces of the body that the garment hides at rest and in all of `poses`. Cloth that lets light through hides none. */
export async function findHiddenFaces(
  body: Body,
  garment: Garment,
  poses: Pose[],
  afterPose?: (done: number, total: number) => void,
): Promise<Uint32Array> {
  const cover = garment.parts.filter((part) => part.kind === 'cloth').map((part) => opaqueOf(part, garment))
  if (!cover.some(({ mesh }) => mesh.indices.length > 0)) return new Uint32Array()
  const isUnseen = coveredFaces(body.mesh, mergeMeshes(cover.map(({ mesh }) => mesh)))
  const dressed = mergeMeshes([body.mesh, ...cover.map(({ mesh }) => mesh)])
  const camera = frameBounds(boundsOf(dressed.positions), [0, -1, 0], 1)
  const surface = await Surface.of({ mesh: dressed, color: [0, 0, 0] }, camera, PICTURE_SIZE, PICTURE_SIZE, 1)
  const openings = new Openings(dressed, isUnseen.length)
  const all = [body.rig.rest, ...poses]
  for (const [index, pose] of all.entries()) {
    const matrices = skinMatrices(body.rig, pose)
    const positions = concat([poseMesh(body.mesh, matrices), ...cover.map((part) => posePart(part, matrices))])
    const unseen = gather(body.mesh.indices, 3, facesWhere(isUnseen))
    if (unseen.length === 0) break
    const bounds = boundsOf(gather(positions, 3, unseen))
    for (let view = 0; view < VIEWS_A_POSE; view++) {
      // Each pose has directions of its own, so that together they leave no wide gap.
      const from = onSphere(view * all.length + index, VIEWS_A_POSE * all.length, view * GOLDEN_TURN + index)
      surface.points.set(project(positions, frameBounds(bounds, from, 1), PICTURE_SIZE, PICTURE_SIZE))
      markSeen(surface, isUnseen)
    }
    dressed.positions.set(positions)
    openings.markSeen(isUnseen)
    afterPose?.(index + 1, all.length)
  }
  return withoutMargin(body.mesh, isUnseen)
}

function opaqueOf(part: Part, { materials }: Garment): Part {
  const { indices, faceMaterials } = part.mesh
  const faces = countUpTo(faceMaterials.length).filter(
    (face) => (materials[faceMaterials[face]]?.alphaMode ?? 'OPAQUE') === 'OPAQUE',
  )
  return { ...part, mesh: { ...part.mesh, indices: gather(indices, 3, faces) } }
}

const facesWhere = (marks: Uint8Array): Uint32Array => countUpTo(marks.length).filter((face) => marks[face] === 1)

/** Marks the faces that are under cloth at one corner at least. */
function coveredFaces(skin: Mesh, cloth: Mesh): Uint8Array {
  const { positions, indices } = skin
  const normals = vertexNormals(skin)
  const tree = new Bvh(cloth)
  const isCovered = new Uint8Array(indices.length / 3)
  for (let corner = 0; corner < indices.length; corner++) {
    const at = indices[corner] * 3
    const distance = tree.raycast(
      positions[at],
      positions[at + 1],
      positions[at + 2],
      normals[at],
      normals[at + 1],
      normals[at + 2],
      COVER_REACH,
    )
    if (distance < Infinity) isCovered[(corner / 3) | 0] = 1
  }
  return isCovered
}

/** The body's faces come first in the surface, and the raster counts from 1. */
function markSeen(surface: Surface, isUnseen: Uint8Array): void {
  const raster = new Raster(PICTURE_SIZE, PICTURE_SIZE, 1)
  raster.draw(surface)
  const { faces } = raster
  for (let i = 0; i < faces.length; i++) if (faces[i] > 0 && faces[i] <= isUnseen.length) isUnseen[faces[i] - 1] = 0
}

function withoutMargin({ positions, indices }: Mesh, isUnseen: Uint8Array): Uint32Array {
  const seen = new Bvh({ positions, indices: gather(indices, 3, facesWhere(isUnseen.map((mark) => 1 - mark))) })
  const hit = new SurfacePoint()
  const isClear = (vertex: number): boolean =>
    !seen.closest(positions[vertex * 3], positions[vertex * 3 + 1], positions[vertex * 3 + 2], MARGIN, hit)
  return facesWhere(isUnseen).filter((face) => indices.subarray(face * 3, face * 3 + 3).every(isClear))
}
