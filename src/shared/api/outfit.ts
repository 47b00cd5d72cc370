import * as z from 'zod'
import type { MorphTarget } from '../model'
import type { OutfitPieces, OutfitReport, PairFigures } from '../outfit'
import { defineArea, garmentRef, nothing, pathText, takes } from './define'
import { VIEW_STAGES, type ViewFrame, type ViewModel } from './viewport'

export interface OutfitResult {
  report: OutfitReport
  /** PNGs, by the report's `artifacts`. */
  pictures: Record<string, Uint8Array>
}

export interface OutfitView {
  body: ViewModel
  /** All the garments as one model. */
  garment: ViewModel
  clips: string[]
}

/** The sliders that a garment shares with its body, with a vertex for each of the 3D view's. */
export interface SliderTargets {
  names: string[]
  body: MorphTarget[]
  parts: MorphTarget[][]
}

/** Configs and GLBs, innermost first, on the body and with the clips and limits of `configPath`. */
const outfit = garmentRef.extend({ paths: z.array(pathText).min(1).max(32) })
const pair = garmentRef.extend({ innerPath: pathText })

export const outfitApi = defineArea('outfit', {
  check: takes(outfit).returns<OutfitResult>(),
  view: takes(outfit).returns<OutfitView>(),
  clip: takes(outfit.extend({ clip: z.string() })).returns<ViewFrame[]>(),
  sliders: takes(garmentRef.extend({ stage: z.enum(VIEW_STAGES).exclude(['census']) })).returns<SliderTargets>(),
  /** The configs that a garment's `wear_over` names. */
  inner: takes(garmentRef).returns<string[]>(),
  /** Adds `innerPath` to the `wear_over` of `configPath`, on disk. */
  wearOver: takes(pair).returns(),
  pieces: takes(nothing).returns<OutfitPieces>(),
  pair: takes(pair).returns<PairFigures>(),
}).emits()
