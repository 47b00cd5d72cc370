import { vec3 } from 'gl-matrix'
import type { Cloth } from '../../../shared/model'
import { appendWedges, type WedgeMix, wedgeVertices } from '../../core/geometry/cloth'
import { faceAreas, pointAt } from '../../core/geometry/mesh'
import { piecesOf } from '../../core/geometry/topology'

/** A cloth whose mirror lines are seams too, with its charts: the pieces that its UV seams cut it into. */
export interface Charted extends Cloth {
  vertexOfWedge: Uint32Array
  chartOfWedge: Int32Array
  /** In square metres. */
  chartAreas: Float64Array
  /** The largest face at each wedge. */
  faceOfWedge: Uint32Array
  /** The size of one unit of UV on each chart, or 0 without UVs. */
  metresPerUv: Float64Array
}

export function chartCloth(source: Cloth): Charted {
  const uvAreas = signedUvAreas(source)
  const cloth = splitMirrors(source, uvAreas)
  const { wedges } = cloth
  const areas = faceAreas(cloth)
  const { count, ofVertex: chartOfWedge } = piecesOf(wedges, cloth.uvs.length / 2)
  const chartAreas = new Float64Array(count)
  const faceOfWedge = new Uint32Array(chartOfWedge.length)
  const largest = new Float32Array(chartOfWedge.length).fill(-1)
  const chartUvAreas = new Float64Array(count)
  for (let face = 0; face < areas.length; face++) {
    chartAreas[chartOfWedge[wedges[face * 3]]] += areas[face]
    chartUvAreas[chartOfWedge[wedges[face * 3]]] += Math.abs(uvAreas[face])
    for (let corner = face * 3; corner < face * 3 + 3; corner++) {
      if (areas[face] <= largest[wedges[corner]]) continue
      largest[wedges[corner]] = areas[face]
      faceOfWedge[wedges[corner]] = face
    }
  }
  const metresPerUv = chartUvAreas.map((uvArea, chart) => (uvArea > 0 ? Math.sqrt(chartAreas[chart] / uvArea) : 0))
  return { ...cloth, vertexOfWedge: wedgeVertices(cloth), chartOfWedge, chartAreas, faceOfWedge, metresPerUv }
}

/** The chosen wedges' UVs in metres of cloth from the first on each chart, since fabrics differ in scale and tile. */
export function uvsInMetres({ uvs, chartOfWedge, metresPerUv }: Charted, wedges: Uint32Array): Float32Array {
  const firsts = new Int32Array(metresPerUv.length).fill(-1)
  const metres = new Float32Array(wedges.length * 2)
  for (let i = 0; i < wedges.length; i++) {
    const chart = chartOfWedge[wedges[i]]
    if (firsts[chart] < 0) firsts[chart] = wedges[i]
    for (let axis = 0; axis < 2; axis++) {
      metres[i * 2 + axis] = (uvs[wedges[i] * 2 + axis] - uvs[firsts[chart] * 2 + axis]) * metresPerUv[chart]
    }
  }
  return metres
}

/** Each face's area in the texture, negative where the texture is mirrored. */
export function signedUvAreas({ wedges, uvs }: Cloth): Float32Array {
  const areas = new Float32Array(wedges.length / 3)
  for (let face = 0; face < areas.length; face++) {
    const a = wedges[face * 3] * 2
    const b = wedges[face * 3 + 1] * 2
    const c = wedges[face * 3 + 2] * 2
    areas[face] = ((uvs[b] - uvs[a]) * (uvs[c + 1] - uvs[a + 1]) - (uvs[c] - uvs[a]) * (uvs[b + 1] - uvs[a + 1])) / 2
  }
  return areas
}

/** Gives mirrored faces their own wedges. A face laid across a mirror line would smear the texture. */
function splitMirrors(cloth: Cloth, uvAreas: Float32Array): Cloth {
  const count = cloth.uvs.length / 2
  const isUpright = new Uint8Array(count)
  for (let corner = 0; corner < cloth.wedges.length; corner++) {
    if (uvAreas[(corner / 3) | 0] > 0) isUpright[cloth.wedges[corner]] = 1
  }
  const wedges = cloth.wedges.slice()
  const copies = new Uint32Array(count)
  const copied: WedgeMix[] = []
  for (let corner = 0; corner < wedges.length; corner++) {
    const wedge = wedges[corner]
    if (!isUpright[wedge] || uvAreas[(corner / 3) | 0] >= 0) continue
    copies[wedge] ||= count + copied.push({ like: wedge, wedges: [wedge], weights: [1] }) - 1
    wedges[corner] = copies[wedge]
  }
  return { ...cloth, wedges, ...appendWedges(cloth, copied) }
}

