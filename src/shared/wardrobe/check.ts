/** Checking a try-on that was made in any editor. */
import * as z from 'zod'
import { CATEGORIES } from './categories'
import type { FailureClass } from './codes'
import type { Violation } from './records'

const path = z.string().min(1)

export const checkRequest = z.object({
  photo: path,
  items: z
    .array(z.object({ category: z.enum(CATEGORIES), path }))
    .min(1)
    .max(CATEGORIES.length),
  result: path,
})
export type PhotoCheckRequest = z.infer<typeof checkRequest>

export interface CheckReport {
  render_allowed: boolean
  violations: (Violation & { failure_class: FailureClass })[]
  /** What was looked at, in a few words each. */
  checked: string[]
  /** The photo with the new clothes pasted on. Only an allowed result has one. */
  png?: Uint8Array
}
