/**
 * The simplifier leaves each vertex on the dense cloth, so flat faces cut the corner of every curve and the garment
 * shrinks. This moves the vertices until the faces lie as near to the dense cloth as they can, in the least-squares
 * sense of Hoppe et al., "Mesh Optimization" (1993).
 */
import { vec3 } from 'gl-matrix'
import type { Mesh } from '../../../shared/model'
import { sampleByArea, sumOf } from '../../core/geometry/area-sample'
import { faceAreas } from '../../core/geometry/mesh'
import { smoothNormals } from '../../core/geometry/normals'
import { type Adjacency, adjacencyOf, distanceBetween, edgesOf } from '../../core/geometry/topology'
import { SurfaceSamples } from './surface-samples'

const SAMPLES_PER_FACE = 12
const MOST_SAMPLES = 80_000
/** An open edge is always an outline, so it counts as much as a strip of cloth this many metres wide. */
const RIM_WIDTH = 0.02
/** Each round finds the samples' nearest points again, and then takes a few steps towards them. */
const ROUNDS = 7
const STEPS = 4
/** A move along the cloth costs this share of a move off it, which keeps the faces even and the texture in place. */
const SLIDE_COST = 0.008
const OVERSHOOT = 1.6
/**
 * Each vertex gives back this share of its move along its normal. A silhouette runs along edges, which stand out from
 * the fitted faces, so the full move would make the garment look larger.
 */
const GIVE_BACK = 0.35

/** Moves the vertices of `reduced` in place, by at most `reach`. `vertices` has the number in `dense` of each. */
export function fitSurface(
  reduced: Mesh,
  dense: Mesh,
  vertices: Uint32Array,
  reach: number,
  isLocked?: Uint8Array,
): void {
  const adjacency = adjacencyOf(dense)
  const nearest = nearestKept(adjacency, vertices)
  const areas = faceAreas(dense)
  const count = Math.min(MOST_SAMPLES, (reduced.indices.length / 3) * SAMPLES_PER_FACE)
  const rim = asFaces(edgesOf(adjacency, true))
  const rimAreas = new Float32Array(rim.length / 3).map(
    (_, edge) => RIM_WIDTH * distanceBetween(dense.positions, rim[edge * 3], rim[edge * 3 + 1]),
  )
  const rimCount = Math.min(count, (count * sumOf(rimAreas, 0, rimAreas.length)) / sumOf(areas, 0, areas.length))
  const sampled = (from: Uint32Array, weights: Float32Array, wanted: number, onto: Uint32Array): SurfaceSamples => {
    const { points, faces } = sampleByArea({ positions: dense.positions, indices: from }, weights, Math.ceil(wanted))
    const starts = Int32Array.from(faces, (face) => nearest[from[face * 3]])
    return new SurfaceSamples({ positions: reduced.positions, indices: onto }, points, starts)
  }
  const sets = [
    sampled(dense.indices, areas, count, reduced.indices),
    sampled(rim, rimAreas, rimCount, asFaces(edgesOf(adjacencyOf(reduced), true))),
  ]
  const origins = reduced.positions.slice()
  const stiffness = new Float64Array(vertices.length * 6)
  const pulls = new Float64Array(origins.length)
  for (let round = 0; round < ROUNDS; round++) {
    stiffness.fill(0)
    for (const samples of sets) samples.project(stiffness)
    for (let step = 0; step < STEPS; step++) {
      pulls.fill(0)
      for (const samples of sets) samples.addPulls(pulls)
      moveVertices(reduced.positions, origins, stiffness, pulls, isLocked)
    }
  }
  const { normals } = smoothNormals(reduced)
  for (let at = 0; at < origins.length; at += 3) {
    let rise = 0
    for (let i = at; i < at + 3; i++) rise += (reduced.positions[i] - origins[i]) * normals[i]
    for (let i = at; i < at + 3; i++) reduced.positions[i] -= normals[i] * rise * GIVE_BACK
    const [from, to] = [origins, reduced.positions].map((points) => points.subarray(at, at + 3))
    vec3.lerp(to, from, to, Math.min(1, reach / vec3.distance(from, to)) || 0)
  }
}

/** Edges as faces with no area, so that the same queries serve both. */
function asFaces(edges: Uint32Array): Uint32Array {
  return new Uint32Array(edges.length * 1.5).map((_, at) => edges[Math.floor(at / 3) * 2 + Math.min(1, at % 3)])
}

/** For each dense vertex, the kept one that is fewest edges away, or -1. Going by edges keeps close layers apart. */
function nearestKept({ starts, neighbours }: Adjacency, vertices: Uint32Array): Int32Array {
  const nearest = new Int32Array(starts.length - 1).fill(-1)
  const queue = new Uint32Array(nearest.length)
  queue.set(vertices)
  for (let kept = 0; kept < vertices.length; kept++) nearest[vertices[kept]] = kept
  for (let next = 0, end = vertices.length; next < end; next++) {
    for (let link = starts[queue[next]]; link < starts[queue[next] + 1]; link++) {
      if (nearest[neighbours[link]] >= 0) continue
      nearest[neighbours[link]] = nearest[queue[next]]
      queue[end++] = neighbours[link]
    }
  }
  return nearest
}

/** One block Jacobi step. `stiffness` has the xx, xy, xz, yy, yz and zz of each vertex's symmetric matrix. */
function moveVertices(
  positions: Float32Array,
  origins: Float32Array,
  stiffness: Float64Array,
  pulls: Float64Array,
  isLocked?: Uint8Array,
): void {
  for (let vertex = 0, at = 0, k = 0; at < positions.length; vertex++, at += 3, k += 6) {
    if (isLocked?.[vertex]) continue
    const hold = SLIDE_COST * (1 + stiffness[k] + stiffness[k + 3] + stiffness[k + 5])
    const [xx, xy, xz] = [stiffness[k] + hold, stiffness[k + 1], stiffness[k + 2]]
    const [yy, yz, zz] = [stiffness[k + 3] + hold, stiffness[k + 4], stiffness[k + 5] + hold]
    const x = pulls[at] + hold * (origins[at] - positions[at])
    const y = pulls[at + 1] + hold * (origins[at + 1] - positions[at + 1])
    const z = pulls[at + 2] + hold * (origins[at + 2] - positions[at + 2])
    const [a, b, c] = [yy * zz - yz * yz, xz * yz - xy * zz, xy * yz - xz * yy]
    const [d, e, f] = [xx * zz - xz * xz, xy * xz - xx * yz, xx * yy - xy * xy]
    const scale = OVERSHOOT / (xx * a + xy * b + xz * c)
    positions[at] += (a * x + b * y + c * z) * scale
    positions[at + 1] += (b * x + d * y + e * z) * scale
    positions[at + 2] += (c * x + e * y + f * z) * scale
  }
}
