/** Point and ray queries on one face, after Ericson, "Real-Time Collision Detection", and Möller and Trumbore. */

/** A point on a mesh: `(1 - u - v)`, `u` and `v` of the face's three corners. */
export class SurfacePoint {
  face = -1
  u = 0.5
  v = 0.5
  x = 0.5
  y = 0.5
  z = 0.5
  distance = 0.5
  /** The squared distance to beat, while the nearest point is being looked for. */
  squared = 0.5
}

/**
 * Moves `hit` to a face's nearest point if that is nearer than `hit.squared`, or as near and on an earlier face.
 * `hit.distance` is not updated.
 */
export function nearerOnFace(
  positions: Float32Array,
  indices: Uint32Array,
  face: number,
  x: number,
  y: number,
  z: number,
  hit: SurfacePoint,
): void {
  const a = indices[face * 3] * 3
  const b = indices[face * 3 + 1] * 3
  const c = indices[face * 3 + 2] * 3
  const abX = positions[b] - positions[a]
  const abY = positions[b + 1] - positions[a + 1]
  const abZ = positions[b + 2] - positions[a + 2]
  const acX = positions[c] - positions[a]
  const acY = positions[c + 1] - positions[a + 1]
  const acZ = positions[c + 2] - positions[a + 2]
  const apX = x - positions[a]
  const apY = y - positions[a + 1]
  const apZ = z - positions[a + 2]
  const abAb = abX * abX + abY * abY + abZ * abZ
  const abAc = abX * acX + abY * acY + abZ * acZ
  const acAc = acX * acX + acY * acY + acZ * acZ
  const d1 = abX * apX + abY * apY + abZ * apZ
  const d2 = acX * apX + acY * apY + acZ * apZ
  const d3 = d1 - abAb
  const d4 = d2 - abAc
  const d5 = d1 - abAc
  const d6 = d2 - acAc
  const towardsA = d3 * d6 - d5 * d4
  const towardsB = d5 * d2 - d1 * d6
  const towardsC = d1 * d4 - d3 * d2
  let u = 0
  let v = 0
  if (d1 <= 0 && d2 <= 0) u = 0
  else if (d3 >= 0 && d4 <= d3) u = 1
  else if (d6 >= 0 && d5 <= d6) v = 1
  else if (towardsC <= 0 && d1 >= 0 && d3 <= 0 && abAb > 0) u = d1 / abAb
  else if (towardsB <= 0 && d2 >= 0 && d6 <= 0 && acAc > 0) v = d2 / acAc
  else if (towardsA <= 0 && d4 >= d3 && d5 >= d6) {
    v = (d4 - d3) / (d4 - d3 + d5 - d6)
    u = 1 - v
  } else {
    u = towardsB / (towardsA + towardsB + towardsC)
    v = towardsC / (towardsA + towardsB + towardsC)
  }
  const dx = abX * u + acX * v - apX
  const dy = abY * u + acY * v - apY
  const dz = abZ * u + acZ * v - apZ
  const squared = dx * dx + dy * dy + dz * dz
  if (squared < hit.squared || (squared === hit.squared && face < hit.face)) {
    hit.squared = squared
    hit.face = face
    hit.u = u
    hit.v = v
    hit.x = x + dx
    hit.y = y + dy
    hit.z = z + dz
  }
}

/** Lets a ray through a shared edge hit one face or the other, in spite of rounding. */
export const EDGE_SLACK = 1e-7

/** How far along a ray it meets a face from either side, or Infinity. */
export function rayToFace(
  positions: Float32Array,
  indices: Uint32Array,
  face: number,
  x: number,
  y: number,
  z: number,
  dx: number,
  dy: number,
  dz: number,
): number {
  const a = indices[face * 3] * 3
  const b = indices[face * 3 + 1] * 3
  const c = indices[face * 3 + 2] * 3
  const abX = positions[b] - positions[a]
  const abY = positions[b + 1] - positions[a + 1]
  const abZ = positions[b + 2] - positions[a + 2]
  const acX = positions[c] - positions[a]
  const acY = positions[c + 1] - positions[a + 1]
  const acZ = positions[c + 2] - positions[a + 2]
  const pX = dy * acZ - dz * acY
  const pY = dz * acX - dx * acZ
  const pZ = dx * acY - dy * acX
  const inverse = 1 / (abX * pX + abY * pY + abZ * pZ)
  const sX = x - positions[a]
  const sY = y - positions[a + 1]
  const sZ = z - positions[a + 2]
  const u = (sX * pX + sY * pY + sZ * pZ) * inverse
  if (!(u >= -EDGE_SLACK && u <= 1 + EDGE_SLACK)) return Infinity
  const qX = sY * abZ - sZ * abY
  const qY = sZ * abX - sX * abZ
  const qZ = sX * abY - sY * abX
  const v = (dx * qX + dy * qY + dz * qZ) * inverse
  if (v < -EDGE_SLACK || u + v > 1 + EDGE_SLACK) return Infinity
  const distance = (acX * qX + acY * qY + acZ * qZ) * inverse
  return distance >= 0 ? distance : Infinity
}

/** Interpolates one component of a three-component vertex attribute at a point of a face. */
export function interpolate(
  values: Float32Array,
  indices: Uint32Array,
  face: number,
  u: number,
  v: number,
  axis: number,
): number {
  return (
    values[indices[face * 3] * 3 + axis] * (1 - u - v) +
    values[indices[face * 3 + 1] * 3 + axis] * u +
    values[indices[face * 3 + 2] * 3 + axis] * v
  )
}

/** The vertex of its face that has most weight at a point. */
export function heaviestVertex(indices: Uint32Array, { face, u, v }: SurfacePoint): number {
  return indices[face * 3 + (1 - u - v >= Math.max(u, v) ? 0 : u >= v ? 1 : 2)]
}