/**
 * Gives simplified faces their UVs and materials. A face whose corners lie on different charts would smear all the
 * texture between them, so it joins the largest, and its other corners continue that chart's mapping. The error then
 * stays within the face.
 */
export function mendUvs(
  source: Charted,
  simplified: Uint32Array,
): Pick<Cloth, 'wedges' | 'uvs' | 'attributes' | 'faceMaterials'> & { facesAcrossSeams: number } {
  const { chartOfWedge, chartAreas, vertexOfWedge, faceOfWedge } = source
  const wedges = simplified.slice()
  const faceMaterials = new Uint16Array(wedges.length / 3)
  const added: WedgeMix[] = []
  const isOnColorEdge = colorEdges(source)
  // Faces that continue one chart to one vertex share the result, so that the texture runs on between them.
  const continued = new Map<number, number>()
  const keyOf = (wedge: number, chart: number): number => vertexOfWedge[wedge] * chartAreas.length + chart
  for (const wedge of simplified) continued.set(keyOf(wedge, chartOfWedge[wedge]), wedge)
  let facesAcrossSeams = 0
  for (let face = 0; face < faceMaterials.length; face++) {
    let home = wedges[face * 3]
    for (let corner = face * 3 + 1; corner < face * 3 + 3; corner++) {
      const [own, best] = [chartOfWedge[wedges[corner]], chartOfWedge[home]]
      if ((chartAreas[own] - chartAreas[best] || best - own) > 0) home = wedges[corner]
    }
    faceMaterials[face] = source.faceMaterials[faceOfWedge[home]]
    let isAcross = false
    for (let corner = face * 3; corner < face * 3 + 3; corner++) {
      if (chartOfWedge[wedges[corner]] === chartOfWedge[home]) continue
      isAcross = true
      const key = keyOf(wedges[corner], chartOfWedge[home])
      const wedge = continued.get(key) ?? chartOfWedge.length + added.length
      if (!continued.has(key)) {
        const vertex = vertexOfWedge[wedges[corner]]
        const colorsLike = isOnColorEdge[vertex] ? home : undefined
        added.push({ like: wedges[corner], colorsLike, ...extendMapping(source, faceOfWedge[home], vertex) })
      }
      continued.set(key, wedge)
      wedges[corner] = wedge
    }
    if (isAcross) facesAcrossSeams++
  }
  return { wedges, ...appendWedges(source, added), faceMaterials, facesAcrossSeams }
}

/** Marks the vertices at which the vertex colour jumps. Blending across one would blur a hard edge of colour. */
function colorEdges({ positions, attributes, vertexOfWedge }: Charted): Uint8Array {
  const isOnEdge = new Uint8Array(positions.length / 3)
  if (!attributes?.COLOR_0) return isOnEdge
  const { size, values } = attributes.COLOR_0
  const lastWedge = new Uint32Array(isOnEdge.length)
  for (const [wedge, vertex] of vertexOfWedge.entries()) lastWedge[vertex] = wedge
  for (let i = 0; i < values.length; i++) {
    const vertex = vertexOfWedge[(i / size) | 0]
    if (values[i] !== values[lastWedge[vertex] * size + (i % size)]) isOnEdge[vertex] = 1
  }
  return isOnEdge
}

/** The mix of a face's wedges that gives the UV that a vertex would have if the mapping went on across its plane. */
function extendMapping({ positions, indices, wedges }: Cloth, face: number, vertex: number): Omit<WedgeMix, 'like'> {
  const origin = pointAt(positions, indices[face * 3])
  const [ab, ac, ap] = [indices[face * 3 + 1], indices[face * 3 + 2], vertex].map((end) =>
    vec3.subtract([0, 0, 0], pointAt(positions, end), origin),
  )
  const determinant = vec3.dot(ab, ab) * vec3.dot(ac, ac) - vec3.dot(ab, ac) ** 2 || Infinity
  const u = (vec3.dot(ac, ac) * vec3.dot(ap, ab) - vec3.dot(ab, ac) * vec3.dot(ap, ac)) / determinant
  const v = (vec3.dot(ab, ab) * vec3.dot(ap, ac) - vec3.dot(ab, ac) * vec3.dot(ap, ab)) / determinant
  return { wedges: wedges.subarray(face * 3, face * 3 + 3), weights: [1 - u - v, u, v] }
}
