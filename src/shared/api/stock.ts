import * as z from 'zod'
import { defineArea, nothing, pathText, takes } from './define'

const kind = z.enum(['body', 'clips'])
export type StockKind = z.infer<typeof kind>

/** The characters in a workspace's `bodies/` and the clip packs in its `anim/`. */
export const stockApi = defineArea('stock', {
  /** File names. */
  list: takes(nothing).returns<Record<StockKind, string[]>>(),
  /**
   * Checks a file and copies it into its folder. Without `kind`, it is told from the file, and one that is neither a
   * character nor clips is left alone and gives nothing.
   */
  add: takes(z.object({ path: pathText, kind: kind.optional() })).returns<StockKind | undefined>(),
}).emits()
