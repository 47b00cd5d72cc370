/** Meshes and materials on their way to and from Blender: a file an array, and UVs a corner, with v running up. */
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Cloth, Material, Skin } from '../../../shared/model'
import { gather } from '../../core/geometry/cloth'
import { shadingNormals, splitFolds } from '../../core/geometry/normals'
import { shareWedges } from '../../core/geometry/wedges'
import { textureOf } from '../../core/image/image'

export const TEXTURE_KEYS = [
  'normalTexture',
  'occlusionTexture',
  'baseColorTexture',
  'metallicRoughnessTexture',
  'emissiveTexture',
] as const
export type TextureKey = (typeof TEXTURE_KEYS)[number]

export interface MeshEntry {
  /** Its arrays are the files `<key>.positions` and so on. */
  key: string
  name: string
  /** The part that it was written for, which outlasts a change of its name. */
  part?: string | null
  skinned: boolean
}

export interface MaterialEntry extends Pick<Material, 'name' | 'baseColor' | 'roughness' | 'metallic'> {
  /** File names. */
  textures: Partial<Record<TextureKey, string>>
  cutOut?: boolean
}

export interface SceneEntry {
  meshes: MeshEntry[]
  materials: MaterialEntry[]
  /** What a skin's joints index. */
  bones: { name: string; parent: string | null }[]
}

function flipV(uvs: Float32Array): Float32Array {
  for (let v = 1; v < uvs.length; v += 2) uvs[v] = 1 - uvs[v]
  return uvs
}

export function writeMesh(folder: string, key: string, name: string, mesh: Cloth, skin?: Skin): MeshEntry {
  // The normals that the GLB will have, since a baked normal map is relative to them.
  const folded = splitFolds(mesh)
  const arrays = {
    positions: mesh.positions,
    indices: mesh.indices,
    uvs: flipV(gather(mesh.uvs, 2, mesh.wedges)),
    normals: gather(shadingNormals(folded), 3, folded.wedges),
    materials: mesh.faceMaterials,
    ...skin,
  }
  for (const [kind, values] of Object.entries(arrays)) writeFileSync(join(folder, `${key}.${kind}`), values)
  return { key, name, skinned: skin !== undefined }
}

export function readMesh(folder: string, { key, skinned }: MeshEntry): { mesh: Cloth; skin?: Skin } {
  // A copy, since a Buffer need not start on a multiple of four bytes.
  const bytes = (kind: string): ArrayBuffer => new Uint8Array(readFileSync(join(folder, `${key}.${kind}`))).buffer
  const indices = new Uint32Array(bytes('indices'))
  const mesh = shareWedges({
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
    for (const key of TEXTURE_KEYS) {
      const texture = material[key]
      if (!texture) continue
      const file = `${key}-${index}.${texture.mimeType === 'image/png' ? 'png' : 'jpg'}`
      writeFileSync(join(folder, file), texture.bytes)
      textures[key] = file
    }
    return { name, baseColor, roughness, metallic, textures }
  })
}

/** `origin` is the file to name if an image is damaged. */
export async function readMaterial(folder: string, entry: MaterialEntry, origin: string): Promise<Material> {
  const { textures, cutOut, ...factors } = entry
  const material: Material = { ...factors, alphaMode: factors.baseColor[3] < 1 ? 'BLEND' : cutOut ? 'MASK' : 'OPAQUE' }
  for (const key of TEXTURE_KEYS) {
    const file = textures[key]
    if (file) material[key] = await textureOf(readFileSync(join(folder, file)), `${entry.name}_${key}`, origin)
  }
  return material
}
