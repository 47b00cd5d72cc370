import { bandsSchema, drapeCheckSchema } from '../config/drape-check'
import type { EdgeFigures, HeightSpan } from '../drape-figures'
import type { Problem } from '../errors'
import { defineArea, garmentRef, takes } from './define'

/** What G1 would make of the snapshot. Pictures are PNGs. */
export interface DrapePreview {
  path: string
  snapshot: Uint8Array
  /** The measurement, which is absent when the picture shows no body. */
  reading?: { mask: Uint8Array; overlay: Uint8Array; cover: HeightSpan[]; edges: EdgeFigures[] }
  /** Why G1 could give no verdict. */
  problem?: Problem
}

export const drapeCheckApi = defineArea('drapeCheck', {
  /** Measures with unsaved settings. The picture is always the one that the saved config names; null if there is none. */
  preview: takes(garmentRef.extend({ bands: bandsSchema, drape: drapeCheckSchema })).returns<DrapePreview | null>(),
}).emits()
