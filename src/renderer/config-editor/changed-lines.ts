import { diffArrays } from 'diff'

/** Past this many differing lines everything counts as changed, which keeps a keystroke quick. */
const MOST_EDITS = 500

/** The lines of `after`, counted from 1, that are new, and those that follow removed ones. */
export interface ChangedLines {
  added: number[]
  removedAbove: number[]
}

export function changedLines(before: string, after: string): ChangedLines {
  // A line that only gains a comma has not changed.
  const lines = (text: string): string[] => text.split('\n').map((line) => line.replace(/,$/, ''))
  const next = lines(after)
  const changes = diffArrays(lines(before), next, { maxEditLength: MOST_EDITS })
  if (!changes) return { added: next.map((_, index) => index + 1), removedAbove: [] }
  const marks: ChangedLines = { added: [], removedAbove: [] }
  let line = 1
  for (const [index, { added, removed, count }] of changes.entries()) {
    if (removed && !changes[index + 1]?.added) marks.removedAbove.push(Math.min(line, next.length))
    if (added) marks.added.push(...Array.from({ length: count }, (_, offset) => line + offset))
    if (!removed) line += count
  }
  return marks
}
