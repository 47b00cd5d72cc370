import { vec3 } from 'gl-matrix'
import type { Cloth } from '../../shared/model'
import { wedgeVertices } from '../geometry/cloth'
import { faceAreas, pointAt } from '../geometry/mesh'
import { piecesOf } from '../geometry/topology'

/** The size of one unit of UV on the cloth, or 0 without UVs. */
export function metresPerUv(cloth: Cloth): number {
  const { wedges, uvs } = cloth
  const areas = faceAreas(cloth)
  let area = 0
  let uvArea = 0
  for (let face = 0; face < areas.length; face++) {
    const a = wedges[face * 3] * 2
    const b = wedges[face * 3 + 1] * 2
    const c = wedges[face * 3 + 2] * 2
    area += areas[face]
    uvArea +=
      Math.abs((uvs[b] - uvs[a]) * (uvs[c + 1] - uvs[a + 1]) - (uvs[c] - uvs[a]) * (uvs[b + 1] - uvs[a + 1])) / 2
  }
  return uvArea > 0 ? Math.sqrt(area / uvArea) : 0
}

/**
 * Gives simplified faces their UVs and materials. A face whose corners lie on different charts would smear all the
 * texture between them, so it joins one chart, and its other corners continue that chart's mapping. The error is then
 * no larger than the face.
 */
export function mendUvs(
  source: Cloth,
  simplified: Uint32Array,
): Pick<Cloth, 'wedges' | 'uvs' | 'faceMaterials'> & { facesAcrossSeams: number } {
  const wedgeCount = source.uvs.length / 2
  const chartOf = piecesOf(source.wedges, wedgeCount).ofVertex
  const vertexOf = wedgeVertices(source)
  const cornerOf = new Uint32Array(wedgeCount)
  for (let corner = 0; corner < source.wedges.length; corner++) cornerOf[source.wedges[corner]] = corner

  const wedges = simplified.slice()
  const faceMaterials = new Uint16Array(wedges.length / 3)
  const added: number[] = []
  let facesAcrossSeams = 0
  for (let face = 0; face < faceMaterials.length; face++) {
    const isSameChart = chartOf[wedges[face * 3 + 1]] === chartOf[wedges[face * 3 + 2]]
    const home = wedges[isSameChart ? face * 3 + 1 : face * 3]
    const homeFace = Math.floor(cornerOf[home] / 3)
    faceMaterials[face] = source.faceMaterials[homeFace]
    const before = added.length
    for (let corner = face * 3; corner < face * 3 + 3; corner++) {
      if (chartOf[wedges[corner]] === chartOf[home]) continue
      added.push(...extendMapping(source, homeFace, vertexOf[wedges[corner]]))
      wedges[corner] = wedgeCount + added.length / 2 - 1
    }
    if (added.length > before) facesAcrossSeams++
  }
  const uvs = new Float32Array(source.uvs.length + added.length)
  uvs.set(source.uvs)
  uvs.set(added, source.uvs.length)
  return { wedges, uvs, faceMaterials, facesAcrossSeams }
}

/** The UV that a vertex would have if a face's mapping went on across its plane. */
function extendMapping({ positions, indices, wedges, uvs }: Cloth, face: number, vertex: number): number[] {
  const origin = pointAt(positions, indices[face * 3])
  const [ab, ac, ap] = [indices[face * 3 + 1], indices[face * 3 + 2], vertex].map((end) =>
    vec3.subtract([0, 0, 0], pointAt(positions, end), origin),
  )
  const determinant = vec3.dot(ab, ab) * vec3.dot(ac, ac) - vec3.dot(ab, ac) ** 2 || Infinity
  const u = (vec3.dot(ac, ac) * vec3.dot(ap, ab) - vec3.dot(ab, ac) * vec3.dot(ap, ac)) / determinant
  const v = (vec3.dot(ab, ab) * vec3.dot(ap, ac) - vec3.dot(ab, ac) * vec3.dot(ap, ab)) / determinant
  const [a, b, c] = [0, 1, 2].map((corner) => wedges[face * 3 + corner] * 2)
  return [0, 1].map((axis) => uvs[a + axis] * (1 - u - v) + uvs[b + axis] * u + uvs[c + axis] * v)
}
