import { LINEAR } from '../../engine/core/render/color'
import { brightness, quantile, type Raster } from './raster'

export type Triple = [number, number, number]

const linear = (level: number): number => LINEAR[Math.min(255, Math.round(level))]
const compress = (value: number): number => (value > 0.008856 ? Math.cbrt(value) : 7.787 * value + 16 / 116)

/** CIELAB under daylight, in which a distance of about 2 can just be seen. */
export function toLab([red, green, blue]: Triple): Triple {
  const [r, g, b] = [linear(red), linear(green), linear(blue)]
  const x = compress(0.4339 * r + 0.3762 * g + 0.1899 * b)
  const y = compress(0.2126 * r + 0.7152 * g + 0.0722 * b)
  const z = compress(0.0178 * r + 0.1095 * g + 0.8727 * b)
  return [116 * y - 16, 500 * (x - y), 200 * (y - z)]
}

export const colourAt = ({ data }: Raster, pixel: number): Triple => [
  data[pixel * 3],
  data[pixel * 3 + 1],
  data[pixel * 3 + 2],
]

export function meanColour(raster: Raster, pixels: number[]): Triple {
  const sum: Triple = [0, 0, 0]
  for (const pixel of pixels)
    for (let channel = 0; channel < 3; channel++) sum[channel] += raster.data[pixel * 3 + channel]
  return sum.map((value) => value / Math.max(1, pixels.length)) as Triple
}

/** The mean of the pixels of middling brightness, which leaves out highlights, shadows and strays. */
export function typicalColour(raster: Raster, pixels: number[]): Triple {
  const levels = pixels.map((pixel) => brightness(raster, pixel))
  const [low, high] = [quantile(levels, 0.3) - 0.01, quantile(levels, 0.7) + 0.01]
  return meanColour(
    raster,
    pixels.filter((_, index) => levels[index] >= low && levels[index] <= high),
  )
}

export const toHex = (colour: Triple): string =>
  `#${colour.map((level) => Math.round(level).toString(16).padStart(2, '0')).join('')}`

/** The distance of two Lab colours. Lightness counts for less, since shading changes it most. */
export function labDistance(a: Triple, b: Triple, lightnessWeight = 0.5): number {
  return Math.sqrt(((a[0] - b[0]) * lightnessWeight) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2)
}

/** Whether a colour is one of a set. */
export type Palette = (colour: Triple) => boolean

export interface PaletteOptions {
  /** The commonest colours are taken, until they cover this share of the pixels. */
  coverage: number
  /** How much lighter or darker the colours may be lit. */
  gains: number[]
  /** In Lab; it widens for vivid colours, in which the eye sees less difference. */
  tolerance: number
}

const cellOf = ([red, green, blue]: Triple, shift: number): number =>
  ((red >> shift) << 16) | ((green >> shift) << 8) | (blue >> shift)

/** The colours that the pixels have. */
export function paletteOf(raster: Raster, pixels: number[], { coverage, gains, tolerance }: PaletteOptions): Palette {
  const cells = new Map<number, number[]>()
  for (const pixel of pixels) {
    const cell = cellOf(colourAt(raster, pixel), 4)
    if (!cells.has(cell)) cells.set(cell, [])
    cells.get(cell)?.push(pixel)
  }
  let covered = 0
  const members = [...cells.values()]
    .sort((a, b) => b.length - a.length)
    .filter((cell) => {
      covered += cell.length
      return covered - cell.length < pixels.length * coverage
    })
    .map((cell) => meanColour(raster, cell))
    .flatMap((colour) => gains.map((gain) => toLab(colour.map((level) => level * gain) as Triple)))
  const answers = new Map<number, boolean>()
  return (colour) => {
    const cell = cellOf(colour, 2)
    let answer = answers.get(cell)
    if (answer === undefined) {
      const lab = toLab(colour)
      const reach = tolerance + 0.12 * Math.hypot(lab[1], lab[2])
      answer = members.some((member) => labDistance(member, lab) < reach)
      answers.set(cell, answer)
    }
    return answer
  }
}
