/** Closest-point matching, after Abdrashitov et al. 2023, "Robust Skin Weights Transfer via Weight Inpainting". */
import { INFLUENCES, type Mesh, type Skin, type Wearer } from '../../../shared/model'
import { awayFromSkin } from '../../core/geometry/clearance-scan'
import { pointAt, vertexNormals } from '../../core/geometry/mesh'
import { solidOf } from '../../core/geometry/solid'
import { piecesOf } from '../../core/geometry/topology'
import { WeightField } from './weight-field'

/** A match is sure when the skin is this near, in metres, and the cloth lies this nearly parallel to it. */
const SURE_DISTANCE = 0.08
const SURE_COSINE = Math.cos((65 * Math.PI) / 180)
/**
 * On thick cloth a match is not sure when another limb lies this close on the cloth's other side, since the cloth may
 * belong to either.
 */
const RIVAL_DISTANCE = 0.05
const RIVAL_OVERLAP = 0.5
/** A piece is thin when its normals lean at least this much one way, out of 1. */
const THIN_LEAN = 0.6

export interface Matches {
  /** The weights of the skin nearest to each vertex. */
  weights: WeightField
  distances: Float32Array
  /** The unit direction away from that skin. */
  away: Float32Array
  /** Whether the cloth lies over that skin: near to parallel, and with its inner side towards it. */
  isFacing: Uint8Array
  isSure: Uint8Array
}

export function matchToSkin(cloth: Mesh, body: Wearer): Matches {
  const { positions } = cloth
  const count = positions.length / 3
  const solid = solidOf(body.mesh)
  const normals = vertexNormals(cloth)
  const matches: Matches = {
    weights: WeightField.overRig(body.rig.names.length, count),
    distances: new Float32Array(count),
    away: new Float32Array(count * 3),
    isFacing: new Uint8Array(count),
    isSure: new Uint8Array(count),
  }
  const cosines = new Float32Array(count)
  const away = new Float64Array(3)
  for (let vertex = 0; vertex < count; vertex++) {
    const x = positions[vertex * 3]
    const y = positions[vertex * 3 + 1]
    const z = positions[vertex * 3 + 2]
    const signed = solid.distanceToOutside(x, y, z)
    awayFromSkin(solid, x, y, z, signed, away)
    matches.weights.addFrom(vertex, body.mesh.skin, body.mesh.indices, solid.hit)
    matches.distances[vertex] = Math.abs(signed)
    for (let axis = 0; axis < 3; axis++) matches.away[vertex * 3 + axis] = away[axis]
    cosines[vertex] =
      normals[vertex * 3] * away[0] + normals[vertex * 3 + 1] * away[1] + normals[vertex * 3 + 2] * away[2]
  }
  const sides = innerSides(cloth, cosines)
  for (let vertex = 0; vertex < count; vertex++) {
    const isThin = sides[vertex] !== 0
    matches.isFacing[vertex] = +((isThin ? sides[vertex] * cosines[vertex] : Math.abs(cosines[vertex])) > SURE_COSINE)
    if (!matches.isFacing[vertex] || matches.distances[vertex] > SURE_DISTANCE) continue
    const hasRival =
      !isThin &&
      solid.bvh.raycast(...pointAt(positions, vertex), ...pointAt(matches.away, vertex), RIVAL_DISTANCE) < Infinity &&
      overlap(matches.weights.row(vertex), body.mesh.skin, body.mesh.indices[solid.bvh.rayFace * 3]) < RIVAL_OVERLAP
    matches.isSure[vertex] = +!hasRival
  }
  return matches
}

/**
 * Returns, for each vertex, 1 or -1 as its piece is wound away from the skin or towards it, or 0 for thick cloth, which
 * faces both ways. A thin piece ignores skin on its outer side, so a wide trouser leg takes no weights from the other
 * leg, nor a top from the arm beside it.
 */
function innerSides(cloth: Mesh, cosines: Float32Array): Int8Array {
  const { count, ofVertex } = piecesOf(cloth.indices, cosines.length)
  const signed = new Float64Array(count)
  const unsigned = new Float64Array(count)
  for (let vertex = 0; vertex < cosines.length; vertex++) {
    signed[ofVertex[vertex]] += cosines[vertex]
    unsigned[ofVertex[vertex]] += Math.abs(cosines[vertex])
  }
  const sides = signed.map((lean, piece) => (Math.abs(lean) > THIN_LEAN * unsigned[piece] ? Math.sign(lean) : 0))
  return Int8Array.from(ofVertex, (piece) => sides[piece])
}

/** How much weight a row shares with a vertex of the body, from 0 to 1. */
function overlap(row: Float32Array, { joints, weights }: Skin, vertex: number): number {
  let shared = 0
  for (let slot = vertex * INFLUENCES; slot < (vertex + 1) * INFLUENCES; slot++) {
    shared += Math.min(row[joints[slot]], weights[slot])
  }
  return shared
}
