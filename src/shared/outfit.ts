/** What `garment check` reports on garments that are worn together. */
import type { GateReport, LayerFigures, PenetrationMetrics } from './reports'

/** A seam whose sides have different weights, at its widest. */
export interface SeamFigures {
  garment: string
  split_vertices: number
  max_gap_mm: number
  worst_frame: string
}

type OutfitMetrics = PenetrationMetrics & {
  /** The garments' names, innermost first. */
  garments: string[]
  layers: LayerFigures[]
  seams: SeamFigures[]
}

export type OutfitReport = GateReport<OutfitMetrics>

export interface OutfitPiece {
  configPath: string
  name: string
  /** Its files are not those of its present inputs. */
  isStale: boolean
  /** Changes whenever its files do. */
  version: string
  /** The configs of its `wear_over`. */
  wornOver: string[]
}

/** A workspace's exported garments, by the file name of their body. */
export type OutfitPieces = { body: string; tops: OutfitPiece[]; bottoms: OutfitPiece[] }[]

export type PairFigures = LayerFigures & { frames: number }

export function describePair({ failed_frames, frames, rest_cm2, worst_cm2, max_cm2 }: PairFigures): string {
  if (failed_frames === 0) return 'Clear'
  if (rest_cm2 > max_cm2) return `Crosses at rest, ${Math.ceil(rest_cm2)} cm²`
  return `Crosses in ${failed_frames} of ${frames} poses, up to ${Math.ceil(worst_cm2)} cm²`
}
