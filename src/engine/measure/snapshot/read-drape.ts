/** Turns a snapshot into stretches of cloth, in metres. */
import { type DrapeCheckConfig, maskMode } from '../../../shared/config/drape-check'
import { type HeightSpan, heightAt, type PictureScale } from '../../../shared/drape-figures'
import { InputError } from '../../../shared/errors'
import { clothMask } from './cloth-mask'
import { findFigure, type Silhouette } from './figure'
import { countInRow, type PixelMask } from './pixels'
import type { Snapshot } from './snapshot'

export interface DrapeReading {
  cloth: PixelMask
  scale: PictureScale
  cover: HeightSpan[]
  extent: HeightSpan[]
}

const LEAST_FIGURE_PX = 60
/** The head and the feet each take about this share of a figure's height. */
const END_SHARE = 0.08
/** No head is this wide, as a share of the figure's height. */
const WIDEST_HEAD = 0.4
const TRUNK_HALF_WIDTH_M = 0.25
/** A seam or a stripe does not split a band, and a speck is not one. */
const WIDEST_GAP_M = 0.015
const LEAST_BAND_M = 0.008
const WHOLE_AVATAR = 'Take it from the front, with the whole avatar in view against a plain backdrop.'

/** Throws for a picture with no body. One with no garment has no `extent`: see `requireGarment`. */
export function readDrape(snapshot: Snapshot, config: DrapeCheckConfig): DrapeReading {
  const { image, path: file } = snapshot
  const figure = findFigure(image)
  if (!figure || figure.bottom - figure.top < LEAST_FIGURE_PX)
    throw new InputError({ file, message: 'The snapshot shows no body.', fix: WHOLE_AVATAR })
  const cloth = clothMask(image, figure, config.mask)
  const scale = scaleOf(snapshot, figure, cloth, config)
  const [low, high] = config.z_range ?? [-Infinity, Infinity]
  for (let y = 0; y < image.height; y++) {
    const heightM = heightAt(scale, y + 0.5)
    if (heightM < low || heightM > high) cloth.fill(0, y * image.width, (y + 1) * image.width)
  }
  const shares = rowShares(cloth, figure, image.width, scale)
  const [cover, extent] = [config.min_row_cover, config.min_row_extent].map((least) => stretches(shares, least, scale))
  return { cloth, scale, cover, extent }
}

export function requireGarment(file: string, { cover, extent }: DrapeReading, config: DrapeCheckConfig): void {
  if (cover.length > 0 || extent.length > 0) return
  const where = config.z_range ? ` between ${config.z_range.join(' and ')} m` : ''
  throw new InputError({
    file,
    message: `The snapshot shows no garment${where}, by the ${maskMode(config.mask)} mask.`,
    fix: "If there is one, put its colour in expect.drape.mask.colors, or pick it in the app's Drape check.",
  })
}

/** Any two of the crown's row, the floor's row and a pixel's size fix the scale. The outline gives what is missing. */
function scaleOf(snapshot: Snapshot, figure: Silhouette, cloth: PixelMask, config: DrapeCheckConfig): PictureScale {
  const { image, heightM, path: file } = snapshot
  const given = typeof config.scale === 'number' ? { m_per_px: config.scale } : (config.scale ?? {})
  const seen = (row: number): number => {
    if (row === 0 || row === image.height)
      throw new InputError({
        file,
        message: `The avatar is cut off at the ${row > 0 ? 'bottom' : 'top'}, so the picture has no scale.`,
        fix: `${WHOLE_AVATAR} Or set expect.drape.scale.`,
      })
    if (isClothAlone(figure, cloth, image.width))
      throw new InputError({
        file,
        message: 'The snapshot shows no body: the outline has no bare head or feet.',
        fix: `${WHOLE_AVATAR} If the mask takes in the skin, narrow it.`,
      })
    return row
  }
  const { m_per_px, top_px } = given
  const belowCrown = m_per_px !== undefined && top_px !== undefined ? top_px + heightM / m_per_px : undefined
  const floor_px = given.floor_px ?? belowCrown ?? seen(figure.bottom)
  const scale = { floor_px, m_per_px: m_per_px ?? heightM / (floor_px - (top_px ?? seen(figure.top))) }
  if (scale.m_per_px > 0 && Number.isFinite(scale.m_per_px)) return scale
  const fix = 'Rows count down from the top of the picture.'
  throw new InputError({ place: 'expect.drape.scale', message: 'The floor must be below the crown.', fix })
}

function isClothAlone({ mask, top, bottom }: Silhouette, cloth: PixelMask, width: number): boolean {
  const rows = Math.ceil(END_SHARE * (bottom - top))
  const meanWidth = (of: PixelMask, from: number): number =>
    of.subarray(from * width, (from + rows) * width).reduce((sum, pixel) => sum + pixel, 0) / rows
  const isCloth = (from: number): boolean => meanWidth(cloth, from) > meanWidth(mask, from) / 2
  return meanWidth(mask, top) > WIDEST_HEAD * (bottom - top) || (isCloth(top) && isCloth(bottom - rows))
}

/** The cloth's share of each row, or of the trunk there if that is more: outstretched arms would drown a bodice. */
function rowShares(cloth: PixelMask, figure: Silhouette, width: number, scale: PictureScale): Float32Array {
  const [middle, reach] = [(figure.left + figure.right) / 2, TRUNK_HALF_WIDTH_M / scale.m_per_px]
  const share = (y: number, left?: number, right?: number): number =>
    countInRow(cloth, width, y, left, right) / (countInRow(figure.mask, width, y, left, right) || 1)
  return Float32Array.from({ length: figure.bottom }, (_, y) =>
    Math.max(share(y), share(y, Math.round(middle - reach), Math.round(middle + reach))),
  )
}

function stretches(shares: Float32Array, least: number, scale: PictureScale): HeightSpan[] {
  const runs: [top: number, bottom: number][] = []
  for (let y = 0; y < shares.length; y++) {
    if (shares[y] < least) continue
    const last = runs.at(-1)
    if (last && (y - last[1]) * scale.m_per_px <= WIDEST_GAP_M) last[1] = y + 1
    else runs.push([y, y + 1])
  }
  return runs
    .filter(([top, bottom]) => (bottom - top) * scale.m_per_px >= LEAST_BAND_M)
    .map(([top, bottom]) => ({
      top_m: toMillimetre(heightAt(scale, top)),
      bottom_m: toMillimetre(heightAt(scale, bottom)),
    }))
}

export function toMillimetre(metres: number): number {
  return Math.round(metres * 1000) / 1000 || 0
}
