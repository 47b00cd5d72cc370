/** Bakes a cage's maps on every thread, pads them and encodes them. */
import type { Texture, TextureSlot } from '../../../shared/model'
import { gather } from '../../core/geometry/cloth'
import { loadSharp } from '../../core/image/load-sharp'
import { type MapOptions, parallelMap } from '../../core/threads/pool'
import { type BakeSetup, bakeTask, TILE } from './bake-task'
import { blurOcclusion, OCCLUSION_SIDE } from './occlusion'
import { MAP_NAMES } from './source-maps'
import { facesOfTexels, nearestTexels } from './texels'

const PNG = { compressionLevel: 2, adaptiveFiltering: true }

export interface MapRequest {
  /** Each texture's name starts with this. */
  name: string
  side: number
  slots: TextureSlot[]
  progress?: MapOptions['progress']
}

export async function bakeMaps(
  { cage, dense, grid }: Pick<BakeSetup, 'cage' | 'dense' | 'grid'>,
  { name, side, slots, progress }: MapRequest,
): Promise<Partial<Record<TextureSlot, Texture>>> {
  const shared = (length: number): Uint8Array => new Uint8Array(new SharedArrayBuffer(length))
  const hasOwnOcclusion = dense.looks.some(({ layers }) => layers.occlusionTexture)
  const traced = slots.filter((slot) => slot !== 'occlusionTexture' || hasOwnOcclusion)
  const occlusionStep = Math.max(1, side / OCCLUSION_SIDE)
  const setup: BakeSetup = {
    ...{ cage, dense, grid, side, occlusionStep },
    facesOfTexels: facesOfTexels(cage.uvs, side),
    maps: Object.fromEntries(traced.map((slot) => [slot, shared(side * side * 4)])),
    occlusionRays: shared((side / occlusionStep) ** 2),
  }
  await parallelMap(bakeTask, setup, (side / TILE) ** 2, progress)

  const sharp = await loadSharp()
  const nearest = nearestTexels(setup.facesOfTexels, side)
  const encoded = async (slot: TextureSlot): Promise<[TextureSlot, Texture]> => {
    const map = setup.maps[slot]
    const padded = map && new Uint8Array(gather(new Uint32Array(map.buffer), 1, nearest).buffer)
    const isGrey = slot === 'occlusionTexture'
    const width = padded ? side : side / occlusionStep
    const pixels = isGrey ? occlusionMap(setup, padded) : padded
    const image = sharp(pixels, { raw: { width, height: width, channels: isGrey ? 1 : 4 } })
    if (isGrey) image.toColourspace('b-w')
    else if (slot !== 'baseColorTexture' || !cage.isSeeThrough.includes(1)) image.removeAlpha()
    const { data: bytes } = await image.png(PNG).toUint8Array()
    return [slot, { name: `${name}_${MAP_NAMES[slot]}`, mimeType: 'image/png', bytes }]
  }
  return Object.fromEntries(await Promise.all(slots.map(encoded)))
}

/** A byte a texel. With the source's own occlusion, which is RGBA, the map has its size and is the darker of the two. */
function occlusionMap(
  { cage, side, facesOfTexels, occlusionRays, occlusionStep: step }: BakeSetup,
  own?: Uint8Array,
): Uint8Array {
  const small = side / step
  const panels = new Int32Array(small * small)
  for (let texel = 0; texel < panels.length; texel++) {
    const face = facesOfTexels[(Math.floor(texel / small) * side + (texel % small)) * step]
    panels[texel] = face < 0 ? -1 : cage.panels[face]
  }
  const baked = new Uint8Array(gather(blurOcclusion(occlusionRays, panels, small), 1, nearestTexels(panels, small)))
  if (!own) return baked
  return new Uint8Array(side * side).map((_, texel) =>
    Math.min(own[texel * 4], baked[Math.floor(texel / side / step) * small + Math.floor((texel % side) / step)]),
  )
}
