/** Repeating fabric textures, woven a thread to a pixel. */
import type { Material } from '../../../shared/model'
import { encodePng } from '../../core/image/image'
import type { Rgb } from '../../core/render/scene'

const SIZE = 128

/** The colour at a crossing of threads, counted from the top left. */
type Weave = (column: number, row: number) => Rgb

const CREAM: Rgb = [244, 238, 224]
const NAVY: Rgb = [34, 52, 92]
const RUST: Rgb = [186, 62, 48]
const GOLD: Rgb = [226, 176, 84]
const FLAX: Rgb = [214, 180, 118]
const BARK: Rgb = [58, 40, 34]

const shaded = ([red, green, blue]: Rgb, light: number): Rgb => [red * light, green * light, blue * light]
const twill = (column: number, row: number): boolean => (column + row) % 4 < 2

/** A fixed number from 0 to 1 for each thread, so that no two are quite alike. */
const slub = (thread: number): number => (Math.imul(thread * thread + 17, 0x9e3779b1) >>> 24) / 255

function tartanThread(thread: number): Rgb {
  const fromMiddle = Math.abs(thread - SIZE / 2 + 0.5)
  if (fromMiddle < 2) return GOLD
  if (fromMiddle > 62) return CREAM
  return fromMiddle < 16 || (fromMiddle > 24 && fromMiddle < 30) ? NAVY : RUST
}

const WEAVES = {
  breton_jersey: (column, row) => shaded(row % 64 < 22 ? NAVY : CREAM, 0.96 + 0.04 * slub(column)),
  cream_jersey: (column, row) => shaded(CREAM, 0.96 + 0.04 * slub(row * SIZE + column)),
  rust_rib: (column) => shaded(RUST, column % 8 < 5 ? 1 : 0.86),
  denim: (column, row) => shaded(twill(column, row) ? [58, 90, 136] : [80, 114, 158], 0.93 + 0.12 * slub(column)),
  denim_reverse: (column, row) =>
    shaded(twill(column, row) ? [140, 164, 194] : [176, 192, 212], 0.94 + 0.08 * slub(row)),
  tan_webbing: (column, row) => shaded([150, 100, 60], twill(column >> 1, row >> 1) ? 1 : 0.88),
  tartan: (column, row) => tartanThread(twill(column, row) ? column : row),
  navy_twill: (column, row) => shaded(NAVY, twill(column, row) ? 1 : 1.2),
  plaited_flax: (column, row) => {
    const zigzag = (row + Math.abs((column % 64) - 32)) % SIZE
    const dye = zigzag < 16 || (zigzag >= 36 && zigzag < 52) ? BARK : zigzag >= 22 && zigzag < 30 ? RUST : FLAX
    return shaded(dye, (column % 4 ? 1 : 0.84) * (0.92 + 0.12 * slub(column >> 2)))
  },
} satisfies Record<string, Weave>

export async function weaveFabric(name: keyof typeof WEAVES): Promise<Material> {
  const weave: Weave = WEAVES[name]
  const data = new Uint8Array(SIZE * SIZE * 4).fill(255)
  for (let pixel = 0; pixel < SIZE * SIZE; pixel++) data.set(weave(pixel % SIZE, Math.floor(pixel / SIZE)), pixel * 4)
  const bytes = await encodePng({ width: SIZE, height: SIZE, data })
  return {
    name,
    baseColor: [1, 1, 1, 1],
    roughness: 0.9,
    metallic: 0,
    alphaMode: 'OPAQUE',
    baseColorTexture: { name: `${name}.png`, mimeType: 'image/png', bytes },
  }
}
