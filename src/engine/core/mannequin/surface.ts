/** Meshes a field that is the same on both sides of X = 0, by Gibson's surface nets (1998). */
import { vec3 } from 'gl-matrix'
import { MeshoptSimplifier } from 'meshoptimizer/simplifier'
import type { Mesh, Vec3 } from '../../../shared/model'
import { compactIndices, gather } from '../geometry/cloth'
import { pointAt, vertexNormals } from '../geometry/mesh'
import { adjacencyOf } from '../geometry/topology'
import { type Field, projectOnto } from './fields'

interface SurfaceOptions {
  /** A point inside the shape, with X of 0 or more. Only the surface around it is meshed. */
  inside: Vec3
  cellSize: number
  triangles: number
  /** Spends more of the triangles on small shapes, such as a face and fingers, and fewer on even spacing. */
  keepDetail?: boolean
  /** Distorts the mesh while it is simplified. What this enlarges keeps more triangles. */
  magnify?: (point: Vec3) => Vec3
}

/** Grid points are numbered with this many bits an axis, counted from `ORIGIN`. */
const BITS = 10
const MASK = (1 << BITS) - 1
const STRIDES = [1, 1 << BITS, 1 << (2 * BITS)]
const ORIGIN = { y: -0.6, z: -0.1 }
const CORNERS = Array.from({ length: 8 }, (_, i) => (i & 1) + ((i >> 1) & 1) * STRIDES[1] + (i >> 2) * STRIDES[2])

/** A closed mesh of even, well-shaped triangles. The field is only asked about the +X half. */
export async function meshSurface(field: Field, options: SurfaceOptions): Promise<Mesh> {
  const half = await simplify(netHalf(field, options), options)
  relax(half, field)
  return mirrored(half)
}

/** Walks from cell to cell along the surface, so that the work grows with its area and not with the volume. */
function netHalf(field: Field, { inside, cellSize: size }: SurfaceOptions): Mesh {
  // The first layer of cells straddles the mirror plane.
  const pointOf = (id: number): Vec3 => [
    ((id & MASK) - 0.5) * size,
    ORIGIN.y + ((id >> BITS) & MASK) * size,
    ORIGIN.z + (id >> (2 * BITS)) * size,
  ]
  const samples = new Map<number, number>()
  const sample = (id: number): number => {
    let value = samples.get(id)
    if (value === undefined) {
      const point = pointOf(id)
      value = field(Math.abs(point[0]), point[1], point[2])
      samples.set(id, value)
    }
    return value
  }
  const vertices = new Map<number, number>()
  const vertexOf = (cell: number): number => vertices.get(cell) ?? vertices.set(cell, vertices.size).size - 1

  let seed = [inside[0] + size, inside[1] - ORIGIN.y, inside[2] - ORIGIN.z].reduce(
    (id, metres, axis) => id + Math.round(metres / size) * STRIDES[axis],
    0,
  )
  while (sample(seed + STRIDES[1]) < 0) seed += STRIDES[1]
  vertexOf(seed)

  const positions: number[] = []
  const indices: number[] = []
  const values = new Float64Array(8)
  for (const cell of vertices.keys()) {
    for (let corner = 0; corner < 8; corner++) values[corner] = sample(cell + CORNERS[corner])
    const [corner, crossing] = [pointOf(cell), meanCrossing(values)]
    const onMirror = (cell & MASK) === 0
    positions.push(onMirror ? 0 : corner[0] + crossing[0] * size)
    positions.push(corner[1] + crossing[1] * size, corner[2] + crossing[2] * size)
    for (let axis = 0; axis < 3; axis++) {
      const [u, v] = [STRIDES[(axis + 1) % 3], STRIDES[(axis + 2) % 3]]
      const leaves = values[0] < 0
      if (!onMirror && leaves !== values[1 << axis] < 0) {
        const [a, c] = [vertexOf(cell), vertexOf(cell - u - v)]
        const [b, d] = [vertexOf(cell - (leaves ? u : v)), vertexOf(cell - (leaves ? v : u))]
        indices.push(a, b, c, a, c, d)
      }
      if (crossesFarFace(values, axis)) vertexOf(cell + STRIDES[axis])
    }
  }
  return { positions: Float32Array.from(positions), indices: Uint32Array.from(indices) }
}

function crossesFarFace(values: Float64Array, axis: number): boolean {
  for (let corner = 0; corner < 7; corner++) {
    if (corner & (1 << axis) && values[corner] < 0 !== values[7] < 0) return true
  }
  return false
}

/** The mean of the points where the surface crosses a cell's edges, from 0 to 1 on each axis. */
function meanCrossing(values: Float64Array): Vec3 {
  const sum: Vec3 = [0, 0, 0]
  let count = 0
  for (let from = 0; from < 7; from++) {
    for (let axis = 0; axis < 3; axis++) {
      const to = from | (1 << axis)
      if (values[from] < 0 === values[to] < 0) continue
      for (let i = 0; i < 3; i++) sum[i] += i === axis ? values[from] / (values[from] - values[to]) : (from >> i) & 1
      count++
    }
  }
  return [sum[0] / count, sum[1] / count, sum[2] / count]
}

async function simplify(mesh: Mesh, { triangles, keepDetail, magnify }: SurfaceOptions): Promise<Mesh> {
  await MeshoptSimplifier.ready
  const seeming = mesh.positions.slice()
  for (let i = 0; magnify && i * 3 < seeming.length; i++) seeming.set(magnify(pointAt(seeming, i)), i * 3)
  const normalWeights = Array(3).fill(keepDetail ? 0.6 : 0.15)
  const [simplified] = MeshoptSimplifier.simplifyWithAttributes(
    mesh.indices,
    seeming,
    3,
    vertexNormals(mesh),
    3,
    normalWeights,
    null,
    Math.min(mesh.indices.length, (triangles / 2) * 3),
    1,
    [keepDetail ? 'RegularizeLight' : 'Regularize'],
  )
  const { indices, kept } = compactIndices(simplified, mesh.positions.length / 3)
  return { positions: gather(mesh.positions, 3, kept), indices }
}

/** Slides each vertex towards the middle of its neighbours, and back onto the surface. */
function relax(mesh: Mesh, field: Field): void {
  const { positions } = mesh
  const { starts, neighbours } = adjacencyOf(mesh)
  for (let pass = 0; pass < 3; pass++) {
    for (let vertex = 0; vertex * 3 < positions.length; vertex++) {
      const normal = projectOnto(field, positions, vertex)
      if (pass === 2 || positions[vertex * 3] === 0) continue
      const pull: Vec3 = [0, 0, 0]
      const share = 0.5 / (starts[vertex + 1] - starts[vertex])
      for (let i = starts[vertex]; i < starts[vertex + 1]; i++) {
        for (let axis = 0; axis < 3; axis++) {
          pull[axis] += (positions[neighbours[i] * 3 + axis] - positions[vertex * 3 + axis]) * share
        }
      }
      const outward = vec3.dot(pull, normal)
      for (let axis = 0; axis < 3; axis++) positions[vertex * 3 + axis] += pull[axis] - outward * normal[axis]
    }
  }
}

function mirrored(half: Mesh): Mesh {
  const positions = [...half.positions]
  const twins = Uint32Array.from({ length: positions.length / 3 }, (_, vertex) => {
    const [x, y, z] = pointAt(half.positions, vertex)
    return x === 0 ? vertex : positions.push(-x, y, z) / 3 - 1
  })
  const reflected = half.indices.map((vertex) => twins[vertex]).reverse()
  return { positions: Float32Array.from(positions), indices: Uint32Array.from([...half.indices, ...reflected]) }
}
