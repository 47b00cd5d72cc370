/** What the dense mesh looks like at a point: its shading normal and its material's values. */
import type { Attributes, Cloth, Material, Mesh, TextureSlot } from '../../../shared/model'
import { gather, wedgeVertices } from '../../core/geometry/cloth'
import { cornerTangents } from '../../core/geometry/tangents'
import { mappedUvs, uvSet } from '../../core/geometry/textures'
import { LINEAR } from '../../core/render/color'
import { SLOTS, type SourceMap, type SourceMaps, sampleMap, type TextureUse, UNIT } from './source-maps'

/** Where each value stands in a sample. Colours are linear, and the normal is in engine space. */
export const NORMAL = 0
export const COLOR = 3
export const ALPHA = 6
export const ROUGHNESS = 7
export const METALLIC = 8
export const EMISSIVE = 9
export const OCCLUSION = 12
export const SAMPLE_SIZE = 13

type Layer = SourceMap & { uvs: Float32Array; strength: number }

interface Look {
  /** A sample of the material without its textures. */
  factors: Float64Array
  layers: Partial<Record<TextureSlot, Layer>>
  isTextured: boolean
  alphaMode: Material['alphaMode']
  alphaCutoff: number
}

export interface DenseSurface extends Mesh {
  wedges: Uint32Array
  faceMaterials: Uint16Array
  normals: Float32Array
  /** Four numbers a corner, where a material has a normal map. */
  tangents: Float32Array
  looks: Look[]
}

/** `shaded` has its normals. */
export async function denseSurface(
  shaded: Cloth,
  materials: Material[],
  uses: TextureUse[],
  maps: SourceMaps,
  texelsPerMetre: number,
): Promise<DenseSurface> {
  const { positions, indices, wedges, faceMaterials } = shaded
  const {
    NORMAL: { values: normals },
    TANGENT,
  } = shaded.attributes as Attributes
  const looks = materials.map(lookOf)
  for (const slot of SLOTS) {
    const own = uses.filter((use) => use.slot === slot)
    const uvs = own.length > 0 ? mappedUvs(shaded, materials, slot) : shaded.uvs
    for (const use of own) {
      const strength = use.texture.scale ?? use.texture.strength ?? 1
      looks[use.material].layers[slot] = { ...(await maps.forAtlas(use, texelsPerMetre)), uvs, strength }
      looks[use.material].isTextured = true
    }
  }
  const bumpy = uses.find(({ slot }) => slot === 'normalTexture')
  let tangents: Float32Array = bumpy && TANGENT ? gather(TANGENT.values, 4, wedges) : new Float32Array()
  if (bumpy && !(TANGENT && wedges.every((wedge) => TANGENT.values[wedge * 4 + 3]))) {
    const points = gather(positions, 3, wedgeVertices(shaded))
    tangents = await cornerTangents(wedges, points, normals, uvSet(shaded, bumpy.texture.texCoord))
  }
  return { positions, indices, wedges, faceMaterials, normals, tangents, looks }
}

function lookOf({ baseColor, roughness, metallic, emissive, alphaMode, alphaCutoff = 0.5 }: Material): Look {
  const factors = Float64Array.of(0, 0, 0, ...baseColor, roughness, metallic, ...(emissive ?? [0, 0, 0]), 1)
  if (alphaMode === 'OPAQUE') factors[ALPHA] = 1
  return { factors, layers: {}, isTextured: false, alphaMode, alphaCutoff }
}

const texel = new Float64Array(4)
const tangent = new Float64Array(4)

/** Writes the values at the point `u`, `v` of a face into `sample`. */
export function sampleSurface(surface: DenseSurface, face: number, u: number, v: number, sample: Float64Array): void {
  const { wedges, normals } = surface
  const look = surface.looks[surface.faceMaterials[face]]
  const a = wedges[face * 3]
  const b = wedges[face * 3 + 1]
  const c = wedges[face * 3 + 2]
  const w = 1 - u - v
  for (let i = COLOR; i < SAMPLE_SIZE; i++) sample[i] = look.factors[i]
  for (let i = 0; i < 3; i++) sample[i] = normals[a * 3 + i] * w + normals[b * 3 + i] * u + normals[c * 3 + i] * v
  if (look.isTextured) addTextures(surface, look, face, u, v, sample)
  if (look.alphaMode === 'MASK') sample[ALPHA] = sample[ALPHA] < look.alphaCutoff ? 0 : 1
}

function addTextures(
  surface: DenseSurface,
  look: Look,
  face: number,
  u: number,
  v: number,
  sample: Float64Array,
): void {
  const { baseColorTexture, normalTexture, occlusionTexture, metallicRoughnessTexture, emissiveTexture } = look.layers
  const { wedges, tangents } = surface
  if (baseColorTexture) {
    read(baseColorTexture, LINEAR, wedges, face, u, v)
    for (let i = 0; i < (look.alphaMode === 'OPAQUE' ? 3 : 4); i++) sample[COLOR + i] *= texel[i]
  }
  if (metallicRoughnessTexture) {
    read(metallicRoughnessTexture, UNIT, wedges, face, u, v)
    sample[ROUGHNESS] *= texel[1]
    sample[METALLIC] *= texel[2]
  }
  if (emissiveTexture) {
    read(emissiveTexture, LINEAR, wedges, face, u, v)
    for (let i = 0; i < 3; i++) sample[EMISSIVE + i] *= texel[i]
  }
  if (occlusionTexture) {
    read(occlusionTexture, UNIT, wedges, face, u, v)
    sample[OCCLUSION] = 1 + occlusionTexture.strength * (texel[0] - 1)
  }
  if (!normalTexture) return
  read(normalTexture, UNIT, wedges, face, u, v)
  for (let i = 0, at = face * 12; i < 4; i++, at++)
    tangent[i] = tangents[at] * (1 - u - v) + tangents[at + 4] * u + tangents[at + 8] * v
  const along = (texel[0] * 2 - 1) * normalTexture.strength
  const across = (texel[1] * 2 - 1) * normalTexture.strength * Math.sign(tangent[3])
  const up = texel[2] * 2 - 1
  const [x, y, z] = [sample[0], sample[1], sample[2]]
  sample[0] = tangent[0] * along + (y * tangent[2] - z * tangent[1]) * across + x * up
  sample[1] = tangent[1] * along + (z * tangent[0] - x * tangent[2]) * across + y * up
  sample[2] = tangent[2] * along + (x * tangent[1] - y * tangent[0]) * across + z * up
}

function read(layer: Layer, values: Float32Array, wedges: Uint32Array, face: number, u: number, v: number): void {
  const { uvs } = layer
  const [a, b, c] = [wedges[face * 3] * 2, wedges[face * 3 + 1] * 2, wedges[face * 3 + 2] * 2]
  const w = 1 - u - v
  sampleMap(
    layer,
    uvs[a] * w + uvs[b] * u + uvs[c] * v,
    uvs[a + 1] * w + uvs[b + 1] * u + uvs[c + 1] * v,
    values,
    texel,
  )
}
