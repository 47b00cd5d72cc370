import type { Problem } from '../errors'
import type { KeyPath } from './json'

/** Something wrong with a config. */
export interface Finding extends Problem {
  /** A `missing` key stops a run, but is allowed in a config that others extend. */
  severity: 'error' | 'missing' | 'warning'
  /** The key at fault; empty when it is the file as a whole. */
  path: KeyPath
  /** The characters at fault in the text of `file`. */
  span?: { from: number; to: number }
}
