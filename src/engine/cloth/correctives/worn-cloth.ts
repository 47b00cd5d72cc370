/** How cloth is worn at rest: which way it faces, how loose it is, and which segments of the body are inside it. */
import { vec3 } from 'gl-matrix'
import type { Part, SkinnedMesh, Vec3, Wearer } from '../../../shared/model'
import { Bvh } from '../../core/geometry/bvh'
import { findLimbs, subtreeMask } from '../../core/geometry/limbs'
import { pointAt, vertexNormals } from '../../core/geometry/mesh'
import { piecesOf } from '../../core/geometry/topology'
import { SurfacePoint } from '../../core/geometry/triangle'
import { type ClothGraph, clothGraph } from '../skin/cloth-graph'
import { matchToSkin } from '../skin/skin-match'
import { cutOut, findSegments, nearestInSegment, type Segment } from './segments'

export type SkinnedCloth = SkinnedMesh & Pick<Part, 'swing'>

export interface WornCloth {
  mesh: SkinnedCloth
  graph: ClothGraph
  /** For each vertex, the unit direction from the cloth's inner side to its outer side, with pleats smoothed away. */
  outward: Float32Array
  /** Metres from the skin. */
  clearances: Float32Array
  /** Marks the vertices that have a leg inside them. */
  isOnLegs: Uint8Array
  /** The obstacle's vertex that each vertex lies on, or -1 for loose cloth. */
  anchors: Int32Array
  /** As much of the obstacle as is near the cloth, and its segments. */
  skin: Wearer
  skinSegments: Segment[]
  /** The segments that vertex `v` must stay outside are `segments[starts[v]]` up to `segments[starts[v + 1]]`. */
  starts: Uint32Array
  segments: Uint16Array
  /** For each entry of `segments`, the side of the segment that the vertex is on, as a unit direction at rest. */
  sides: Float32Array
}

/** Cloth farther than this from the skin, in metres, is loose. */
const LOOSE = 0.03
/** A segment can reach the cloth from this many metres, and from this many times the cloth's clearance farther. */
const REACH = 0.08
const REACH_A_CLEARANCE = 6
/** A segment that lies farther towards the cloth's outer side than this cosine is not inside the cloth. */
const OUTSIDE_COSINE = 0.3
const BESIDE_COSINE = 0.6
const NEAR = 0.12
const SMOOTHING_PASSES = 4

export function wearCloth(mesh: SkinnedCloth, whole: Wearer): WornCloth {
  const matches = matchToSkin(mesh, whole)
  const graph = clothGraph(mesh, matches)
  const outward = outwardDirections(mesh, matches.away, graph)
  const bvh = new Bvh(mesh)
  const hit = new SurfacePoint()
  const isNear = ({ positions, vertices }: Segment): boolean =>
    vertices.some((_, index) => index % 4 === 0 && bvh.closest(...pointAt(positions, index), NEAR, hit))
  const obstacle = cutOut(whole, findSegments(whole).filter(isNear))
  const segments = findSegments(obstacle)
  const count = mesh.positions.length / 3
  const { l, r } = findLimbs(whole.rig)
  const isLeg = subtreeMask(whole.rig, [l.thigh, r.thigh])
  const isOnLegs = new Uint8Array(count)
  const anchors = new Int32Array(count).fill(-1)
  const starts = new Uint32Array(count + 1)
  const inside: number[] = []
  const sides: number[] = []
  const skinNormals = vertexNormals(obstacle.mesh)
  const way: Vec3 = [0, 0, 0]
  for (let vertex = 0; vertex < count; vertex++) {
    const point = pointAt(mesh.positions, vertex)
    const reach = REACH + REACH_A_CLEARANCE * matches.distances[vertex]
    let least = LOOSE
    for (const [index, segment] of segments.entries()) {
      const { min, max } = segment.bounds
      if (point.some((value, axis) => value < min[axis] - reach || value > max[axis] + reach)) continue
      const nearest = nearestInSegment(segment, ...point)
      const distance = vec3.length(vec3.subtract(way, pointAt(obstacle.mesh.positions, nearest), point))
      if (distance > reach) continue
      vec3.normalize(way, way)
      const isUnder = vec3.dot(way, pointAt(outward, vertex)) < OUTSIDE_COSINE
      // The line starts under the cloth, clear of its own pleats and layers.
      const from = vec3.scaleAndAdd(
        [0, 0, 0],
        point,
        pointAt(outward, vertex),
        -0.7 * matches.distances[vertex],
      ) as Vec3
      const length = vec3.length(vec3.subtract(way, pointAt(obstacle.mesh.positions, nearest), from))
      vec3.normalize(way, way)
      if (!isUnder || (distance > matches.distances[vertex] + 0.015 && bvh.blocks(...from, ...way, length))) continue
      const normal = pointAt(skinNormals, nearest)
      vec3.normalize(way, vec3.subtract(way, point, pointAt(obstacle.mesh.positions, nearest)))
      if (distance > matches.distances[vertex] + 0.015 && vec3.dot(way, normal) < BESIDE_COSINE) continue
      inside.push(index)
      isOnLegs[vertex] |= isLeg[segment.bone]
      vec3.normalize(way, vec3.scaleAndAdd(way, normal, way, Math.min(2, distance / 0.02)))
      sides.push(...way)
      if (distance >= least) continue
      least = distance
      anchors[vertex] = nearest
    }
    starts[vertex + 1] = inside.length
  }
  return {
    mesh,
    graph,
    outward,
    clearances: matches.distances,
    isOnLegs,
    anchors,
    skin: obstacle,
    skinSegments: segments,
    starts,
    segments: Uint16Array.from(inside),
    sides: Float32Array.from(sides),
  }
}

/** A thin piece goes by its normals, whichever way it is wound. Thick cloth faces both ways, and goes by the skin. */
function outwardDirections(mesh: SkinnedMesh, away: Float32Array, { starts, neighbours }: ClothGraph): Float32Array {
  const normals = vertexNormals(mesh)
  const { count, ofVertex } = piecesOf(mesh.indices, away.length / 3)
  const [signed, unsigned] = [new Float64Array(count), new Float64Array(count)]
  for (const [vertex, piece] of ofVertex.entries()) {
    const cosine = vec3.dot(pointAt(normals, vertex), pointAt(away, vertex))
    signed[piece] += cosine
    unsigned[piece] += Math.abs(cosine)
  }
  const leans = signed.map((sum, piece) => 3 * (sum / unsigned[piece]) ** 3 || 0)
  let outward = away.map((value, i) => value + leans[ofVertex[(i / 3) | 0]] * normals[i])
  for (let pass = 0; pass < SMOOTHING_PASSES; pass++) {
    const before = outward
    outward = before.slice()
    for (let vertex = 0; vertex < ofVertex.length; vertex++) {
      for (let link = starts[vertex]; link < starts[vertex + 1]; link++)
        for (let axis = 0; axis < 3; axis++) outward[vertex * 3 + axis] += before[neighbours[link] * 3 + axis]
      const direction = outward.subarray(vertex * 3, vertex * 3 + 3)
      vec3.normalize(direction, direction)
    }
  }
  return outward
}
