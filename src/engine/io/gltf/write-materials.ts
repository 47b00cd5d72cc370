import type { Document, GLTF } from '@gltf-transform/core'
import type { Material, Texture } from '../../../shared/model'
import { mapTextures, VARIANTS } from '../../core/geometry/textures'

const unit = (value: number): number => Math.min(1, Math.max(0, value))
const REPEATING = { wrapS: 10497, wrapT: 10497 }

/** A list of JSON values without duplicates. */
class UniqueList<T> {
  readonly items: T[] = []
  private readonly numbers = new Map<string, number>()

  numberOf(item: T): number {
    const key = JSON.stringify(item)
    if (!this.numbers.has(key)) this.numbers.set(key, this.items.push(item) - 1)
    return this.numbers.get(key) as number
  }
}

/** Writes materials as JSON, so that every extension passes through. Only their images go into the document. */
export class MaterialWriter {
  readonly extensionsUsed = new Set<string>()
  private readonly images: Uint8Array[] = []
  private readonly samplers = new UniqueList<GLTF.ISampler>()
  private readonly textures = new UniqueList<GLTF.ITexture>()
  private readonly materials = new UniqueList<GLTF.IMaterial>()
  private readonly variants = new UniqueList<{ name: string }>()

  constructor(private readonly document: Document) {}

  /** Adds a material, and returns the fields that a primitive needs to use it. */
  use(material: Material): Pick<GLTF.IMeshPrimitive, 'material' | 'extensions'> {
    const own = this.add(material)
    if (!material.variants) return { material: own }
    this.extensionsUsed.add(VARIANTS)
    const mappings = material.variants.map((variant) => ({
      material: this.add(variant.material),
      variants: [this.variants.numberOf({ name: variant.name })],
    }))
    return { material: own, extensions: { [VARIANTS]: { mappings } } }
  }

  /** Puts the materials in use into a file's JSON. */
  finish(json: GLTF.IGLTF): void {
    const { materials, textures, samplers, variants } = this
    for (const [key, { items }] of Object.entries({ materials, textures, samplers })) {
      if (items.length > 0) Object.assign(json, { [key]: items })
    }
    if (variants.items.length > 0) json.extensions = { ...json.extensions, [VARIANTS]: { variants: variants.items } }
  }

  private add(material: Material): number {
    const { name, baseColor, roughness, metallic, emissive, alphaMode, alphaCutoff, doubleSided = true } = material
    const json = mapTextures(material, (texture) => this.textureInfo(texture)) as GLTF.IMaterial &
      GLTF.IMaterialPbrMetallicRoughness
    const { baseColorTexture, metallicRoughnessTexture, normalTexture, occlusionTexture, emissiveTexture } = json
    for (const extension of Object.keys(json.extensions ?? {})) this.extensionsUsed.add(extension)
    return this.materials.numberOf({
      ...{ name, doubleSided, alphaMode, alphaCutoff: alphaMode === 'MASK' ? alphaCutoff : undefined },
      pbrMetallicRoughness: {
        ...{ baseColorFactor: baseColor.map(unit), roughnessFactor: unit(roughness), metallicFactor: unit(metallic) },
        ...{ baseColorTexture, metallicRoughnessTexture },
      },
      ...{ emissiveFactor: emissive?.map(unit), normalTexture, occlusionTexture, emissiveTexture },
      ...{ extensions: json.extensions, extras: json.extras },
    })
  }

  private textureInfo({ name, mimeType, bytes, texCoord, transform, sampler, scale, strength }: Texture): object {
    let source = this.images.findIndex((image) => image.length === bytes.length && !Buffer.compare(image, bytes))
    if (source < 0) {
      source = this.images.push(bytes) - 1
      this.document.createTexture(name).setMimeType(mimeType).setImage(bytes)
    }
    if (transform) this.extensionsUsed.add('KHR_texture_transform')
    const index = this.textures.numberOf({
      source,
      sampler: this.samplers.numberOf((sampler ?? REPEATING) as GLTF.ISampler),
    })
    return { index, texCoord, scale, strength, extensions: transform && { KHR_texture_transform: transform } }
  }
}
