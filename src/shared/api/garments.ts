import * as z from 'zod'
import type { Problem } from '../errors'
import { defineArea, garmentRef, nothing, takes } from './define'

/** `base` is a config that only others extend; `broken` one that cannot be resolved. */
export type GarmentState =
  'checking' | 'base' | 'broken' | 'never-run' | 'stale' | 'failing' | 'light-pass' | 'deep-pass' | 'signed-off'

export interface GarmentEntry {
  /** Absolute. It is the garment's id throughout the API. */
  configPath: string
  name: string
  set?: string
  /** The config that this one extends. */
  parentPath?: string
  state: GarmentState
  /** Why the garment is in that state, in a sentence. */
  detail?: string
  problem?: Problem
  /** A sign-off that rests on a waiver, or one that a later change has voided. */
  signoffNote?: 'waiver' | 'void'
  /** Goes up when the config, a file that it names or its results change. Load again when it does. */
  revision: number
}

const named = garmentRef.extend({ name: z.string().min(1).max(200) })

export const garmentsApi = defineArea('garments', {
  list: takes(nothing).returns<GarmentEntry[]>(),
  /** These two return the path of the config that they made. */
  duplicate: takes(named).returns<string>(),
  rename: takes(named).returns<string>(),
  trash: takes(garmentRef).returns(),
}).emits<{
  changed: { updated: GarmentEntry[]; removed: string[] }
  /** A config or a file that it names was written, by anyone. */
  inputsChanged: { configPaths: string[] }
}>()
