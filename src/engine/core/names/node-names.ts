import type { Part } from '../../../shared/model'

const CLOTH_PREFIX = 'GARM_'
const SHELL_NODE = 'BODY_SHELL'

type PartName = Pick<Part, 'name' | 'kind'>

/** The node that holds a part in an exported file. A slot's body shells share one. */
export function nodeOfPart({ name, kind }: PartName): string {
  return kind === 'bodyshell' ? SHELL_NODE : CLOTH_PREFIX + name
}

export function partOfNode(node: string): PartName {
  if (node === SHELL_NODE) return { name: node, kind: 'bodyshell' }
  return { name: node.startsWith(CLOTH_PREFIX) ? node.slice(CLOTH_PREFIX.length) : node, kind: 'cloth' }
}
