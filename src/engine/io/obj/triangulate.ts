import earcut from 'earcut'
import type { ObjData } from './parse-obj'

export interface Triangles {
  indices: Uint32Array
  /** For each corner, its entry in the file's UVs. */
  cornerUvs: Uint32Array
  /** For each corner, its entry in the file's normals, or 0 if the file lacks the one that it names. */
  cornerNormals: Uint32Array
  faceGroups: Uint32Array
  faceMaterials: Uint16Array
}

const TRIANGLE = [0, 1, 2]
const QUAD = [0, 1, 2, 0, 2, 3]
const QUAD_OTHER_WAY = [0, 1, 3, 1, 2, 3]

/** Cuts each polygon into two fewer triangles than it has corners, wound as the polygon is. */
export function triangulate(obj: ObjData): Triangles {
  const { positions, corners, polygons, triangleCount } = obj
  const normalCount = obj.normals.length / 3
  const cornerNormals = new Uint32Array(triangleCount * 3)
  const indices = new Uint32Array(triangleCount * 3)
  const cornerUvs = new Uint32Array(triangleCount * 3)
  const faceGroups = new Uint32Array(triangleCount)
  const faceMaterials = new Uint16Array(triangleCount)
  let first = 0
  let used = 0
  for (let polygon = 0; polygon < polygons.length; polygon += 3) {
    const size = polygons[polygon]
    let order = TRIANGLE
    if (size === 4) order = foldsOnFirstDiagonal(positions, corners, first) ? QUAD_OTHER_WAY : QUAD
    else if (size > 4) order = cutPolygon(positions, corners.subarray(first, first + size * 2))
    for (let i = 0; i < order.length; i += 3) {
      faceGroups[(used + i) / 3] = polygons[polygon + 1]
      faceMaterials[(used + i) / 3] = polygons[polygon + 2]
    }
    for (let i = 0; i < order.length; i++, used++) {
      indices[used] = corners[first + order[i] * 2]
      cornerUvs[used] = corners[first + order[i] * 2 + 1]
      const normal = obj.cornerNormals[first / 2 + order[i]]
      if (normal < normalCount) cornerNormals[used] = normal
    }
    first += size * 2
  }
  return { indices, cornerUvs, cornerNormals, faceGroups, faceMaterials }
}

/** Whether a quad's second and fourth corners lie on one side of the diagonal between the other two. */
function foldsOnFirstDiagonal(positions: Float32Array, corners: Uint32Array, first: number): boolean {
  let diagonalSquared = 0
  let secondAlong = 0
  let fourthAlong = 0
  let together = 0
  for (let axis = 0; axis < 3; axis++) {
    const origin = positions[corners[first] * 3 + axis]
    const second = positions[corners[first + 2] * 3 + axis] - origin
    const diagonal = positions[corners[first + 4] * 3 + axis] - origin
    const fourth = positions[corners[first + 6] * 3 + axis] - origin
    diagonalSquared += diagonal * diagonal
    secondAlong += second * diagonal
    fourthAlong += fourth * diagonal
    together += second * fourth
  }
  return together * diagonalSquared >= secondAlong * fourthAlong
}

function cutPolygon(positions: Float32Array, corners: Uint32Array): number[] {
  const size = corners.length / 2
  const coordinate = (corner: number, axis: number): number => positions[corners[(corner % size) * 2] * 3 + (axis % 3)]
  const turn = (a: number, b: number, c: number, axis: number): number =>
    (coordinate(b, axis + 1) - coordinate(a, axis + 1)) * (coordinate(c, axis + 2) - coordinate(a, axis + 2)) -
    (coordinate(b, axis + 2) - coordinate(a, axis + 2)) * (coordinate(c, axis + 1) - coordinate(a, axis + 1))

  const fan: number[] = []
  const normal = [0, 0, 0]
  for (let corner = 1; corner + 1 < size; corner++) {
    fan.push(0, corner, corner + 1)
    for (let axis = 0; axis < 3; axis++) normal[axis] += turn(0, corner, corner + 1, axis)
  }
  const lengths = normal.map(Math.abs)
  const axis = lengths.indexOf(Math.max(...lengths))
  const flat = new Float64Array(size * 2).map((_, i) => coordinate(i >> 1, axis + 1 + (i & 1)))
  const order = earcut(flat)
  // An outline that crosses itself has no valid triangulation, so it becomes a fan, which at least keeps its edges.
  if (order.length !== fan.length) return fan
  let winding = 0
  for (let i = 0; i < order.length; i += 3) winding += turn(order[i], order[i + 1], order[i + 2], axis)
  return winding * normal[axis] < 0 ? order.reverse() : order
}
