import * as z from 'zod'
import type { EngineComparison } from '../engine-comparison'
import { defineArea, garmentRef, nothing, takes } from './define'

export interface ScriptQuestion {
  folder: string
  /** The scripts that the waiting run would start. */
  scripts: string[]
}

export const studioApi = defineArea('studio', {
  engine: takes(garmentRef).returns<{ isStudio: boolean; isTrusted: boolean }>(),
  /** Answers the question that is open. With none open it does nothing, so a folder cannot be allowed unasked. */
  answer: takes(z.object({ isAllowed: z.boolean() })).returns(),
  question: takes(nothing).returns<ScriptQuestion | undefined>(),
  revokeTrust: takes(nothing).returns(),
  /** Compares the two backends on a garment. It returns nothing after a cancel. */
  compare: takes(garmentRef).returns<EngineComparison | undefined>(),
}).emits<{ question: ScriptQuestion | null }>()
