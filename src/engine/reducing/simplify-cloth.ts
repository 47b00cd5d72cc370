import { MeshoptSimplifier, type SimplifierFlags } from 'meshoptimizer/simplifier'
import type { Cloth, Vec3 } from '../../shared/model'
import { compactCloth, compactIndices, gather, wedgeVertices } from '../geometry/cloth'
import { mendUvs, metresPerUv } from './uv-charts'

export interface SimplifyOptions {
  triangles: number
  /** Cloth near these points bends, so it keeps more loops. */
  joints: Vec3[]
  /** Vertices that must stay, such as those of a seam with another part. */
  isLocked?: Uint8Array
}

export interface Simplified {
  cloth: Cloth
  /** The old index of each vertex that is left. */
  vertices: Uint32Array
  /** Faces that had to be laid across a UV seam. */
  facesAcrossSeams: number
}

/** A first pass on a dense mesh stops at this many times the budget, or at this error in metres. */
const FIRST_PASS_FACTOR = 6
const FIRST_PASS_ERROR = 0.001
/** Seams are kept when that costs under this error, or not much more than giving them up would. */
const HARMLESS_ERROR = 0.006
const SEAM_PREFERENCE = 1.5
/** Weights against position error: of a metre of texture slip, and of nearness to a joint. */
const UV_WEIGHT = 10
const JOINT_WEIGHT = 0.4
const JOINT_RADIUS = 0.06

/** Reduces cloth to a triangle count. It keeps UV seams if it can, and stops short if the mesh allows no more. */
export async function simplifyCloth(cloth: Cloth, options: SimplifyOptions): Promise<Simplified> {
  await MeshoptSimplifier.ready
  const { triangles } = options
  const vertexOf = wedgeVertices(cloth)
  const positions = gather(cloth.positions, 3, vertexOf)
  const locks = options.isLocked ? gather(options.isLocked, 1, vertexOf) : undefined
  const uvWeight = UV_WEIGHT * metresPerUv(cloth)

  const pass = (wedges: Uint32Array, target: number, error: number, keepsSeams: boolean): [Uint32Array, number] => {
    const { indices, kept } = compactIndices(wedges, vertexOf.length)
    const points = gather(positions, 3, kept)
    const flags: SimplifierFlags[] = keepsSeams
      ? ['ErrorAbsolute', 'RegularizeLight']
      : ['ErrorAbsolute', 'Permissive', 'Prune']
    const [simplified, reached] = MeshoptSimplifier.simplifyWithAttributes(
      indices,
      points,
      3,
      attributesOf(points, gather(cloth.uvs, 2, kept), options.joints),
      3,
      keepsSeams ? [uvWeight, uvWeight, JOINT_WEIGHT] : [0, 0, JOINT_WEIGHT],
      locks ? gather(locks, 1, kept) : null,
      target * 3,
      error,
      flags,
    )
    return [gather(kept, 1, simplified), reached]
  }

  const isDense = cloth.indices.length / 3 > triangles * FIRST_PASS_FACTOR * 2
  const [start] = isDense ? pass(cloth.wedges, triangles * FIRST_PASS_FACTOR, FIRST_PASS_ERROR, true) : [cloth.wedges]
  let [wedges, error] = pass(start, triangles, 1, true)
  const isMet = wedges.length <= triangles * 3
  if (!isMet || error > HARMLESS_ERROR) {
    const [relaxed, relaxedError] = pass(start, triangles, 1, false)
    const isBetter = isMet ? relaxedError * SEAM_PREFERENCE < error : relaxed.length < wedges.length
    if (isBetter && relaxed.length > 0) wedges = relaxed
  }
  const { facesAcrossSeams, ...surface } = mendUvs(cloth, wedges)
  const indices = gather(vertexOf, 1, wedges)
  return { ...compactCloth({ positions: cloth.positions, indices, ...surface }), facesAcrossSeams }
}

/** For each point: u, v and how near it is to a joint, from 0 to 1. */
function attributesOf(points: Float32Array, uvs: Float32Array, joints: Vec3[]): Float32Array {
  const attributes = new Float32Array(points.length)
  for (let point = 0; point * 3 < points.length; point++) {
    attributes[point * 3] = uvs[point * 2]
    attributes[point * 3 + 1] = uvs[point * 2 + 1]
  }
  for (const [x, y, z] of joints) {
    for (let i = 0; i < points.length; i += 3) {
      const squared = ((points[i] - x) ** 2 + (points[i + 1] - y) ** 2 + (points[i + 2] - z) ** 2) / JOINT_RADIUS ** 2
      attributes[i + 2] += 4 / (4 + squared * squared)
    }
  }
  return attributes
}
