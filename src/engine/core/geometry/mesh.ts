import { vec3 } from 'gl-matrix'
import type { Mesh, Vec3 } from '../../../shared/model'

export interface Bounds {
  min: Vec3
  max: Vec3
}

export function boundsOf(positions: Float32Array): Bounds {
  const range = Float64Array.of(Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity)
  widenRange(range, positions, 0, positions.length, 3)
  return { min: pointAt(range, 0), max: pointAt(range, 1) }
}

/** Widens a box, given as its low corner and then its high one, to hold the points at every `step` from `start` to `end`. */
export function widenRange(range: Float64Array, points: Float32Array, start: number, end: number, step: number): void {
  for (let i = start; i < end; i += step) {
    const x = points[i]
    const y = points[i + 1]
    const z = points[i + 2]
    if (x < range[0]) range[0] = x
    if (y < range[1]) range[1] = y
    if (z < range[2]) range[2] = z
    if (x > range[3]) range[3] = x
    if (y > range[4]) range[4] = y
    if (z > range[5]) range[5] = z
  }
}

export function pointAt(values: Float32Array | Float64Array, index: number): Vec3 {
  return [values[index * 3], values[index * 3 + 1], values[index * 3 + 2]]
}

/** Returns each face's normal, scaled by the face's area. */
export function faceAreaVectors({ positions, indices }: Mesh): Float32Array {
  const vectors = new Float32Array(indices.length)
  for (let corner = 0; corner < indices.length; corner += 3) {
    const a = indices[corner] * 3
    const b = indices[corner + 1] * 3
    const c = indices[corner + 2] * 3
    const ux = positions[b] - positions[a]
    const uy = positions[b + 1] - positions[a + 1]
    const uz = positions[b + 2] - positions[a + 2]
    const vx = positions[c] - positions[a]
    const vy = positions[c + 1] - positions[a + 1]
    const vz = positions[c + 2] - positions[a + 2]
    vectors[corner] = (uy * vz - uz * vy) / 2
    vectors[corner + 1] = (uz * vx - ux * vz) / 2
    vectors[corner + 2] = (ux * vy - uy * vx) / 2
  }
  return vectors
}

/** One face's unit normal. */
export function faceNormal({ positions, indices }: Mesh, face: number): Vec3 {
  const first = pointAt(positions, indices[face * 3])
  const normal = pointAt(positions, indices[face * 3 + 1])
  const side = pointAt(positions, indices[face * 3 + 2])
  vec3.cross(normal, vec3.subtract(normal, normal, first), vec3.subtract(side, side, first))
  vec3.normalize(normal, normal)
  return normal
}

export function faceAreas(mesh: Mesh): Float32Array {
  const vectors = faceAreaVectors(mesh)
  const areas = new Float32Array(vectors.length / 3)
  for (let face = 0; face < areas.length; face++) {
    areas[face] = Math.sqrt(vectors[face * 3] ** 2 + vectors[face * 3 + 1] ** 2 + vectors[face * 3 + 2] ** 2)
  }
  return areas
}

/** Unit normals, weighted by area. A vertex whose faces cancel out gets +Z. */
export function vertexNormals(mesh: Mesh): Float32Array {
  const { indices } = mesh
  const ofFaces = faceAreaVectors(mesh)
  const normals = new Float32Array(mesh.positions.length)
  for (let corner = 0; corner < indices.length; corner++) {
    const face = corner - (corner % 3)
    const vertex = indices[corner] * 3
    normals[vertex] += ofFaces[face]
    normals[vertex + 1] += ofFaces[face + 1]
    normals[vertex + 2] += ofFaces[face + 2]
  }
  for (let i = 0; i < normals.length; i += 3) {
    const length = Math.sqrt(normals[i] ** 2 + normals[i + 1] ** 2 + normals[i + 2] ** 2)
    if (length === 0) normals[i + 2] = 1
    else for (let axis = i; axis < i + 3; axis++) normals[axis] /= length
  }
  return normals
}

/** Several meshes as one, in order. */
export function mergeMeshes(meshes: Mesh[]): Mesh {
  if (meshes.length === 1) return meshes[0]
  const positions = new Float32Array(meshes.reduce((sum, mesh) => sum + mesh.positions.length, 0))
  const indices = new Uint32Array(meshes.reduce((sum, mesh) => sum + mesh.indices.length, 0))
  let vertices = 0
  let corners = 0
  for (const mesh of meshes) {
    positions.set(mesh.positions, vertices * 3)
    for (let i = 0; i < mesh.indices.length; i++) indices[corners++] = mesh.indices[i] + vertices
    vertices += mesh.positions.length / 3
  }
  return { positions, indices }
}

/** How far vertices moved, in the positions' unit. */
export function displacement(before: Float32Array, after: Float32Array): { mean: number; max: number } {
  let sum = 0
  let max = 0
  for (let i = 0; i < before.length; i += 3) {
    const moved = Math.sqrt(
      (after[i] - before[i]) ** 2 + (after[i + 1] - before[i + 1]) ** 2 + (after[i + 2] - before[i + 2]) ** 2,
    )
    sum += moved
    if (moved > max) max = moved
  }
  return { mean: (sum * 3) / Math.max(3, before.length), max }
}
