import * as z from 'zod'
import type { Problem } from '../errors'
import { LIMITS } from '../limits'
import { defineArea, garmentRef, takes } from './define'

export interface PatternPreview {
  /** Absent while the pattern cannot be read. */
  drawing?: { svg: string; panels: number; seams: number; triangles: number }
  faults: Problem[]
  /** What each of the template's parameters is on this body when it is left out. */
  defaults: Record<string, number>
}

export const patternApi = defineArea('pattern', {
  /** Drafts the pattern of a config's unsaved text. */
  preview: takes(garmentRef.extend({ text: z.string().max(LIMITS.configBytes) })).returns<PatternPreview>(),
}).emits()
