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
  /** For each entry of `segments`, the segment's nearest vertex at rest, which that side turns with. */
  sideVertices: Uint32Array
}

/** Cloth farther than this from the skin, in metres, is loose. */
const LOOSE = 0.03
/** A segment can reach the cloth from this many metres, and from this many times the cloth's clearance farther. */
const REACH = 0.08
const REACH_A_CLEARANCE = 6
/** A segment that lies farther towards the cloth's outer side than this cosine is not inside the cloth. */
const OUTSIDE_COSINE = 0.3
/** Cloth is beside a segment, and not beyond its end, where it lies within this cosine of the skin's normal. */
const OVER_COSINE = 0.6
/** The nearest vertex of skin may be this many metres farther than the nearest skin. */
const SKIN_EDGE = 0.015
/** Segments farther than this many metres from all of the cloth are never posed. */
const NEAR = 0.12
const SMOOTHING_PASSES = 4

const directionTo = (from: Vec3, to: Vec3): Vec3 =>
  vec3.normalize([0, 0, 0], vec3.subtract([0, 0, 0], to, from)) as Vec3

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
  const sideVertices: number[] = []
  const skinNormals = vertexNormals(obstacle.mesh)
  for (let vertex = 0; vertex < count; vertex++) {
    const [point, out, clearance] = [
      pointAt(mesh.positions, vertex),
      pointAt(outward, vertex),
      matches.distances[vertex],
    ]
    const reach = REACH + REACH_A_CLEARANCE * clearance
    // Lines to the skin start under the cloth, clear of its own pleats and layers.
    const under = vec3.scaleAndAdd([0, 0, 0], point, out, -0.7 * clearance) as Vec3
    let least = LOOSE
    for (const [index, segment] of segments.entries()) {
      const { min, max } = segment.bounds
      if (point.some((value, axis) => value < min[axis] - reach || value > max[axis] + reach)) continue
      const nearest = nearestInSegment(segment, ...point)
      const [skin, normal] = [pointAt(obstacle.mesh.positions, nearest), pointAt(skinNormals, nearest)]
      const [distance, way] = [vec3.distance(skin, point), directionTo(skin, point)]
      if (distance > reach || -vec3.dot(way, out) >= OUTSIDE_COSINE) continue
      const isOver = (): boolean =>
        vec3.dot(way, normal) >= OVER_COSINE &&
        !bvh.blocks(...under, ...directionTo(under, skin), vec3.distance(under, skin))
      if (distance > clearance + SKIN_EDGE && !isOver()) continue
      inside.push(index)
      sideVertices.push(nearest)
      isOnLegs[vertex] |= isLeg[segment.bone]
      // The way from a vertex of skin to cloth that is very near says little, so there its normal counts for more.
      sides.push(...vec3.normalize(way, vec3.scaleAndAdd(way, normal, way, Math.min(2, distance / 0.02))))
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
    sideVertices: Uint32Array.from(sideVertices),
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
