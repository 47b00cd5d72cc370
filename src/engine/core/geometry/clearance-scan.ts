import type { Mesh } from '../../../shared/model'
import { FACE_SAMPLES } from './face-samples'
import { faceNormal } from './mesh'
import type { Solid } from './solid'
import { distanceBetween } from './topology'

/** A point of cloth near the skin or under it. The scan reuses one object, and the solid's `hit` is its nearest skin. */
export class NearPoint {
  /** The corners of the point's face. All three are the same for a vertex. */
  a = 0
  b = 0
  c = 0
  u = 0.5
  v = 0.5
  x = 0.5
  y = 0.5
  z = 0.5
  /** Metres from the skin, negative inside. */
  clearance = 0.5
  /** The unit direction away from the body. */
  readonly away = new Float64Array(3)
}

/**
 * Is called for each point that is too near. It returns false for a point of no interest, and a face of such points is
 * skipped until it has moved.
 */
type Visit = (point: NearPoint) => boolean

export interface ScanOptions {
  /** Passes over skin that lies within another part of the body. */
  outsideOnly: boolean
  /** The sharpest curve of the skin, in metres, which bounds how far it can rise into a face whose corners are clear. */
  sharpestRadius: number
}

/** Queries look this much farther than they must, so that their answer outlasts small moves. */
const LOOK_AHEAD = 0.005
const VERTEX_LOOK_AHEAD = 0.02
/** A sample that the caller passes over is not looked at again until the cloth has moved this far. */
const IGNORED_FOR = 0.0015
/** The gate's samples of a face, then its edges' midpoints. Longer faces get more of them. */
const SAMPLES = Float64Array.of(...FACE_SAMPLES, 0.5, 0, 0, 0.5, 0.5, 0.5)
const FOUR_SAMPLES_FROM = 0.016
const SEVEN_SAMPLES_FROM = 0.04

/**
 * Finds the vertices and points of faces that are too near one pose of the body, again and again as the cloth moves.
 * It remembers a lower bound on each one's clearance, and asks again only when moves may have used that up.
 */
export class ClearanceScan {
  private readonly positions: Float32Array
  private readonly indices: Uint32Array
  private readonly point = new NearPoint()
  private readonly seenAt: Float32Array
  private readonly moves: Float32Array
  private readonly vertexBounds: Float32Array
  private readonly faceBounds: Float32Array

  constructor(
    cloth: Mesh,
    readonly solid: Solid,
    private readonly options: ScanOptions,
  ) {
    this.positions = cloth.positions
    this.indices = cloth.indices
    this.seenAt = cloth.positions.slice()
    this.moves = new Float32Array(cloth.positions.length / 3)
    this.vertexBounds = new Float32Array(this.moves.length).fill(-Infinity)
    this.faceBounds = new Float32Array(cloth.indices.length / 3).fill(-Infinity)
  }

  /** Visits every vertex and face sample nearer than `within`, which is in metres for each vertex. */
  scan(within: Float32Array, visit: Visit): void {
    this.spendMoves()
    this.scanVertices(within, visit)
    this.scanFaces(within, visit)
  }

  /** Scans only every `stride`-th vertex, as a quick estimate. */
  glance(within: Float32Array, stride: number, visit: Visit): void {
    const { positions } = this
    for (let vertex = 0; vertex < within.length; vertex += stride) {
      if (within[vertex] === -Infinity) continue
      if (this.probe(positions, vertex, vertex, vertex, 0, 0, within[vertex]) < within[vertex]) visit(this.located())
    }
  }

  private spendMoves(): void {
    const { positions, seenAt, moves, vertexBounds } = this
    for (let vertex = 0; vertex < moves.length; vertex++) {
      const dx = positions[vertex * 3] - seenAt[vertex * 3]
      const dy = positions[vertex * 3 + 1] - seenAt[vertex * 3 + 1]
      const dz = positions[vertex * 3 + 2] - seenAt[vertex * 3 + 2]
      moves[vertex] = Math.sqrt(dx * dx + dy * dy + dz * dz)
      vertexBounds[vertex] -= moves[vertex]
    }
    seenAt.set(positions)
  }

