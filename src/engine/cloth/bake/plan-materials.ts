/** Decides which of a slot's materials are merged by the bake, at what size, and what the merged ones are. */
import { isDeepStrictEqual } from 'node:util'
import type { Cloth, Material, Texture, TextureSlot } from '../../../shared/model'
import { faceAreas } from '../../core/geometry/mesh'
import { SPECULAR_GLOSSINESS, texturesOf } from '../../core/geometry/textures'
import { isSeeThrough } from './see-through'
import { areasByMaterial, type SourceMaps, type TextureUse } from './source-maps'

export interface BakeOptions {
  /** Pixels a side, rounded up to a power of two. By default, as few as hold the source's textures. */
  size?: number
  /** Bakes a tiling weave too, although that blurs it. */
  bakesWeaves?: boolean
}

const SMALLEST_SIDE = 1024
const TILING_SIDE = 2048
const LARGEST_SIDE = 4096
/** The share of an atlas that its panels usually cover. */
const USUAL_FILL = 0.6
/** A blur that changes a channel by less than this is not seen. */
const HARMLESS_LOSS = 4 / 255
/** A texture that covers the cloth more often than this is a tiling one. Both shells of thick cloth may share one. */
const TILING_REPEATS = 2.5
/** A texture on less of the cloth than this, such as a thread's or a label's, does not decide the atlas's size. */
const TRIM_SHARE = 0.02

export interface MaterialPlan {
  side: number
  texelsPerMetre: number
  /** The materials that stay as they are, each with the reason. */
  kept: Map<number, string>
  /** The others that the reduced mesh uses: the opaque ones, and those that are seen through. Largest first. */
  groups: { members: number[]; isSeeThrough: boolean }[]
}

export async function planMaterials(
  reduced: Cloth,
  materials: Material[],
  uses: TextureUse[],
  maps: SourceMaps,
  options: BakeOptions,
): Promise<MaterialPlan> {
  const areas = areasByMaterial(reduced, faceAreas(reduced), materials.length)
  const area = areas.reduce((sum, part) => sum + part, 0)
  const densityAt = (side: number): number => side * Math.sqrt(USUAL_FILL / area)
  const used = [...new Set(reduced.faceMaterials)].sort((a, b) => areas[b] - areas[a])
  const kept = new Map<number, string>()
  const size = options.size && 2 ** Math.ceil(Math.log2(options.size))
  let side = size ?? SMALLEST_SIDE
  for (const material of used) {
    const own = areas[material] < area * TRIM_SHARE ? [] : uses.filter((use) => use.material === material)
    let reason = whyUnbakeable(materials[material])
    let needed = side
    for (const use of own) {
      const isTiling = use.repeats > TILING_REPEATS
      const largest = size ?? Math.min(LARGEST_SIDE, Math.max(TILING_SIDE, isTiling ? 0 : use.longerSide))
      const isBlurred = async (): Promise<boolean> => (await maps.lossIn(use, densityAt(needed))) > HARMLESS_LOSS
      while (needed < largest && (await isBlurred())) needed *= 2
      if (isTiling && !options.bakesWeaves && (await isBlurred())) reason ??= 'an atlas would blur its tiling weave'
    }
    if (reason) kept.set(material, reason)
    else side = needed
  }
  const baked = used.filter((material) => !kept.has(material))
  const isClear = await Promise.all(
    baked.map(async (material) => {
      const color = uses.find((use) => use.material === material && use.slot === 'baseColorTexture')
      return isSeeThrough(reduced, materials, material, color && (await maps.forAtlas(color, Infinity)))
    }),
  )
  const groups = [false, true]
    .map((isSeeThrough) => ({ isSeeThrough, members: baked.filter((_, at) => isClear[at] === isSeeThrough) }))
    .filter(({ members }) => members.length > 0)
  return { side, texelsPerMetre: densityAt(side), kept, groups }
}

function whyUnbakeable({ variants, extensions = {} }: Material): string | undefined {
  if (variants) return 'it has variants'
  if (extensions[SPECULAR_GLOSSINESS]) return `it uses ${SPECULAR_GLOSSINESS}`
  if (extensions.KHR_materials_anisotropy) return 'its anisotropy follows its UVs'
  return texturesOf({ extensions } as Material).length > 0 ? 'an extension of it has a texture' : undefined
}

/** The maps that some materials need. What is the same on all of them stays a factor. */
export function neededSlots(shown: Material[]): TextureSlot[] {
  const varies = (slot: TextureSlot, factor: (material: Material) => unknown): TextureSlot[] =>
    shown.some((material) => material[slot] || !isDeepStrictEqual(factor(material), factor(shown[0]))) ? [slot] : []
  return [
    ...varies('baseColorTexture', ({ baseColor }) => baseColor),
    'normalTexture',
    'occlusionTexture',
    ...varies('metallicRoughnessTexture', ({ metallic, roughness }) => [metallic, roughness]),
    ...varies('emissiveTexture', ({ emissive }) => emissive ?? [0, 0, 0]),
  ]
}

/** One material in place of `members`, with the extensions of the first. */
export function mergedMaterial(
  name: string,
  members: Material[],
  isSeeThrough: boolean,
  maps: Partial<Record<TextureSlot, Texture>>,
): Material {
  const [{ baseColor, roughness, metallic, emissive, extensions, extras, alphaCutoff }] = members
  const modes = new Set(isSeeThrough ? members.map(({ alphaMode }) => alphaMode) : [])
  return {
    ...{ name, baseColor, roughness, metallic, emissive, extensions, extras },
    alphaMode: modes.has('BLEND') ? 'BLEND' : modes.has('MASK') ? 'MASK' : 'OPAQUE',
    doubleSided: members.some(({ doubleSided }) => doubleSided !== false),
    ...(maps.baseColorTexture ? { baseColor: [1, 1, 1, 1] } : { alphaCutoff }),
    ...(maps.metallicRoughnessTexture && { roughness: 1, metallic: 1 }),
    ...(maps.emissiveTexture && { emissive: [1, 1, 1] }),
    ...maps,
  }
}

/** A sentence on each member whose extensions or extras differ from those that the merged material has. */
export function lostInMerge([first, ...others]: Material[]): string[] {
  return others.flatMap((material) => {
    const [own, taken] = [material, first].map(
      ({ extensions, extras }): Record<string, unknown> => ({ ...extensions, extras }),
    )
    const changed = Object.keys({ ...own, ...taken }).filter((key) => !isDeepStrictEqual(own[key], taken[key]))
    return changed.length > 0
      ? [`The bake merges the material ${material.name} with ${first.name}, whose ${changed.join(' and ')} it takes.`]
      : []
  })
}
