/**
 * Detects a truncated OBJ. A file that ends with no line break may be whole, as one typed by hand often is, or may stop
 * in the middle of a number. `f 301 302 30` still parses, so the mesh itself has to tell the two apart.
 */
import type { ObjData } from './parse-obj'

/**
 * Whether the last face's last number looks like the start of a longer one: a longer one would be in range, and other
 * faces use this one, but none of them together with the corners beside it.
 */
export function endsMidNumber({ corners, cornerNormals, polygons, positions, uvs, normals }: ObjData): boolean {
  const last = cornerNormals.length - 1
  const lists = [
    { count: normals.length / 3 - 1, numberAt: (corner: number): number => cornerNormals[corner] },
    { count: uvs.length / 2 - 1, numberAt: (corner: number): number => corners[corner * 2 + 1] },
    { count: positions.length / 3, numberAt: (corner: number): number => corners[corner * 2] + 1 },
  ]
  const list = lists.find(({ numberAt }) => numberAt(last) > 0)
  if (!list || list.numberAt(last) * 10 > list.count) return false
  const number = list.numberAt(last)
  const first = last + 1 - polygons[polygons.length - 3]
  const beside = [list.numberAt(first), list.numberAt(last - 1)]
  if (beside.includes(number)) return false
  let isUsed = false
  for (let polygon = 0, start = 0; start < first; start += polygons[polygon], polygon += 3) {
    const numbers = Array.from({ length: polygons[polygon] }, (_, corner) => list.numberAt(start + corner))
    if (!numbers.includes(number)) continue
    if (beside.some((other) => numbers.includes(other))) return false
    isUsed = true
  }
  return isUsed
}
