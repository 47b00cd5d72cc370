import type { Mesh } from '../../../shared/model'
import { gather } from './cloth'
import { countUpTo } from './join'
import { widenRange } from './mesh'

/** `crossedFaces` counts on this being at most four. */
const LEAF_FACES = 4
/** A cluster is a largest subtree of at most this many faces. */
const CLUSTER_FACES = 96
/** Below this depth faces are split in half by count, which bounds the depth whatever the mesh. */
const SPATIAL_DEPTH = 32
export const MAX_DEPTH = 64
/** About this many centres are enough to place a split. */
const SAMPLED_CENTRES = 48

/** How a bounding volume hierarchy groups faces. It holds no positions, so every pose of a mesh shares one. */
export interface BvhTree {
  /** Face numbers, leaf by leaf. */
  faces: Uint32Array
  /**
   * Two numbers for each node. A leaf has its first entry in `faces` and a count; any other node has its first child
   * and 0.
   */
  nodes: Int32Array
  parents: Int32Array
  /** The three vertices of each entry of `faces`. */
  leafCorners: Uint32Array
  /** The nodes down to the clusters' roots, parents first. */
  crown: Int32Array
  /**
   * Two numbers for each node. A cluster's root has where its vertices start and end in `clusterVertices`; others have
   * zeros.
   */
  runs: Int32Array
  clusterVertices: Uint32Array
}

/**
 * Builds the tree by splitting at the middle of the longest side of the faces' centres. Children come after their
 * parent, side by side.
 */
export function buildTree(mesh: Mesh): BvhTree {
  const centres = faceCentres(mesh)
  const count = centres.length / 3
  const faces = countUpTo(count)
  const nodes = new Int32Array(count * 4)
  const parents = new Int32Array(count * 2)
  const crown: number[] = []
  const clusters: Cluster[] = []
  let used = count > 0 ? 1 : 0
  const split = (node: number, start: number, end: number, depth: number, isInCrown: boolean): void => {
    const isSmall = end - start <= CLUSTER_FACES
    if (isInCrown) crown.push(node)
    if (isInCrown && isSmall) clusters.push({ node, start, end })
    if (end - start <= LEAF_FACES) {
      nodes[node * 2] = start
      nodes[node * 2 + 1] = end - start
      return
    }
    let middle = depth < SPATIAL_DEPTH ? partition(faces, centres, start, end) : start
    if (middle === start || middle === end) middle = (start + end) >>> 1
    const child = used
    used += 2
    nodes[node * 2] = child
    parents[child] = node
    parents[child + 1] = node
    split(child, start, middle, depth + 1, !isSmall)
    split(child + 1, middle, end, depth + 1, !isSmall)
  }
  if (count > 0) split(0, 0, count, 0, true)
  const leafCorners = gather(mesh.indices, 3, faces)
  return {
    faces,
    nodes: nodes.slice(0, used * 2),
    parents: parents.slice(0, used),
    leafCorners,
    crown: Int32Array.from(crown),
    ...listClusterVertices(clusters, leafCorners, used, mesh.positions.length / 3),
  }
}

/** A subtree's root, and its entries of `faces`. */
interface Cluster {
  node: number
  start: number
  end: number
}

function listClusterVertices(
  clusters: Cluster[],
  leafCorners: Uint32Array,
  nodeCount: number,
  vertexCount: number,
): Pick<BvhTree, 'runs' | 'clusterVertices'> {
  const runs = new Int32Array(nodeCount * 2)
  const listed = new Uint32Array(leafCorners.length)
  const listedFor = new Int32Array(vertexCount).fill(-1)
  let used = 0
  for (let cluster = 0; cluster < clusters.length; cluster++) {
    const { node, start, end } = clusters[cluster]
    runs[node * 2] = used
    for (let corner = start * 3; corner < end * 3; corner++) {
      const vertex = leafCorners[corner]
      if (listedFor[vertex] !== node) listed[used++] = vertex
      listedFor[vertex] = node
    }
    runs[node * 2 + 1] = used
  }
  return { runs, clusterVertices: listed.slice(0, used) }
}

/** Returns the sum of each face's corners, which is its centre times three. */
function faceCentres({ positions, indices }: Mesh): Float32Array {
  const centres = new Float32Array(indices.length)
  for (let corner = 0; corner < indices.length; corner += 3) {
    for (let axis = 0; axis < 3; axis++) {
      centres[corner + axis] =
        positions[indices[corner] * 3 + axis] +
        positions[indices[corner + 1] * 3 + axis] +
        positions[indices[corner + 2] * 3 + axis]
    }
  }
  return centres
}

const range = new Float64Array(6)

/** Moves the faces on the low side of the middle to the front, each with its centre. Returns where they end. */
function partition(faces: Uint32Array, centres: Float32Array, start: number, end: number): number {
  for (let axis = 0; axis < 3; axis++) range[axis] = range[axis + 3] = centres[end * 3 - 3 + axis]
  widenRange(range, centres, start * 3, end * 3, (((end - start) / SAMPLED_CENTRES) | 1) * 3)
  let longest = 0
  for (let axis = 1; axis < 3; axis++)
    if (range[axis + 3] - range[axis] > range[longest + 3] - range[longest]) longest = axis
  return splitAt(faces, centres, start, end, longest, (range[longest] + range[longest + 3]) / 2)
}

function splitAt(
  faces: Uint32Array,
  centres: Float32Array,
  start: number,
  end: number,
  along: number,
  plane: number,
): number {
  let middle = start
  for (let last = end - 1; ; ) {
    while (middle <= last && centres[middle * 3 + along] < plane) middle++
    while (middle <= last && !(centres[last * 3 + along] < plane)) last--
    if (middle > last) return middle
    const face = faces[middle]
    faces[middle] = faces[last]
    faces[last] = face
    for (let axis = 0; axis < 3; axis++) {
      const centre = centres[middle * 3 + axis]
      centres[middle * 3 + axis] = centres[last * 3 + axis]
      centres[last * 3 + axis] = centre
    }
  }
}
