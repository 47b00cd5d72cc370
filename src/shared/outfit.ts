/** What `garment check` reports on garments that are worn together. */
import type { GateReport, PenetrationMetrics } from './reports'

/** How much of an inner garment shows outside an outer one. Means and worsts are over all frames. */
export interface LayerFigures {
  inner: string
  outer: string
  rest_cm2: number
  mean_cm2: number
  worst_cm2: number
  worst_frame: string
  max_cm2: number
}

/** A seam whose sides have different weights, at its widest. */
export interface SeamFigures {
  garment: string
  split_vertices: number
  max_gap_mm: number
  worst_frame: string
}

export type OutfitMetrics = PenetrationMetrics & {
  /** Innermost first. */
  garments: string[]
  layers: LayerFigures[]
  seams: SeamFigures[]
}

export type OutfitReport = GateReport<OutfitMetrics>
