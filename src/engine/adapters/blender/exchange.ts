/**
 * The format in which meshes and materials go to and from Blender: one file for each array, and one UV for each corner,
 * with v running up.
 */
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Cloth, Material, Skin } from '../../../shared/model'
import { isUvSet } from '../../core/geometry/attributes'
import { gather } from '../../core/geometry/cloth'
import { isMapped, mappedUvs } from '../../core/geometry/textures'
import { shareWedges } from '../../core/geometry/wedges'
import { textureOf } from '../../core/image/image'

const TEXTURE_KEYS = [
  'normalTexture',
  'occlusionTexture',
  'baseColorTexture',
  'metallicRoughnessTexture',
  'emissiveTexture',
] as const
type TextureKey = (typeof TEXTURE_KEYS)[number]

export interface MeshEntry {
  /** Its arrays are the files `<key>.positions` and so on. */
  key: string
  name: string
  /** The part that the mesh was written for, which is still known after the mesh is renamed in Blender. */
  part?: string | null
  skinned: boolean
  /** To Blender: the textures that read UVs of their own, each from the file and the UV layer that has its key. */
  uvLayers?: TextureKey[]
  /** From Blender: the size of each attribute, which has a value a corner, and the names of the shape keys. */
  attributes?: Record<string, number>
  targets?: string[]
}

export interface MaterialEntry extends Pick<Material, 'name' | 'baseColor' | 'roughness' | 'metallic' | 'doubleSided'> {
  /** The file name of each texture. */
  textures: Partial<Record<TextureKey, string>>
  cutOut?: boolean
  normalScale?: number
  /** To Blender: the UV layer of each texture that does not read the first. */
  uvLayers?: Partial<Record<TextureKey, string>>
}

export interface SceneEntry {
  meshes: MeshEntry[]
  materials: MaterialEntry[]
  /** The bones that a skin's joint numbers refer to. */
  bones: { name: string; parent: string | null }[]
  /** A sentence on each thing in a source that is left out. */
  notKept?: string[]
}

function flipV(uvs: Float32Array): Float32Array {
  for (let v = 1; v < uvs.length; v += 2) uvs[v] = 1 - uvs[v]
  return uvs
}

/** With `materials`, the mesh also gets the UVs that their textures read. */
export function writeMesh(
  folder: string,
  key: string,
  name: string,
  mesh: Cloth,
  { skin, materials = [] }: { skin?: Skin; materials?: Material[] } = {},
): MeshEntry {
  const uvLayers = TEXTURE_KEYS.filter((slot) => materials.some((material) => isMapped(material[slot])))
  const arrays = {
    positions: mesh.positions,
    indices: mesh.indices,
    uvs: flipV(gather(mesh.uvs, 2, mesh.wedges)),
    ...Object.fromEntries(
      uvLayers.map((slot) => [slot, flipV(gather(mappedUvs(mesh, materials, slot), 2, mesh.wedges))]),
    ),
    materials: mesh.faceMaterials,
    ...skin,
  }
  for (const [kind, values] of Object.entries(arrays)) writeFileSync(join(folder, `${key}.${kind}`), values)
  return { key, name, skinned: skin !== undefined, uvLayers }
}

export function readMesh(
  folder: string,
  { key, skinned, attributes, targets }: MeshEntry,
): { mesh: Cloth; skin?: Skin } {
  // The bytes are copied, since a Buffer need not start on a multiple of four bytes.
  const bytes = (kind: string): ArrayBuffer => new Uint8Array(readFileSync(join(folder, `${key}.${kind}`))).buffer
  const indices = new Uint32Array(bytes('indices'))
  const named = Object.entries(attributes ?? {}).map(([name, size], index) => {
    const values = new Float32Array(bytes(`attribute${index}`))
    return [name, { size, values: isUvSet(name) ? flipV(values) : values }]
  })
  const mesh = shareWedges({
    ...(named.length > 0 && { attributes: Object.fromEntries(named) }),
    ...(targets?.length && {
      targets: targets.map((name, index) => ({ name, positions: new Float32Array(bytes(`target${index}`)) })),
    }),
    positions: new Float32Array(bytes('positions')),
    indices,
    wedges: indices.map((_, corner) => corner),
    uvs: flipV(new Float32Array(bytes('uvs'))),
    faceMaterials: new Uint16Array(bytes('materials')),
  })
  if (!skinned) return { mesh }
  return { mesh, skin: { joints: new Uint16Array(bytes('joints')), weights: new Float32Array(bytes('weights')) } }
}

export function writeMaterials(folder: string, materials: Material[]): MaterialEntry[] {
  return materials.map((material, index) => {
    const { name, baseColor, roughness, metallic } = material
    const textures: MaterialEntry['textures'] = {}
    const uvLayers = Object.fromEntries(TEXTURE_KEYS.filter((key) => isMapped(material[key])).map((key) => [key, key]))
    for (const key of TEXTURE_KEYS) {
      const texture = material[key]
      if (!texture) continue
      const file = `${key}-${index}.${texture.mimeType === 'image/png' ? 'png' : 'jpg'}`
      writeFileSync(join(folder, file), texture.bytes)
      textures[key] = file
    }
    return { name, baseColor, roughness, metallic, textures, uvLayers, normalScale: material.normalTexture?.scale }
  })
}

/** `origin` is the file to name if an image is damaged. */
export async function readMaterial(folder: string, entry: MaterialEntry, origin: string): Promise<Material> {
  const { textures, cutOut, normalScale = 1, ...factors } = entry
  const material: Material = { ...factors, alphaMode: factors.baseColor[3] < 1 ? 'BLEND' : cutOut ? 'MASK' : 'OPAQUE' }
  for (const key of TEXTURE_KEYS) {
    const file = textures[key]
    if (file) material[key] = await textureOf(readFileSync(join(folder, file)), `${entry.name}_${key}`, origin)
  }
  if (material.normalTexture && normalScale !== 1) material.normalTexture.scale = normalScale
  return material
}
