/** What G1 reads off a snapshot. Heights are metres above the soles. */

export interface HeightSpan {
  top_m: number
  bottom_m: number
}

export interface EdgeFigures {
  band: string
  edge: 'top' | 'bottom'
  expected_m: number
  tol_m: number
  /** The measured height. It is absent where the picture has no such band. */
  measured_m?: number
  /** Positive when the edge is too high. */
  error_m?: number
  landmark?: { name: string; offset_m: number }
  pass: boolean
}

export interface PictureScale {
  m_per_px: number
  /** The soles, in pixels from the top. */
  floor_px: number
}

export type DrapeMetrics = {
  snapshot: string
  mask_mode: string
  height_m: number
  worst_error_m: number
  scale: PictureScale
  /** Every stretch of cloth by each measure, from the top: what `band_index` counts. */
  cover: HeightSpan[]
  extent: HeightSpan[]
  edges: EdgeFigures[]
}

export function rowAt({ m_per_px, floor_px }: PictureScale, heightM: number): number {
  return floor_px - heightM / m_per_px
}

export function heightAt({ m_per_px, floor_px }: PictureScale, row: number): number {
  return (floor_px - row) * m_per_px
}
