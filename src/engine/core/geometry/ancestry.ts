import type { Rig } from '../../../shared/model'

/** Whether `node` is `ancestor` or hangs from it. */
export function isBelow(rig: Rig, node: number, ancestor: number): boolean {
  let above = node
  while (above > ancestor) above = rig.parents[above]
  return above >= 0 && above === ancestor
}

export function commonAncestor(rig: Rig, ...nodes: (number | undefined)[]): number | undefined {
  let node = nodes[0] ?? -1
  while (node >= 0 && !nodes.every((other) => isBelow(rig, other ?? -1, node))) node = rig.parents[node]
  return node < 0 ? undefined : node
}

/** The joints from just below `ancestor` down to `node`, or none if `node` does not hang from it. */
export function jointsDownTo(rig: Rig, ancestor: number | undefined, node: number | undefined): number[] {
  if (ancestor === undefined || node === undefined || !isBelow(rig, node, ancestor)) return []
  const path: number[] = []
  for (let above = node; above !== ancestor; above = rig.parents[above]) path.push(above)
  return path.filter((each) => rig.joints.includes(each)).reverse()
}

/** For each node, the joints that hang from it with no joint between. */
export function childJoints(rig: Rig): number[][] {
  const joints = new Set(rig.joints)
  const children = rig.names.map((): number[] => [])
  for (const node of [...joints].sort((a, b) => a - b)) {
    let parent = rig.parents[node]
    while (parent >= 0 && !joints.has(parent)) parent = rig.parents[parent]
    children[parent]?.push(node)
  }
  return children
}
