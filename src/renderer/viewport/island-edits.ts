import type { PartConfig } from '../../shared/config/parts'
import type { ConfigEdit } from './edits'

type Mapping = Record<string, Pick<PartConfig, 'islands' | 'groups'>>

/**
 * Gives an island to a part, or takes it away if the part has it. A part that chose by group gets the list that its
 * groups came to, and one that takes all that is left goes on doing so unless it is the part being edited.
 */
export function islandEdits(
  parts: Mapping,
  taken: Record<string, number[]>,
  part: string,
  island: number,
): ConfigEdit[] {
  const list = (name: string, islands: number[]): ConfigEdit[] => [
    { path: ['parts', name, 'islands'], value: islands.toSorted((a, b) => a - b) },
    ...(parts[name].groups?.length ? [{ path: ['parts', name, 'groups'], value: [] }] : []),
  ]
  const without = (name: string): ConfigEdit[] =>
    list(
      name,
      taken[name].filter((other) => other !== island),
    )
  if (taken[part].includes(island)) return without(part)
  const holders = Object.keys(taken).filter(
    (name) => taken[name].includes(island) && (parts[name].islands || parts[name].groups),
  )
  return [...holders.flatMap(without), ...list(part, [...taken[part], island])]
}
