import * as z from 'zod'
import { TEMPLATE_NAMES } from '../config/md'
import type { Problem } from '../errors'
import { LIMITS } from '../limits'
import { defineArea, garmentRef, pathText, takes } from './define'

export interface PatternPreview {
  /** Absent while the pattern cannot be read. */
  drawing?: { svg: string; panels: number; seams: number; triangles: number }
  faults: Problem[]
  /** What each of the template's parameters is on this body when it is left out. */
  defaults: Record<string, number>
}

/** One of our templates, or a GarmentCode specification. */
const patternStart = z.union([z.object({ template: z.enum(TEMPLATE_NAMES) }), z.object({ pattern: pathText })])
export type PatternStart = z.infer<typeof patternStart>

export const patternApi = defineArea('pattern', {
  /** Drafts the pattern of a config's unsaved text. */
  preview: takes(garmentRef.extend({ text: z.string().max(LIMITS.configBytes) })).returns<PatternPreview>(),
  /** Writes a config for a pattern and returns its path. */
  create: takes(
    z.object({ name: z.string().min(1).max(200), start: patternStart, bodyPath: pathText }),
  ).returns<string>(),
}).emits()
