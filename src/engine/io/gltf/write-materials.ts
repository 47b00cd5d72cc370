import type { Document, Material as FileMaterial, Texture as FileTexture, vec3, vec4 } from '@gltf-transform/core'
import type { Material, Texture } from '../../../shared/model'

const unit = (value: number): number => Math.min(1, Math.max(0, value))

/** Gives a function that adds each material on first use, and each image once however many materials have it. */
export function materialWriter(document: Document, materials: Material[]): (index: number) => FileMaterial {
  const images: { bytes: Uint8Array; texture: FileTexture }[] = []
  const add = (source: Texture | undefined): FileTexture | null => {
    if (!source) return null
    const { name, mimeType, bytes } = source
    const known = images.find((image) => image.bytes.length === bytes.length && !Buffer.compare(image.bytes, bytes))
    if (known) return known.texture
    const texture = document.createTexture(name).setMimeType(mimeType).setImage(bytes)
    images.push({ bytes, texture })
    return texture
  }
  const written: FileMaterial[] = []
  return (index) => {
    const material = materials[index]
    written[index] ??= document
      .createMaterial(material.name)
      .setDoubleSided(true)
      .setBaseColorFactor(material.baseColor.map(unit) as vec4)
      .setRoughnessFactor(unit(material.roughness))
      .setMetallicFactor(unit(material.metallic))
      .setEmissiveFactor((material.emissive ?? [0, 0, 0]).map(unit) as vec3)
      .setAlphaMode(material.alphaMode)
      .setAlphaCutoff(material.alphaCutoff ?? 0.5)
      .setBaseColorTexture(add(material.baseColorTexture))
      .setNormalTexture(add(material.normalTexture))
      .setOcclusionTexture(add(material.occlusionTexture))
      .setMetallicRoughnessTexture(add(material.metallicRoughnessTexture))
      .setEmissiveTexture(add(material.emissiveTexture))
    return written[index]
  }
}
