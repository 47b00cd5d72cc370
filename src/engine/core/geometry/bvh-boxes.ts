import type { Mesh } from '../../../shared/model'
import { greater, lesser } from './branchless'
import type { BvhTree } from './bvh-tree'

/**
 * The boxes of a tree's nodes in one pose of its mesh. Most queries stay near a few clusters, so the boxes within a
 * cluster are fitted only when a query enters it.
 */
export class BvhBoxes {
  /** Six numbers for each node: its box's low corner, then its high one. */
  readonly corners: Float32Array
  /** For each node, whether its children's boxes are out of date. `open` brings them up to date. */
  readonly isClosed: Uint8Array
  // Hot loops read arrays from fields of their own class: a change to the shape of another object would deoptimise them.
  private readonly positions: Float32Array
  private readonly tree: BvhTree
  private readonly nodes: Int32Array
  private readonly leafCorners: Uint32Array

  constructor({ positions }: Mesh, tree: BvhTree) {
    this.positions = positions
    this.tree = tree
    this.nodes = tree.nodes
    this.leafCorners = tree.leafCorners
    this.corners = new Float32Array(tree.parents.length * 6)
    this.isClosed = new Uint8Array(tree.parents.length)
    this.refit()
  }

  refit(): void {
    const { nodes, crown, runs, clusterVertices } = this.tree
    for (let i = crown.length - 1; i >= 0; i--) {
      const node = crown[i]
      const isCluster = runs[node * 2 + 1] > 0
      if (isCluster) this.fitVertices(node, clusterVertices, runs[node * 2], runs[node * 2 + 1])
      else this.fitChildren(node)
      this.isClosed[node] = +(isCluster && nodes[node * 2 + 1] === 0)
    }
  }

  /** Fits the boxes of everything under a node. */
  open(node: number): void {
    const { nodes, leafCorners } = this
    this.isClosed[node] = 0
    for (let child = nodes[node * 2], last = child + 2; child < last; child++) {
      const first = nodes[child * 2]
      const count = nodes[child * 2 + 1]
      if (count > 0) this.fitVertices(child, leafCorners, first * 3, (first + count) * 3)
      else {
        this.open(child)
        this.fitChildren(child)
      }
    }
  }

  private fitChildren(node: number): void {
    const { corners } = this
    for (let axis = 0; axis < 3; axis++) {
      const left = this.nodes[node * 2] * 6 + axis
      corners[node * 6 + axis] = lesser(corners[left], corners[left + 6])
      corners[node * 6 + axis + 3] = greater(corners[left + 3], corners[left + 9])
    }
  }

  private fitVertices(node: number, vertices: Uint32Array, start: number, end: number): void {
    const { corners, positions } = this
    const seed = vertices[start] * 3
    let lowX = positions[seed]
    let lowY = positions[seed + 1]
    let lowZ = positions[seed + 2]
    let highX = lowX
    let highY = lowY
    let highZ = lowZ
    for (let i = start + 1; i < end; i++) {
      const vertex = vertices[i] * 3
      const x = positions[vertex]
      const y = positions[vertex + 1]
      const z = positions[vertex + 2]
      lowX = lesser(lowX, x)
      lowY = lesser(lowY, y)
      lowZ = lesser(lowZ, z)
      highX = greater(highX, x)
      highY = greater(highY, y)
      highZ = greater(highZ, z)
    }
    corners[node * 6] = lowX
    corners[node * 6 + 1] = lowY
    corners[node * 6 + 2] = lowZ
    corners[node * 6 + 3] = highX
    corners[node * 6 + 4] = highY
    corners[node * 6 + 5] = highZ
  }
}
