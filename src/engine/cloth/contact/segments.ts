/** Splits an obstacle into segments that each move nearly as one bone, so that skin can be looked up in any pose. */
import { INFLUENCES, type Wearer } from '../../../shared/model'
import { compactIndices, gather } from '../../core/geometry/cloth'
import { countUpTo } from '../../core/geometry/join'
import { findLimbs, SIDES } from '../../core/geometry/limbs'
import { type Bounds, boundsOf } from '../../core/geometry/mesh'
import { piecesOf } from '../../core/geometry/topology'

export interface Segment {
  bone: number
  vertices: Uint32Array
  /** Those vertices at rest. */
  positions: Float32Array
  bounds: Bounds
}

/** Separate pieces, such as an inner garment and the skin under it, are separate segments. */
export function findSegments({ mesh, rig }: Wearer): Segment[] {
  const limbs = findLimbs(rig)
  const ends = SIDES.flatMap((side) => [limbs[side].hand, limbs[side].foot])
  // Fingers and toes belong to their hand or foot.
  const leaders: number[] = []
  for (const [node, parent] of rig.parents.entries())
    leaders[node] = ends.includes(leaders[parent] ?? -1) ? leaders[parent] : node
  const { ofVertex } = piecesOf(mesh.indices, mesh.positions.length / 3)
  const members = new Map<number, number[]>()
  for (const [vertex, piece] of ofVertex.entries()) {
    if (piece < 0) continue
    const key = piece * leaders.length + leaders[mesh.skin.joints[vertex * INFLUENCES]]
    if (!members.has(key)) members.set(key, [])
    members.get(key)?.push(vertex)
  }
  return [...members].map(([key, vertices]) => {
    const positions = gather(mesh.positions, 3, vertices)
    return { bone: key % leaders.length, vertices: Uint32Array.from(vertices), positions, bounds: boundsOf(positions) }
  })
}

/** The faces of an obstacle that touch the given segments. */
export function cutOut({ mesh, rig }: Wearer, segments: Segment[]): Wearer {
  const isKept = new Uint8Array(mesh.positions.length / 3)
  for (const { vertices } of segments) for (const vertex of vertices) isKept[vertex] = 1
  const faces = countUpTo(mesh.indices.length / 3).filter((face) =>
    mesh.indices.subarray(face * 3, face * 3 + 3).some((vertex) => isKept[vertex]),
  )
  const { indices, kept } = compactIndices(gather(mesh.indices, 3, faces), isKept.length)
  const skin = {
    joints: gather(mesh.skin.joints, INFLUENCES, kept),
    weights: gather(mesh.skin.weights, INFLUENCES, kept),
  }
  const binding = mesh.binding && { ...mesh.binding, positions: gather(mesh.binding.positions, 3, kept) }
  const posedAs = mesh.posedAs?.map(({ part, vertices }) => ({ part, vertices: gather(vertices, 1, kept) }))
  return { rig, mesh: { positions: gather(mesh.positions, 3, kept), indices, skin, binding, posedAs } }
}

/** The segment's vertex that is nearest to a point at rest, as a vertex of the obstacle. */
export function nearestInSegment({ positions, vertices }: Segment, x: number, y: number, z: number): number {
  let nearest = 0
  let least = Infinity
  for (let i = 0; i < vertices.length; i++) {
    const squared = (positions[i * 3] - x) ** 2 + (positions[i * 3 + 1] - y) ** 2 + (positions[i * 3 + 2] - z) ** 2
    if (squared >= least) continue
    least = squared
    nearest = i
  }
  return vertices[nearest]
}