  private scanVertices(within: Float32Array, visit: Visit): void {
    const { positions, vertexBounds } = this
    let asked = -1
    for (let vertex = 0; vertex < within.length; vertex++) {
      if (vertexBounds[vertex] >= within[vertex]) continue
      // In a dense mesh, the clearance of the last vertex that was queried often proves that this one is clear too.
      vertexBounds[vertex] = asked < 0 ? -Infinity : vertexBounds[asked] - distanceBetween(positions, asked, vertex)
      if (vertexBounds[vertex] >= within[vertex] + LOOK_AHEAD / 2) continue
      asked = vertex
      const clearance = this.probe(positions, vertex, vertex, vertex, 0, 0, within[vertex] + VERTEX_LOOK_AHEAD)
      vertexBounds[vertex] = clearance
      if (clearance < within[vertex]) visit(this.located())
    }
  }

  private scanFaces(within: Float32Array, visit: Visit): void {
    const { positions, indices, vertexBounds, faceBounds, moves } = this
    for (let face = 0; face < faceBounds.length; face++) {
      const a = indices[face * 3]
      const b = indices[face * 3 + 1]
      const c = indices[face * 3 + 2]
      const limit = Math.min(within[a], within[b], within[c])
      faceBounds[face] -= Math.max(moves[a], moves[b], moves[c])
      if (faceBounds[face] >= limit) continue
      const size = Math.max(
        distanceBetween(positions, a, b),
        distanceBetween(positions, b, c),
        distanceBetween(positions, c, a),
      )
      const corners = Math.min(vertexBounds[a], vertexBounds[b], vertexBounds[c])
      const rise = (size * size) / (8 * this.options.sharpestRadius)
      // A face this small is as clear as its corners are.
      if (rise < LOOK_AHEAD / 10) faceBounds[face] = corners
      else if (corners - rise >= limit) faceBounds[face] = corners - rise
      else faceBounds[face] = this.scanFace(a, b, c, size, limit, Math.min(rise / 4, size / 2), corners, visit)
    }
  }

  private scanFace(
    a: number,
    b: number,
    c: number,
    size: number,
    limit: number,
    rise: number,
    corners: number,
    visit: Visit,
  ): number {
    const count = size < FOUR_SAMPLES_FROM ? 1 : size < SEVEN_SAMPLES_FROM ? 4 : 7
    const reach = limit + LOOK_AHEAD
    let least = Infinity
    for (let sample = 0; sample < count; sample++) {
      const clearance = this.probe(this.positions, a, b, c, SAMPLES[sample * 2], SAMPLES[sample * 2 + 1], reach)
      const isIgnored = clearance < limit && !visit(this.located())
      least = Math.min(least, isIgnored ? limit + IGNORED_FOR : clearance)
      if (sample === 0 && Math.min(clearance, corners) - rise >= limit) return Math.min(least, corners) - rise
    }
    return least
  }

  private probe(positions: Float32Array, a: number, b: number, c: number, u: number, v: number, reach: number): number {
    const { point, solid } = this
    point.a = a
    point.b = b
    point.c = c
    point.u = u
    point.v = v
    const x = positions[a * 3] * (1 - u - v) + positions[b * 3] * u + positions[c * 3] * v
    const y = positions[a * 3 + 1] * (1 - u - v) + positions[b * 3 + 1] * u + positions[c * 3 + 1] * v
    const z = positions[a * 3 + 2] * (1 - u - v) + positions[b * 3 + 2] * u + positions[c * 3 + 2] * v
    point.x = x
    point.y = y
    point.z = z
    point.clearance = this.options.outsideOnly
      ? solid.distanceToOutside(x, y, z, reach)
      : solid.signedDistance(x, y, z, reach)
    return point.clearance
  }

  private located(): NearPoint {
    const { point } = this
    awayFromSkin(this.solid, point.x, point.y, point.z, point.clearance, point.away)
    return point
  }
}

/** Writes the unit direction out of the body at a point, given the signed distance that the solid just measured. */
export function awayFromSkin(solid: Solid, x: number, y: number, z: number, signed: number, away: Float64Array): void {
  const { hit } = solid
  if (hit.distance < 1e-6) {
    away.set(faceNormal(solid.mesh, hit.face))
    return
  }
  away[0] = (x - hit.x) / signed
  away[1] = (y - hit.y) / signed
  away[2] = (z - hit.z) / signed
}
