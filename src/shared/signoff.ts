import type { Waivers } from './events'
import type { GateId } from './reports'
import type { GarmentRef } from './status'

export interface Waiver {
  gate: GateId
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
  /** What has changed since. The sign-off holds while there is nothing here. */
  voidReasons: string[]
}

/** Something that stands in the way of a sign-off. */
export interface Blocker {
  message: string
  /** Present when a written reason for this gate would clear it. */
  gate?: GateId
  /** No fault has been found: deep QC has yet to run on the present inputs. */
  needsRun?: true
}

export interface SignoffRequest {
  /** All are signed off, or none. */
  garments: (GarmentRef & { waivers?: Waivers })[]
  by: string
  note?: string
}
