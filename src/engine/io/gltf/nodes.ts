import type { Document, Node } from '@gltf-transform/core'
import { quat } from 'gl-matrix'
import type { Rig } from '../../../shared/model'
import { type ExtraBone, extendRig } from '../../core/geometry/extend-rig'
import { matchBones } from './bone-names'
import { isUsable } from './document'
import { damaged, type GltfFile } from './file'

/** The key in a node's `extras` that marks a bone which a garment adds to the body's rig. */
export const EXTRA_BONE = 'garment_bone'

/** Some of a file's nodes as a rig. */
export interface FileRig {
  rig: Rig
  /** The rig's index for a node of the file, or -1. */
  indexOf(node: Node | null): number
}

/** Every node, parents before children. */
export function orderedNodes(file: GltfFile, document: Document): Node[] {
  const nodes = document.getRoot().listNodes()
  const order = descend(nodes.filter((node) => !node.getParentNode()))
  if (order.length === nodes.length) return order
  const reached = new Set(order)
  throw damaged(file, `node ${nodes.find((node) => !reached.has(node))?.getName()}`, 'The nodes above it form a cycle.')
}

/** The roots and all below them. A file's nodes may nest deeper than recursion could go. */
export function descend(roots: Node[]): Node[] {
  const reached = new Set<Node>()
  const waiting = roots.toReversed()
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    if (reached.has(node)) continue
    reached.add(node)
    for (const child of node.listChildren().reverse()) waiting.push(child)
  }
  return [...reached]
}

/** The rig of the given joints and every node above them. `order` is what `orderedNodes` gives. */
export function rigOf(file: GltfFile, order: Node[], joints: Node[]): FileRig {
  const included = new Set<Node>()
  for (const joint of joints) {
    for (let node: Node | null = joint; node && !included.has(node); node = node.getParentNode()) included.add(node)
  }
  const nodes = order.filter((node) => included.has(node))
  const numbers = new Map<Node | null, number>(nodes.map((node, index) => [node, index]))
  const indexOf = (node: Node | null): number => numbers.get(node) ?? -1
  const locals = nodes.map((node) => localTransform(file, node))
  const rig = {
    names: nodes.map((node) => node.getName()),
    parents: Int32Array.from(nodes, (node) => indexOf(node.getParentNode())),
    joints: [...new Set(joints)].map(indexOf),
    rest: {
      translations: Float32Array.from(locals.flatMap((local) => local.translation)),
      rotations: Float32Array.from(locals.flatMap((local) => local.rotation)),
      scales: Float32Array.from(locals.flatMap((local) => local.scale)),
    },
  }
  return { rig, indexOf }
}

/** The body's rig with the file's marked extra bones, or the same rig if the file has none. */
export function withExtraBones(file: GltfFile, document: Document, body: Rig): Rig {
  // The file has them in the order that they were added, with parents first.
  const nodes = document.getRoot().listNodes()
  const matches = matchBones(
    nodes.map((node) => node.getName()),
    body,
  )
  const bones: ExtraBone[] = []
  for (const [index, node] of nodes.entries()) {
    if (!node.getExtras()[EXTRA_BONE] || matches[index] >= 0) continue
    const parent = matches[nodes.indexOf(node.getParentNode() as Node)] ?? -1
    if (parent < 0) continue
    matches[index] = body.names.length + bones.length
    bones.push({ name: node.getName(), parent, ...localTransform(file, node) })
  }
  return bones.length > 0 ? extendRig(body, bones) : body
}

function localTransform(file: GltfFile, node: Node): Pick<ExtraBone, 'translation' | 'rotation' | 'scale'> {
  const [translation, rotation, scale] = [node.getTranslation(), node.getRotation(), node.getScale()] as const
  const numbers = [...translation, ...rotation, ...scale]
  const isValid = translation.length === 3 && scale.length === 3 && numbers.length === 10
  if (!isValid || !numbers.every((value) => Number.isFinite(value) && isUsable(value))) {
    throw damaged(file, `node ${node.getName()}`, 'Its transform is not a valid one.')
  }
  return { translation, rotation: quat.normalize([0, 0, 0, 1], rotation) as ExtraBone['rotation'], scale }
}
