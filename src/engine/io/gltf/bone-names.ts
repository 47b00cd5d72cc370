import { basename } from 'node:path'
import type { Rig } from '../../../shared/model'

/**
 * For each name, the rig's node of that name, or -1. Joints come before other nodes and exact names before those
 * that differ in letter case. Where names repeat, the nth takes the nth.
 */
export function matchBones(names: string[], rig: Rig): number[] {
  const exact = new Map<string, number[]>()
  const anyCase = new Map<string, number>()
  for (const node of new Set([...rig.joints, ...rig.names.keys()])) {
    const name = rig.names[node]
    exact.set(name, exact.get(name) ?? [])
    exact.get(name)?.push(node)
    if (!anyCase.has(name.toLowerCase())) anyCase.set(name.toLowerCase(), node)
  }
  const joints = new Set(rig.joints)
  const taken = new Map<string, number>()
  return names.map((name) => {
    const candidates = exact.get(name)
    if (!candidates) return anyCase.get(name.toLowerCase()) ?? -1
    const turn = taken.get(name) ?? 0
    taken.set(name, turn + 1)
    return joints.has(candidates[turn]) ? candidates[turn] : candidates[0]
  })
}

/** A few names for a message, with a count of the rest. */
export function someNames(names: string[]): string {
  const shown = 5
  const rest = names.length > shown ? ` and ${names.length - shown} more` : ''
  return names.slice(0, shown).join(', ') + rest
}

export function letterCaseNote(path: string, names: string[]): string {
  return `These bones of ${basename(path)} match the body's only when letter case is ignored: ${someNames(names)}.`
}
