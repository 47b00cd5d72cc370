import * as z from 'zod'
import type { OutfitReport } from '../outfit'
import { defineArea, garmentRef, pathText, takes } from './define'

export interface OutfitResult {
  report: OutfitReport
  /** PNGs, by the report's `artifacts`. */
  pictures: Record<string, Uint8Array>
}

export const outfitApi = defineArea('outfit', {
  /** Checks configs and GLBs, innermost first, on the body and with the limits of `configPath`. */
  check: takes(garmentRef.extend({ paths: z.array(pathText).min(1).max(32) })).returns<OutfitResult>(),
}).emits()
