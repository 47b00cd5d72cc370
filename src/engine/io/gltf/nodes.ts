import { MathUtils, type mat4 as Matrix, type vec3, type vec4 } from '@gltf-transform/core'
import { quat } from 'gl-matrix'
import type { Rig } from '../../../shared/model'
import { type ExtraBone, extendRig } from '../../core/geometry/extend-rig'
import { firstNonFinite } from './accessors'
import { matchBones } from './bone-names'
import { damaged, entry, type GltfFile, givenName } from './file'

/** The key in a node's `extras` that marks a bone which a garment adds to the body's rig. */
export const EXTRA_BONE = 'garment_bone'

/** Some of a file's nodes as a rig, with the way from the file's numbering to the rig's. */
interface FileRig {
  rig: Rig
  /** The rig's index for each node of the file, or -1. */
  ofFileNode: Int32Array
}

export interface NodeTree {
  /** Every node, parents before children. */
  order: number[]
  parents: Int32Array
}

export function nodeName(file: GltfFile, node: number): string {
  return givenName(entry(file, 'nodes', node)) ?? `Node_${node}`
}

export function nodeTree(file: GltfFile): NodeTree {
  const nodes = file.json.nodes ?? []
  const parents = new Int32Array(nodes.length).fill(-1)
  nodes.forEach(({ children = [] }, parent) => {
    for (const child of children) {
      const name = nodeName(file, child)
      if (parents[child] >= 0) throw damaged(file, `node ${name}`, 'It has two parents, or the nodes form a cycle.')
      parents[child] = parent
    }
  })
  const order = descend(
    file,
    [...nodes.keys()].filter((node) => parents[node] < 0),
  )
  if (order.length === nodes.length) return { order, parents }
  const reached = new Set(order)
  const lost = nodes.findIndex((_, node) => !reached.has(node))
  throw damaged(file, `node ${nodeName(file, lost)}`, 'The nodes above it form a cycle.')
}

/** The nodes that the file shows: those of its scene, or all where it has none. */
export function sceneNodes(file: GltfFile, tree: NodeTree): number[] {
  const roots = file.json.scenes?.[file.json.scene ?? 0]?.nodes
  return roots ? descend(file, roots) : tree.order
}

function descend(file: GltfFile, roots: number[]): number[] {
  const reached = new Set<number>()
  const waiting = roots.toReversed()
  for (let node = waiting.pop(); node !== undefined; node = waiting.pop()) {
    if (reached.has(node)) continue
    reached.add(node)
    for (const child of entry(file, 'nodes', node).children?.toReversed() ?? []) waiting.push(child)
  }
  return [...reached]
}

/** The rig of the given joints and every node above them. */
export function rigOf(file: GltfFile, { order, parents }: NodeTree, joints: number[]): FileRig {
  const included = new Uint8Array(parents.length)
  for (const joint of joints) {
    entry(file, 'nodes', joint)
    for (let node = joint; node >= 0 && !included[node]; node = parents[node]) included[node] = 1
  }
  const nodes = order.filter((node) => included[node])
  const ofFileNode = new Int32Array(parents.length).fill(-1)
  const rest = {
    translations: new Float32Array(nodes.length * 3),
    rotations: new Float32Array(nodes.length * 4),
    scales: new Float32Array(nodes.length * 3),
  }
  nodes.forEach((node, index) => {
    ofFileNode[node] = index
    const [translation, rotation, scale] = localTransform(file, node)
    rest.translations.set(translation, index * 3)
    rest.rotations.set(rotation, index * 4)
    rest.scales.set(scale, index * 3)
  })
  const rig = {
    names: nodes.map((node) => nodeName(file, node)),
    parents: Int32Array.from(nodes, (node) => (parents[node] < 0 ? -1 : ofFileNode[parents[node]])),
    joints: [...new Set(joints)].map((joint) => ofFileNode[joint]),
    rest,
  }
  return { rig, ofFileNode }
}

/** The body's rig with the file's marked extra bones, or the same rig if the file has none. */
export function withExtraBones(file: GltfFile, { order, parents }: NodeTree, body: Rig): Rig {
  const bones: ExtraBone[] = []
  const ofFileNode = matchBones(
    Array.from(parents, (_, node) => nodeName(file, node)),
    body,
  )
  // File order is the order that they were written in, which has parents first.
  for (const node of order.toSorted((a, b) => a - b)) {
    const parent = ofFileNode[parents[node]] ?? -1
    if (!entry(file, 'nodes', node).extras?.[EXTRA_BONE] || ofFileNode[node] >= 0 || parent < 0) continue
    const [translation, rotation, scale] = localTransform(file, node)
    ofFileNode[node] = body.names.length + bones.length
    bones.push({ name: nodeName(file, node), parent, translation, rotation, scale })
  }
  return bones.length > 0 ? extendRig(body, bones) : body
}

function localTransform(file: GltfFile, node: number): [vec3, vec4, vec3] {
  const { matrix, ...given } = entry(file, 'nodes', node)
  const translation = [...(given.translation ?? [0, 0, 0])] as vec3
  const rotation = [...(given.rotation ?? [0, 0, 0, 1])] as vec4
  const scale = [...(given.scale ?? [1, 1, 1])] as vec3
  if (matrix) MathUtils.decompose(matrix as Matrix, translation, rotation, scale)
  const numbers = [...translation, ...rotation, ...scale]
  if (numbers.length !== 10 || !numbers.every(Number.isFinite) || firstNonFinite(numbers) >= 0) {
    throw damaged(file, `node ${nodeName(file, node)}`, 'Its transform is not a valid one.')
  }
  quat.normalize(rotation, rotation)
  return [translation, rotation, scale]
}
