import { basename, dirname } from 'node:path'
import type { Material, Texture, Vec3 } from '../../../shared/model'
import type { ReadHooks } from '../files/read-hooks'
import { type FoundFile, findSideFile } from '../trust/side-files'
import type { MtlEntry, TextureMap } from './parse-mtl'

const UNKNOWN_COLOUR: Vec3 = [0.8, 0.8, 0.8]
const CLOTH_ROUGHNESS = 0.8
const CLAMP_TO_EDGE = 33071
/** Exporters write normal maps and height maps alike as `bump`, and only the name tells them apart. */
const HEIGHT_MAP_NAME = /(bump|height|disp)[^\\/]*$/i
const NORMAL_MAP_NAME = /(norm|nrm)[^\\/]*$/i

/** Finds and reads the images of one OBJ, each once. */
export class TextureLoader {
  private readonly textures = new Map<string, Promise<Texture>>()

  constructor(
    private readonly objPath: string,
    readonly hooks: ReadHooks,
  ) {}

  find(spellings: string[], { library }: MtlEntry): FoundFile | undefined {
    const folders = [...new Set([dirname(library), dirname(this.objPath)])]
    return findSideFile(spellings, { mesh: this.objPath, folders, dependOn: this.hooks.dependOn })
  }

  async load(map: TextureMap | undefined, entry: MtlEntry): Promise<Texture | undefined> {
    if (!map) return undefined
    const found = this.find(map.spellings, entry)
    const texture = `The texture "${map.spellings[0]}" in ${basename(entry.library)}`
    if (!found) {
      this.hooks.note(
        `${texture} was not found, so it is left out. Copy it beside ${basename(this.objPath)}.`,
        'textures',
      )
      return undefined
    }
    if (!found.asWritten) this.hooks.note(`${texture} was found as ${found.path}.`)
    const { readTexture } = await import('../image/read-image')
    if (!this.textures.has(found.path)) this.textures.set(found.path, readTexture(found.path))
    return this.textures.get(found.path)
  }
}

/** The nearest metallic-roughness material. Colours are taken as linear, as Blender takes them. */
export async function toMaterial(entry: MtlEntry, shelf: TextureLoader): Promise<Material> {
  const { colours, values, maps } = entry
  const colour = await shelf.load(maps.colour, entry)
  const opacity = await shelf.load(maps.opacity, entry)
  const normalMap = maps.normal ?? normalMapOf(entry, shelf.hooks)
  const normalTexture = await shelf.load(normalMap, entry)
  const emissiveTexture = await shelf.load(maps.emissive, entry)
  const baseColorTexture = opacity && opacity !== colour ? await withOpacity(colour, opacity) : colour
  const emissive = emissiveTexture ? tintOf(colours.ke) : colours.ke
  // Exporters disagree on which way Tr runs, so only d can make a material invisible.
  const alpha = values.d === undefined ? unit(1 - (values.tr ?? 0)) || 1 : unit(values.d)
  const [red, green, blue] = (colour ? tintOf(colours.kd) : (colours.kd ?? UNKNOWN_COLOUR)).map(unit)
  if (entry.otherMaps) {
    const maps = [...new Set(entry.otherMaps)].join(', ')
    shelf.hooks.note(`The material "${entry.name}" loses its ${maps}. Export as GLB to keep such maps.`, 'not_kept')
  }
  const used = (texture: Texture, map?: TextureMap): Texture => ({ ...texture, ...textureUse(map, mainMap(entry)) })
  return {
    name: entry.name || 'default',
    baseColor: [red, green, blue, alpha],
    roughness: unit(values.pr ?? (values.ns === undefined ? CLOTH_ROUGHNESS : 1 - Math.sqrt(unit(values.ns / 1000)))),
    metallic: unit(values.pm ?? 0),
    alphaMode: alpha < 1 ? 'BLEND' : opacity ? 'MASK' : 'OPAQUE',
    ...(emissive?.some((channel) => channel > 0) && { emissive: emissive.map(unit) as Vec3 }),
    ...(baseColorTexture && { baseColorTexture: used(baseColorTexture, mainMap(entry)) }),
    ...(normalTexture && { normalTexture: { ...used(normalTexture, normalMap), scale: normalMap?.bumpScale } }),
    ...(emissiveTexture && { emissiveTexture: used(emissiveTexture, maps.emissive) }),
  }
}

/** Returns the map whose repeat and offset are baked into the UVs, so that every game engine applies them. */
export function mainMap({ maps }: MtlEntry): TextureMap | undefined {
  return maps.colour ?? maps.opacity ?? maps.normal ?? maps.bump ?? maps.emissive
}

/** A map's clamping, and the transform that takes UVs which are placed for `main` to its own place. */
function textureUse(map: TextureMap | undefined, main: TextureMap | undefined): Partial<Texture> {
  if (!map || !main) return {}
  const scale = map.scale.map((own, axis) => (main.scale[axis] ? own / main.scale[axis] : 1))
  const offset = [map.offset[0] - scale[0] * main.offset[0], 1 - map.offset[1] - scale[1] * (1 - main.offset[1])]
  const isOwn = String([map.scale, map.offset]) !== String([main.scale, main.offset])
  return {
    ...(isOwn && { transform: { offset, rotation: 0, scale } }),
    ...(map.isClamped && { sampler: { wrapS: CLAMP_TO_EDGE, wrapT: CLAMP_TO_EDGE } }),
  }
}

function unit(value: number): number {
  return Math.min(1, Math.max(0, value))
}

/**
 * Returns the tint for a textured material. A grey is an exporter's placeholder (Maya writes black, Blender 0.8), so
 * only a hue counts.
 */
function tintOf(colour: Vec3 | undefined): Vec3 {
  return colour?.some((channel) => channel !== colour[0]) ? colour : [1, 1, 1]
}

function normalMapOf({ maps: { bump } }: MtlEntry, { note }: ReadHooks): TextureMap | undefined {
  const name = bump?.spellings[0] ?? ''
  if (NORMAL_MAP_NAME.test(name) || !HEIGHT_MAP_NAME.test(name)) return bump
  note(`"${name}" looks like a height map, which glTF cannot hold, so it is left out. Export a normal map.`, 'not_kept')
  return undefined
}

/** glTF keeps opacity in the colour texture's alpha. The map's own alpha is used if it has one, else its grey. */
async function withOpacity(colour: Texture | undefined, opacity: Texture): Promise<Texture> {
  const { decodeImage, encodePng } = await import('../../core/image/image')
  const mask = await decodeImage(opacity.bytes)
  const image = colour ? await decodeImage(colour.bytes) : { ...mask, data: new Uint8Array(mask.data.length).fill(255) }
  const channel = mask.data.some((value, i) => i % 4 === 3 && value < 255) ? 3 : 1
  for (let y = 0; y < image.height; y++) {
    const row = Math.floor((y * mask.height) / image.height) * mask.width
    for (let x = 0; x < image.width; x++) {
      const pixel = row + Math.floor((x * mask.width) / image.width)
      image.data[(y * image.width + x) * 4 + 3] = mask.data[pixel * 4 + channel]
    }
  }
  const name = colour ? `${colour.name}+${opacity.name}` : opacity.name
  return { name, mimeType: 'image/png', bytes: await encodePng(image) }
}
