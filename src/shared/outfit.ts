/** What `garment check` reports on garments that are worn together. */
import type { GateReport, LayerFigures, PenetrationMetrics } from './reports'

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
