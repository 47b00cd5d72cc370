/** Gives a cloth UVs on which every point has texels of its own. */
import type { Atlas } from 'watlas'
import type { Cloth } from '../../../shared/model'
import { gather, wedgeVertices } from '../../core/geometry/cloth'
import { faceAreas } from '../../core/geometry/mesh'
import { piecesOf } from '../../core/geometry/topology'
import { withCornerValues } from '../../core/geometry/wedges'

const PACKING = { resolution: 512, padding: 2, bilinear: true, blockAlign: true }
const NUDGE_MM = 0.37
const GRID = 256
/** UVs that fill less of the square would waste most of a bake. */
const LEAST_FILL = 0.15
/** The share of the cloth that may overlap or have no UV area: reduction folds a sliver here and there. */
const MOST_FAULTY = 0.005

export interface BakeLayout {
  cloth: Cloth
  kind: 'kept' | 'packed' | 'unwrapped'
}

/** The cloth's own UVs if they will do; else its panels, packed; else a fresh unwrap. */
export async function bakeLayout(cloth: Cloth): Promise<BakeLayout> {
  if (isBakeable(cloth)) return { cloth, kind: 'kept' }
  const watlas = await import('watlas')
  await watlas.Initialize()
  const generate = (add: (atlas: Atlas) => void): Cloth => {
    const atlas = new watlas.Atlas()
    try {
      add(atlas)
      atlas.computeCharts({})
      // With a resolution alone, the scale is an estimate and the atlas grows to fit: there is always one.
      atlas.packCharts(PACKING)
      return withAtlasUvs(cloth, atlas)
    } finally {
      atlas.delete()
    }
  }
  const [vertexCount, indexCount] = [cloth.uvs.length / 2, cloth.wedges.length]
  if (flatShare(cloth) <= MOST_FAULTY) {
    const vertexUvData = trueScaleUvs(cloth)
    const packed = generate((atlas) =>
      atlas.addUvMesh({ vertexUvData, vertexCount, vertexStride: 8, indexData: cloth.wedges, indexCount }),
    )
    if (isBakeable(packed)) return { cloth: packed, kind: 'packed' }
  }
  // In millimetres, since xatlas drops faces under a fixed area.
  const vertexPositionData = gather(cloth.positions, 3, wedgeVertices(cloth)).map((metres) => metres * 1000)
  const unwrapped = generate((atlas) =>
    atlas.addMesh({ vertexPositionData, vertexCount, vertexPositionStride: 12, indexData: cloth.wedges, indexCount }),
  )
  return { cloth: unwrapped, kind: 'unwrapped' }
}

function withAtlasUvs(cloth: Cloth, atlas: Atlas): Cloth {
  const mesh = atlas.getMesh(0)
  const wedges = new Uint32Array(mesh.indexCount)
  mesh.getIndexArray(wedges)
  const uvs = new Float32Array(mesh.vertexCount * 2)
  const isPlaced = new Uint8Array(mesh.vertexCount)
  for (let wedge = 0; wedge < mesh.vertexCount; wedge++) {
    const { uv, chartIndex } = mesh.getVertex(wedge)
    if (chartIndex < 0) continue
    isPlaced[wedge] = 1
    uvs.set([uv[0] / atlas.width, uv[1] / atlas.height], wedge * 2)
  }
  settleSlivers(cloth, wedges, isPlaced)
  return withCornerValues(cloth, undefined, gather(uvs, 2, wedges))
}

/** xatlas leaves out faces with no area. Each takes the texel of a neighbour's corner, which has its colour. */
function settleSlivers({ indices, positions }: Cloth, wedges: Uint32Array, isPlaced: Uint8Array): void {
  const placedAt = new Int32Array(positions.length / 3).fill(-1)
  for (let corner = 0; corner < wedges.length; corner++)
    if (isPlaced[wedges[corner]]) placedAt[indices[corner]] = wedges[corner]
  for (let corner = 0; corner < wedges.length; corner += 3) {
    if (isPlaced[wedges[corner]] && isPlaced[wedges[corner + 1]] && isPlaced[wedges[corner + 2]]) continue
    const near = Math.max(0, ...Array.from(indices.subarray(corner, corner + 3), (vertex) => placedAt[vertex]))
    wedges.fill(near, corner, corner + 3)
  }
}

function uvAreas({ uvs, wedges }: Cloth): Float32Array {
  const positions = new Float32Array((uvs.length / 2) * 3)
  for (let wedge = 0; wedge * 2 < uvs.length; wedge++) positions.set(uvs.subarray(wedge * 2, wedge * 2 + 2), wedge * 3)
  return faceAreas({ positions, indices: wedges })
}

/**
 * Each panel in millimetres of cloth, since fabrics tile at different sizes. Each is also nudged by its own amount:
 * xatlas would take a front and a back that share their UVs for one panel.
 */
function trueScaleUvs(cloth: Cloth): Float32Array {
  const { count, ofVertex: panelOfWedge } = piecesOf(cloth.wedges, cloth.uvs.length / 2)
  const [onCloth, inUv] = [faceAreas(cloth), uvAreas(cloth)].map((areas) => {
    const totals = new Float64Array(count)
    for (let face = 0; face < areas.length; face++) totals[panelOfWedge[cloth.wedges[face * 3]]] += areas[face]
    return totals
  })
  return cloth.uvs.map((value, at) => {
    const panel = panelOfWedge[at >> 1]
    return value * 1000 * Math.sqrt(onCloth[panel] / (inUv[panel] || 1)) + panel * NUDGE_MM
  })
}

/** The share of the cloth's area that has none in UV space. */
function flatShare(cloth: Cloth): number {
  const inUv = uvAreas(cloth)
  let [flat, all] = [0, 0]
  faceAreas(cloth).forEach((area, face) => {
    all += area
    if (inUv[face] === 0) flat += area
  })
  return flat / all
}

export function isBakeable(cloth: Cloth): boolean {
  if (!cloth.uvs.every((value) => value >= 0 && value <= 1) || flatShare(cloth) > MOST_FAULTY) return false
  let [covered, shared] = [0, 0]
  for (const faces of coverage(cloth)) {
    if (faces > 0) covered++
    if (faces > 1) shared++
  }
  return covered >= LEAST_FILL * GRID ** 2 && shared <= MOST_FAULTY * covered
}

/** How many faces lie over the middle of each cell of a grid on the unit square. */
function coverage({ uvs, wedges }: Cloth): Uint16Array {
  const counts = new Uint16Array(GRID ** 2)
  const cell = (corner: number, axis: number): number => uvs[wedges[corner] * 2 + axis] * GRID - 0.5
  for (let corner = 0; corner < wedges.length; corner += 3) {
    const [ax, bx, cx] = [cell(corner, 0), cell(corner + 1, 0), cell(corner + 2, 0)]
    const [ay, by, cy] = [cell(corner, 1), cell(corner + 1, 1), cell(corner + 2, 1)]
    for (let y = Math.ceil(Math.min(ay, by, cy)); y <= Math.max(ay, by, cy); y++)
      for (let x = Math.ceil(Math.min(ax, bx, cx)); x <= Math.max(ax, bx, cx); x++) {
        const ab = (bx - ax) * (y - ay) - (by - ay) * (x - ax)
        const bc = (cx - bx) * (y - by) - (cy - by) * (x - bx)
        const ca = (ax - cx) * (y - cy) - (ay - cy) * (x - cx)
        if (ab * bc > 0 && ab * ca > 0) counts[y * GRID + x]++
      }
  }
  return counts
}
