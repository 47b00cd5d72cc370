/** Splits welded cloth into the per-material vertex arrays that glTF stores, in glTF's space. */
import { mat4 } from 'gl-matrix'
import type { Cloth, Material, Skin } from '../../../shared/model'
import { compactIndices, gather, wedgeVertices } from '../../core/geometry/cloth'
import { localDeformations, turnVectors } from '../../core/geometry/local-deformation'
import { shadingNormals, splitFolds } from '../../core/geometry/normals'
import { GLTF_TO_ENGINE } from '../../core/geometry/rig'
import { transformPoints } from './assemble'
import { gatherSkin } from './surfaces'

const ENGINE_TO_GLTF = mat4.transpose(mat4.create(), GLTF_TO_ENGINE)
/** A normal that a morph target changes by less than this is left alone, which keeps the target sparse. */
const SMALLEST_TURN = 1e-4

export interface DrawArrays {
  material: number
  indices: Uint32Array
  positions: Float32Array
  normals: Float32Array
  uvs: Float32Array
  tangents?: Float32Array
  skin: Skin
  /** Each morph target's offsets. */
  targets: { positions: Float32Array; normals: Float32Array }[]
}

/** The faces of each material in use, in the order that they are written. */
export function facesByMaterial({ faceMaterials }: Cloth): { material: number; faces: number[] }[] {
  const groups: { material: number; faces: number[] }[] = []
  for (let face = 0; face < faceMaterials.length; face++) {
    const material = faceMaterials[face]
    groups[material] ??= { material, faces: [] }
    groups[material].faces.push(face)
  }
  return Object.values(groups)
}

export function drawArrays(cloth: Cloth, skin: Skin, materials: Material[]): Promise<DrawArrays[]> {
  const mesh = splitFolds(cloth)
  const normals = shadingNormals(mesh)
  const vertexOfWedge = wedgeVertices(mesh)
  const targets = (mesh.targets ?? []).map(({ positions }) => {
    const shape = mesh.positions.map((value, i) => value + positions[i])
    const matrices = localDeformations(mesh.indices, mesh.positions, shape)
    const turned = turnVectors(normals, { kind: 'normal' }, matrices, vertexOfWedge)
    const offsets = turned.map((value, i) => (Math.abs(value - normals[i]) < SMALLEST_TURN ? 0 : value - normals[i]))
    return { positions: transformPoints(positions, ENGINE_TO_GLTF), normals: transformPoints(offsets, ENGINE_TO_GLTF) }
  })
  return Promise.all(
    facesByMaterial(mesh).map(({ material, faces }) => {
      const { indices, kept } = compactIndices(gather(mesh.wedges, 3, faces), vertexOfWedge.length)
      const vertices = gather(vertexOfWedge, 1, kept)
      const arrays = {
        material,
        indices,
        positions: transformPoints(gather(mesh.positions, 3, vertices), ENGINE_TO_GLTF),
        normals: transformPoints(gather(normals, 3, kept), ENGINE_TO_GLTF),
        uvs: gather(mesh.uvs, 2, kept),
        skin: gatherSkin(skin, vertices),
        targets: targets.map((target) => ({
          positions: gather(target.positions, 3, vertices),
          normals: gather(target.normals, 3, kept),
        })),
      }
      return materials[material]?.normalTexture ? withTangents(arrays) : arrays
    }),
  )
}

/** Adds MikkTSpace tangents. A vertex on the fold of mirrored UVs becomes two, one for each hand. */
async function withTangents({
  material,
  indices,
  positions,
  normals,
  uvs,
  skin,
  targets,
}: DrawArrays): Promise<DrawArrays> {
  const { MeshoptTangents } = await import('meshoptimizer/tangents')
  await MeshoptTangents.ready
  const ofCorners = MeshoptTangents.generateTangents(indices, positions, 3, normals, 3, uvs, 2, ['Compatible'])
  const handed = indices.map((vertex, corner) => vertex * 2 + (ofCorners[corner * 4 + 3] < 0 ? 1 : 0))
  const split = compactIndices(handed, (positions.length / 3) * 2)
  const vertices = split.kept.map((key) => key >> 1)
  const tangents = new Float32Array(vertices.length * 4)
  for (let corner = 0; corner < indices.length; corner++) {
    const target = split.indices[corner] * 4
    for (let axis = 0; axis < 3; axis++) tangents[target + axis] = ofCorners[corner * 4 + axis]
    // glTF's v runs down the image while a normal map's green points up it.
    tangents[target + 3] = -ofCorners[corner * 4 + 3]
  }
  return {
    material,
    indices: split.indices,
    positions: gather(positions, 3, vertices),
    normals: gather(normals, 3, vertices),
    uvs: gather(uvs, 2, vertices),
    tangents,
    targets: targets.map((target) => ({
      positions: gather(target.positions, 3, vertices),
      normals: gather(target.normals, 3, vertices),
    })),
    skin: gatherSkin(skin, vertices),
  }
}
