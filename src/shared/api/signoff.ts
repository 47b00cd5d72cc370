import * as z from 'zod'
import type { RunSummary } from '../events'
import type { Backup } from '../history'
import { type Blocker, WAIVER_IDS } from '../signoff'
import { defineArea, garmentRef, nothing, takes } from './define'

/** A waiver names the fault that the artist saw, and holds for that fault alone. */
const waiver = z.object({ gate: z.enum(WAIVER_IDS), fault: z.string(), reason: z.string().trim().min(1).max(2000) })
export const candidate = garmentRef.extend({ waivers: z.array(waiver).max(WAIVER_IDS.length) })
const candidates = z.array(candidate).min(1).max(10_000)
export type SignoffCandidate = z.infer<typeof candidates>[number]

export interface SignoffReview {
  configPath: string
  /** What prevents the sign-off. It is empty when the garment can be signed off. */
  blockers: Blocker[]
  /** Those of the given waivers that cover a present fault. */
  waivers: SignoffCandidate['waivers']
  /** Whether the only known obstacle is that deep QC has yet to run on the current inputs. */
  needsRun: boolean
}

export const signoffApi = defineArea('signoff', {
  runDeep: takes(candidates).returns<RunSummary[]>(),
  review: takes(candidates).returns<SignoffReview[]>(),
  /** Signs off all of the garments, or none of them. */
  sign: takes(z.object({ garments: candidates, by: z.string().max(200), note: z.string().max(2000) })).returns(),
  accountName: takes(nothing).returns<string>(),
  backups: takes(garmentRef).returns<Backup[]>(),
  /** Puts back one backup, or without an id the GLBs that were last signed off. Returns their paths. */
  restore: takes(garmentRef.extend({ backupId: z.string().max(100).optional() })).returns<string[]>(),
}).emits()
