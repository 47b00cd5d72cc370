/** Tells cloth from skin within the figure. */
import { type MaskConfig, maskMode } from '../../../shared/config/drape-check'
import type { Image } from '../../core/image/image'
import type { Silhouette } from './figure'
import { median, type PixelMask, withoutHairlines } from './pixels'

type PixelTest = (red: number, green: number, blue: number) => boolean

/** Below this, hue is noise. */
const DARKEST_VIVID = 30
/** The face and neck, as shares of the figure's height from its crown. */
const FACE = [0.07, 0.14]
const SKIN = { tol: 22, shade: 0.6 }

export function clothMask(image: Image, figure: Silhouette, config: MaskConfig): PixelMask {
  const mode = maskMode(config)
  if (mode === 'sat') return select(image, figure, vivid(config.min_sat))
  if (mode === 'colors') {
    const tests = config.colors.map((color) => shadeOf(color, config))
    return select(image, figure, (red, green, blue) => tests.some((test) => test(red, green, blue)))
  }
  const isSkin = shadeOf(skinColor(image, figure), SKIN)
  // Where skin blends into the backdrop it is neither, and would count as a thread of cloth.
  return withoutHairlines(
    select(image, figure, (red, green, blue) => !isSkin(red, green, blue)),
    image,
  )
}

function select({ data }: Image, { mask }: Silhouette, test: PixelTest): PixelMask {
  const chosen = new Uint8Array(mask.length)
  for (let at = 0; at < mask.length; at++)
    if (mask[at] && test(data[at * 4], data[at * 4 + 1], data[at * 4 + 2])) chosen[at] = 1
  return chosen
}

function vivid(leastSaturation: number): PixelTest {
  return (red, green, blue) => {
    const high = Math.max(red, green, blue)
    return high >= DARKEST_VIVID && high - Math.min(red, green, blue) >= leastSaturation * high
  }
}

/** Matches a colour under more or less light: up to `shade` darker, and half as much brighter. */
function shadeOf([r, g, b]: number[], { tol, shade }: Pick<MaskConfig, 'tol' | 'shade'>): PixelTest {
  const energy = r * r + g * g + b * b || 1
  const isNear = (red: number, green: number, blue: number, light: number): boolean =>
    Math.max(Math.abs(red - light * r), Math.abs(green - light * g), Math.abs(blue - light * b)) <=
    tol * Math.min(1, light)
  return (red, green, blue) => {
    const light = Math.min(1 + shade / 2, Math.max(1 - shade, (red * r + green * g + blue * b) / energy))
    return isNear(red, green, blue, light) || isNear(red, green, blue, 1)
  }
}

function skinColor({ width, data }: Image, { mask, top, bottom }: Silhouette): number[] {
  const [from, to] = FACE.map((share) => Math.round(top + share * (bottom - top)) * width)
  const channels: number[][] = [[], [], []]
  for (let at = from; at < to; at++) if (mask[at]) for (let i = 0; i < 3; i++) channels[i].push(data[at * 4 + i])
  return channels.map((values) => median(values) ?? 0)
}
