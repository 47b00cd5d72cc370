/**
 * Authored normals are taken off a cloth before it is simplified and put back afterwards. As seams, the hard edges of a
 * flat-shaded mesh would stop the simplifier and tear the UVs.
 */
import { vec3 } from 'gl-matrix'
import type { Cloth, Mesh, Vec3 } from '../../../shared/model'
import { mapAttributes } from '../../core/geometry/attributes'
import { faceNormal, pointAt } from '../../core/geometry/mesh'
import { shadingNormals, splitFolds } from '../../core/geometry/normals'
import { shareWedges, withCornerValues } from '../../core/geometry/wedges'

/** Past this many source faces for each that is left, a normal may be that of a wrinkle that is gone. */
const HEAVY_FACTOR = 4
/** Such a normal stays only within 10 degrees of the faces' own. */
const STILL_TRUE = Math.cos((10 * Math.PI) / 180)
/** Cloth whose normals mostly lie over 20 degrees from its faces' is shaded that way on purpose. */
const STYLISED = Math.cos((20 * Math.PI) / 180)
const STYLE_SAMPLES = 200
const SAME_NORMAL = 0.9999

interface Changes {
  /**
   * Whether the reduction dropped the cloth's side walls. The hard edges that they made are shaded from the faces that
   * are left.
   */
  hasLostWalls?: boolean
  /**
   * Whether the faces were fitted to the dense cloth. Their own normals then leave least for a baked normal map to
   * correct.
   */
  isFitted?: boolean
}

const isShading = (name: string): boolean => name === 'NORMAL' || name === 'TANGENT'

export function withoutShading(cloth: Cloth): Cloth {
  if (!Object.keys(cloth.attributes ?? {}).some(isShading)) return cloth
  const attributes = mapAttributes(cloth.attributes, ({ values }, name) => (isShading(name) ? undefined : values))
  return shareWedges({ ...cloth, attributes })
}

/**
 * Gives `reduced` the normals of `dense`, in which `vertices` finds its vertices. At a hard edge a corner takes the
 * normal of the dense face that is most like its own. Tangents are left to be worked out for the new faces.
 */
export function withShadingOf(dense: Cloth, reduced: Cloth, vertices: Uint32Array, changes: Changes = {}): Cloth {
  const { NORMAL, TANGENT } = dense.attributes ?? {}
  if (!NORMAL && !TANGENT) return reduced
  return withCornerValues(reduced, {
    ...(NORMAL && {
      NORMAL: { size: 3, values: cornerNormals(asAuthored(dense), asAuthored(reduced), vertices, changes) },
    }),
    ...(TANGENT && { TANGENT: { size: 4, values: new Float32Array(reduced.indices.length * 4) } }),
  })
}

const asAuthored = (cloth: Cloth): Cloth => ({ ...cloth, positions: cloth.authoredPositions ?? cloth.positions })

function cornerNormals(
  dense: Cloth,
  reduced: Cloth,
  vertices: Uint32Array,
  { hasLostWalls, isFitted }: Changes,
): Float32Array {
  const authored = dense.attributes?.NORMAL.values as Float32Array
  const normalAt = (corner: number): vec3 => vec3.normalize([0, 0, 0], pointAt(authored, dense.wedges[corner]))
  const step = Math.ceil(dense.indices.length / STYLE_SAMPLES)
  const samples = Array.from({ length: Math.ceil(dense.indices.length / step) }, (_, i) => dense.indices[i * step])
  const fans = cornersAt(dense, [...vertices, ...samples])
  const isSmooth = (fan: number[]): boolean =>
    fan.every(
      (corner) =>
        dense.wedges[corner] === dense.wedges[fan[0]] || vec3.dot(normalAt(corner), normalAt(fan[0])) > SAME_NORMAL,
    )
  const isStylised = (fan: number[]): boolean => {
    const sum = fan.reduce(
      (total, corner) => vec3.add(total, total, faceNormal(dense, (corner / 3) | 0)),
      vec3.create(),
    )
    const normal = normalAt(fan[0])
    return isSmooth(fan) && vec3.length(normal) > 0 && vec3.dot(vec3.normalize(sum, sum), normal) < STYLISED
  }
  const isHeavy = dense.indices.length > reduced.indices.length * HEAVY_FACTOR
  const mayBeStale =
    (isHeavy || isFitted) && samples.filter((vertex) => isStylised(fans[vertex])).length * 2 < samples.length
  const folded = splitFolds(reduced)
  const ofFaces = shadingNormals(folded)
  const smoothNormals = Array.from(vertices, (vertex) =>
    isSmooth(fans[vertex]) ? normalAt(fans[vertex][0]) : undefined,
  )

  const normals = new Float32Array(reduced.indices.length * 3)
  const likestCorner = cornerMatcher(dense, reduced)
  for (let corner = 0; corner < reduced.indices.length; corner++) {
    const vertex = reduced.indices[corner]
    const smooth = smoothNormals[vertex]
    if (smooth ? isFitted && mayBeStale : hasLostWalls) continue
    const normal = smooth ?? normalAt(likestCorner(fans[vertices[vertex]], corner))
    const agreement = vec3.dot(normal, pointAt(ofFaces, folded.wedges[corner]))
    if (agreement > (smooth && mayBeStale ? STILL_TRUE : 0)) normals.set(normal, corner * 3)
  }
  return normals
}

/** The corners at each of the given vertices, by the vertex's number. */
function cornersAt({ positions, indices }: Mesh, vertices: number[]): number[][] {
  const fans = new Array<number[]>(positions.length / 3)
  const isWanted = new Uint8Array(fans.length)
  for (const vertex of vertices) {
    fans[vertex] = []
    isWanted[vertex] = 1
  }
  for (let corner = 0; corner < indices.length; corner++)
    if (isWanted[indices[corner]]) fans[indices[corner]].push(corner)
  return fans
}

/** Finds the corner in a fan of `dense` whose face looks and reaches most nearly the same way as a reduced corner's. */
function cornerMatcher(dense: Mesh, reduced: Mesh): (fan: number[], corner: number) => number {
  const known = new Map<number[], [Vec3, vec3][]>()
  return (fan, corner) => {
    const bearings = known.get(fan) ?? fan.map((other) => bearingsOf(dense, other))
    known.set(fan, bearings)
    const own = bearingsOf(reduced, corner)
    const scores = bearings.map((other) => vec3.dot(own[0], other[0]) + vec3.dot(own[1], other[1]) / 20)
    return fan[scores.indexOf(scores.reduce((a, b) => Math.max(a, b)))]
  }
}

/** A face's normal, and the direction from one of its corners to its centre. */
function bearingsOf(mesh: Mesh, corner: number): [Vec3, vec3] {
  const first = corner - (corner % 3)
  const reach = vec3.scale([0, 0, 0], pointAt(mesh.positions, mesh.indices[corner]), -3)
  for (let i = first; i < first + 3; i++) vec3.add(reach, reach, pointAt(mesh.positions, mesh.indices[i]))
  return [faceNormal(mesh, first / 3), vec3.normalize(reach, reach)]
}
