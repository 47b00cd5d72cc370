import { CONCERN_TITLES, type ConcernId } from './concerns'
import type { Waivers } from './events'
import { stepName } from './plain-names'
import { GATES, type GateId } from './reports'
import type { GarmentRef } from './status'
import { stepLabel } from './steps'

export type WaiverId = GateId | ConcernId
export const WAIVER_IDS = [...GATES, ...(Object.keys(CONCERN_TITLES) as ConcernId[])]

export const isConcern = (id: WaiverId): id is ConcernId => id in CONCERN_TITLES

/** Names a waiver's subject, such as `G5` or `"A texture is missing"`. */
export function waiverLabel(id: WaiverId): string {
  return isConcern(id) ? `"${CONCERN_TITLES[id]}"` : stepLabel(id)
}

/** The same as the app words it, such as `Fit in motion (G5)`. */
export const waiverName = (id: WaiverId): string => (isConcern(id) ? waiverLabel(id) : stepName(id))

export interface Waiver {
  gate: WaiverId
  reason: string
  /** What was accepted. */
  fault: string
}

export interface SignoffStatus {
  by: string
  /** ISO 8601. */
  at: string
  note?: string
  waivers: Waiver[]
  /** What the signed run warned of. */
  warnings?: string[]
  /** How many of the packs' clips the signed run checked, such as "3 of 43 clips". */
  clipCoverage?: string
  /** What has changed since the sign-off. It holds while this list is empty. */
  voidReasons: string[]
}

/** Something that stands in the way of a sign-off. */
export interface Blocker {
  message: string
  /** Present when a written reason under this id would clear it. */
  gate?: WaiverId
  /** No fault has been found: deep QC has yet to run on the present inputs. */
  needsRun?: true
}

export interface SignoffRequest {
  /** The garments to sign off. Either all are signed off, or none. */
  garments: (GarmentRef & { waivers?: Waivers })[]
  by: string
  note?: string
}
