/** Closest-point matching, after Abdrashitov et al. 2023, "Robust Skin Weights Transfer via Weight Inpainting". */
import { type Body, INFLUENCES, type Mesh, type Skin } from '../../shared/model'
import { awayFromSkin } from '../geometry/clearance-scan'
import { vertexNormals } from '../geometry/mesh'
import { solidOf } from '../geometry/solid'
import { WeightField } from './weight-field'

/** A match is sure when the skin is this near, in metres, and the cloth lies this nearly parallel to it. */
const SURE_DISTANCE = 0.08
const SURE_COSINE = Math.cos((65 * Math.PI) / 180)
/** It is not when another limb lies this close on the cloth's other side: the cloth may belong to either. */
const RIVAL_DISTANCE = 0.05
const RIVAL_OVERLAP = 0.5

export interface Matches {
  /** The weights of the skin nearest to each vertex. */
  weights: WeightField
  distances: Float32Array
  /** The unit direction away from that skin. */
  away: Float32Array
  isSure: Uint8Array
}

export function matchToSkin(cloth: Mesh, body: Body): Matches {
  const { positions } = cloth
  const count = positions.length / 3
  const solid = solidOf(body.mesh)
  const normals = vertexNormals(cloth)
  const matches: Matches = {
    weights: WeightField.overRig(body.rig.names.length, count),
    distances: new Float32Array(count),
    away: new Float32Array(count * 3),
    isSure: new Uint8Array(count),
  }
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
    // Either side of the cloth may face the skin: panels are flipped, and thick cloth has both.
    const cosine = normals[vertex * 3] * away[0] + normals[vertex * 3 + 1] * away[1] + normals[vertex * 3 + 2] * away[2]
    if (Math.abs(signed) > SURE_DISTANCE || Math.abs(cosine) < SURE_COSINE) continue
    const hasRival =
      signed > 0 &&
      solid.bvh.raycast(x, y, z, away[0], away[1], away[2], RIVAL_DISTANCE) < Infinity &&
      overlap(matches.weights.row(vertex), body.mesh.skin, body.mesh.indices[solid.bvh.rayFace * 3]) < RIVAL_OVERLAP
    matches.isSure[vertex] = +!hasRival
  }
  return matches
}

/** How much weight a row shares with a vertex of the body, from 0 to 1. */
function overlap(row: Float32Array, { joints, weights }: Skin, vertex: number): number {
  let shared = 0
  for (let slot = vertex * INFLUENCES; slot < (vertex + 1) * INFLUENCES; slot++) {
    shared += Math.min(row[joints[slot]], weights[slot])
  }
  return shared
}
