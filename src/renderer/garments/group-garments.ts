import type { GarmentEntry } from '../../shared/api/garments'

type Listed = Pick<GarmentEntry, 'configPath' | 'name' | 'set' | 'parentPath'>

export interface ListNode {
  /** A config's path, or `set:` and a set's name. */
  id: string
  label: string
  isSet: boolean
  children: ListNode[]
}

const byLabel = new Intl.Collator(undefined, { numeric: true, sensitivity: 'base' })

/** Sets by name, with the garments that have none last. A config sits under its parent when they share a set. */
export function groupGarments(garments: Listed[]): ListNode[] {
  const byPath = new Map(garments.map((garment) => [garment.configPath, garment]))
  const parentOf = ({ parentPath = '', set }: Listed): Listed | undefined => {
    const parent = byPath.get(parentPath)
    return parent?.set === set ? parent : undefined
  }
  const nodes = new Map<Listed, ListNode>()
  for (const garment of garments.toSorted((a, b) => byLabel.compare(a.name, b.name))) {
    nodes.set(garment, { id: garment.configPath, label: garment.name, isSet: false, children: [] })
  }
  const sets = new Map<string, ListNode>()
  for (const [garment, node] of nodes) {
    const { set = '' } = garment
    if (!sets.has(set)) sets.set(set, { id: `set:${set}`, label: set || 'No set', isSet: true, children: [] })
    const parent = isInCycle(garment, parentOf) ? undefined : parentOf(garment)
    const holder = parent ? nodes.get(parent) : sets.get(set)
    holder?.children.push(node)
  }
  return [...sets].sort(([a], [b]) => Number(!a) - Number(!b) || byLabel.compare(a, b)).map(([, node]) => node)
}

/** Configs that extend each other in a ring are broken, and must still be listed so that they can be mended. */
function isInCycle(garment: Listed, parentOf: (garment: Listed) => Listed | undefined): boolean {
  const seen = new Set<Listed>()
  for (let above = parentOf(garment); above && !seen.has(above); above = parentOf(above)) seen.add(above)
  return seen.has(garment)
}

/** These nodes and all beneath them, from the top of the list down, less those inside a collapsed one. */
export function flatten(nodes: ListNode[], collapsed?: ReadonlySet<string>): ListNode[] {
  return nodes.flatMap((node) => [node, ...(collapsed?.has(node.id) ? [] : flatten(node.children, collapsed))])
}
