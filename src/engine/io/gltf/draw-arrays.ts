/** Splits welded cloth into the per-material vertex arrays that glTF stores, in the space of the body's file. */
import { mat3, mat4 } from 'gl-matrix'
import type { Attributes, Cloth, Material, Rig, Skin, Texture } from '../../../shared/model'
import { isColor, isSourceSkin, mapAttributes, PARTING, turnAttributes } from '../../core/geometry/attributes'
import { compactIndices, gather, gatherWedges, wedgeVertices } from '../../core/geometry/cloth'
import { localDeformations, turnVectors } from '../../core/geometry/local-deformation'
import { withNormals } from '../../core/geometry/normals'
import { fileToEngine } from '../../core/geometry/rig'
import { cornerTangents } from '../../core/geometry/tangents'
import { texturesOf, uvSet } from '../../core/geometry/textures'
import { transformPoints } from './assemble'
import { gatherSkin } from './surfaces'

/** A normal that a morph target changes by less than this is left alone. */
const SMALLEST_TURN = 1e-4

export interface DrawArrays {
  material: number
  indices: Uint32Array
  /** Every vertex attribute but the skin's, under its glTF name. */
  attributes: Attributes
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

export async function drawArrays(cloth: Cloth, skin: Skin, materials: Material[], rig: Rig): Promise<DrawArrays[]> {
  const mesh = inFileSpace(withNormals(cloth), rig)
  const vertexOfWedge = wedgeVertices(mesh)
  const targets = wedgeTargets(mesh, vertexOfWedge)
  const drawn: DrawArrays[] = []
  for (const { material, faces } of facesByMaterial(mesh)) {
    const wedges = gather(mesh.wedges, 3, faces)
    const { indices, kept, tangents } = await withTangents(mesh, wedges, vertexOfWedge, materials[material])
    const vertices = gather(vertexOfWedge, 1, kept)
    const own = gatherWedges(mesh, kept)
    const attributes: Attributes = {
      POSITION: { size: 3, values: gather(mesh.positions, 3, vertices) },
      ...mapAttributes(own.attributes, ({ values }, name) => {
        if (name.startsWith(PARTING) || isSourceSkin(name)) return undefined
        return isColor(name) ? values.map((value) => Math.min(1, Math.max(0, value))) : values
      }),
      ...(tangents && { TANGENT: { size: 4, values: tangents } }),
    }
    // glTF wants every UV set up to the last that the mesh has or a texture reads.
    const read = materials[material] ? texturesOf(materials[material]).map(({ texCoord = 0 }) => texCoord) : []
    const held = Object.keys(attributes).map((name) => Number(/^TEXCOORD_(\d+)$/.exec(name)?.[1] ?? 0))
    for (let set = 0; set <= Math.max(...read, ...held); set++)
      attributes[`TEXCOORD_${set}`] = { size: 2, values: uvSet(own, set) }
    drawn.push({
      ...{ material, indices, attributes, skin: gatherSkin(skin, vertices) },
      targets: targets.map(({ positions, normals }) => ({
        positions: gather(positions, 3, kept),
        normals: gather(normals, 3, kept),
      })),
    })
  }
  return drawn
}

function inFileSpace(cloth: Cloth, rig: Rig): Cloth {
  // Adding zero turns the inverse's negative zeros into plain ones, which are other bytes in a file.
  const toFile = Float64Array.from(mat4.invert([], fileToEngine(rig)) ?? [], (entry) => entry + 0)
  return {
    ...cloth,
    positions: transformPoints(cloth.positions, toFile),
    attributes: turnAttributes(cloth.attributes, mat3.fromMat4([], toFile), new Uint8Array(cloth.uvs.length / 2)),
    targets: cloth.targets?.map(({ name, positions }) => ({
      name,
      positions: transformPoints(positions, toFile),
    })),
  }
}

/** What each morph target adds to the position and the normal of each wedge. */
function wedgeTargets(
  { positions, indices, targets = [], attributes = {} }: Cloth,
  vertexOfWedge: Uint32Array,
): DrawArrays['targets'] {
  const normals = attributes.NORMAL.values
  return targets.map((target) => {
    const shape = positions.map((value, i) => value + target.positions[i])
    const turned = turnVectors(normals, { kind: 'normal' }, localDeformations(indices, positions, shape), vertexOfWedge)
    const parting = attributes[PARTING + target.name]?.values
    const offsets = gather(target.positions, 3, vertexOfWedge)
    return {
      positions: parting ? offsets.map((value, i) => value + parting[i]) : offsets,
      normals: turned.map((value, i) => (Math.abs(value - normals[i]) < SMALLEST_TURN ? 0 : value - normals[i])),
    }
  })
}

/**
 * Numbers the wedges that some faces use. Authored tangents stay if all are there. Otherwise, where the mesh or the
 * material has a use for tangents, they are MikkTSpace's, and a wedge on the fold of mirrored UVs becomes two.
 */
async function withTangents(
  mesh: Cloth,
  wedges: Uint32Array,
  vertexOfWedge: Uint32Array,
  material: Material | undefined,
): Promise<{ indices: Uint32Array; kept: Uint32Array; tangents?: Float32Array }> {
  const { NORMAL, TANGENT } = mesh.attributes as Attributes
  const { indices, kept } = compactIndices(wedges, vertexOfWedge.length)
  const anisotropy = material?.extensions?.KHR_materials_anisotropy as { anisotropyTexture?: Texture } | undefined
  if (!TANGENT && !material?.normalTexture && !anisotropy) return { indices, kept }
  const authored = TANGENT && gather(TANGENT.values, 4, kept)
  const isWhole = (_: number, row: number): boolean =>
    Math.abs(authored[row * 4 + 3]) === 1 && authored.subarray(row * 4, row * 4 + 3).some(Boolean)
  if (authored && kept.every(isWhole)) return { indices, kept, tangents: authored }

  const positions = gather(mesh.positions, 3, gather(vertexOfWedge, 1, kept))
  const normals = gather(NORMAL.values, 3, kept)
  const uvs = gather(uvSet(mesh, (material?.normalTexture ?? anisotropy?.anisotropyTexture)?.texCoord), 2, kept)
  const ofCorners = await cornerTangents(indices, positions, normals, uvs)
  const handed = wedges.map((wedge, corner) => wedge * 2 + (ofCorners[corner * 4 + 3] < 0 ? 1 : 0))
  const split = compactIndices(handed, vertexOfWedge.length * 2)
  const tangents = new Float32Array(split.kept.length * 4)
  for (let corner = 0; corner < indices.length; corner++) {
    const target = split.indices[corner] * 4
    for (let axis = 0; axis < 4; axis++) tangents[target + axis] = ofCorners[corner * 4 + axis]
  }
  return { indices: split.indices, kept: split.kept.map((key) => key >> 1), tangents }
}
