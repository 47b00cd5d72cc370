import { extname } from 'node:path'
import type { SourceMesh, Texture } from '../../../shared/model'
import { hashBytes } from '../../io/files/hash'
import { textureFileName, writeObj } from '../../io/obj/write-obj'

/** A mesh's files by name, the OBJ last. Textures are named by their content, so that versions share them. */
export function meshFiles(mesh: SourceMesh, stem: string): Map<string, Uint8Array> {
  const files = new Map<string, Uint8Array>()
  const saved = (texture: Texture | undefined): Texture | undefined => {
    if (!texture) return undefined
    const name = `texture_${hashBytes(texture.bytes).slice(0, 12)}${extname(textureFileName(texture))}`
    files.set(name, texture.bytes)
    return { ...texture, name }
  }
  const materials = mesh.materials.map((material) => ({
    ...material,
    baseColorTexture: saved(material.baseColorTexture),
    normalTexture: saved(material.normalTexture),
  }))
  const { obj, mtl } = writeObj({ ...mesh, materials }, `${stem}.mtl`)
  return files.set(`${stem}.mtl`, Buffer.from(mtl)).set(`${stem}.obj`, Buffer.from(obj))
}
