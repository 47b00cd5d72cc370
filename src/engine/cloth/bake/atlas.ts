/** Gives a cloth UVs on which every point has texels of its own. */
import type { Atlas } from 'watlas'
import type { Cloth } from '../../../shared/model'
import { gather, selectFaces } from '../../core/geometry/cloth'
import { nextCorner } from '../../core/geometry/edge-links'
import { faceAreas } from '../../core/geometry/mesh'
import { distanceBetween } from '../../core/geometry/topology'
import { withCornerValues } from '../../core/geometry/wedges'
import { type Charted, chartCloth, signedUvAreas } from '../reduce/uv-charts'
import { overlappedFaces } from './texels'

const PACKING = { resolution: 384, padding: 1, bilinear: true }
const NUDGE_MM = 0.37
/** UVs that fill less of the square would waste most of a bake. */
const LEAST_FILL = 0.25
/** The share of the cloth that may overlap or have no UV area: reduction folds a sliver here and there. */
const MOST_FAULTY = 0.005
/** A face is distorted at this many times its panel's scale, give or take this many metres on an edge. */
const MOST_STRETCH = 2.5
const SLACK = 0.003

export interface BakeLayout {
  /** Two numbers a face corner. */
  uvs: Float32Array
  kind: 'kept' | 'packed' | 'unwrapped'
}

/** The cloth's own UVs if they will do. Otherwise its panels are packed, and faces with unusable UVs are unwrapped. */
export async function bakeLayout({ attributes, targets, ...cloth }: Cloth): Promise<BakeLayout> {
  if (isBakeable(cloth)) return { uvs: gather(cloth.uvs, 2, cloth.wedges), kind: 'kept' }
  const distorted = distortedFaces(cloth)
  const kind = distorted.length * 6 > cloth.indices.length ? 'unwrapped' : 'packed'
  const panels = await withUnwrapped(cloth, distorted)
  const overlapped = overlappedFaces(inRows(chartCloth(panels)))
  const isSound = shareOf(cloth, overlapped) <= MOST_FAULTY
  return { uvs: await packed(isSound ? panels : await withUnwrapped(panels, overlapped)), kind }
}

/**
 * UVs for each corner, with the panels laid out in rows. The layout wastes room, but quickly shows which panels overlap
 * themselves.
 */
function inRows({ uvs, wedges, chartOfWedge, metresPerUv }: Charted): Float32Array {
  const boxes = Array.from(metresPerUv, () => ({ low: [Infinity, Infinity], size: [0, 0], at: [0, 0] }))
  const metres = gather(uvs, 2, wedges).map((value, i) => value * metresPerUv[chartOfWedge[wedges[i >> 1]]])
  const boxOf = (i: number) => boxes[chartOfWedge[wedges[i >> 1]]]
  for (let i = 0; i < metres.length; i++) boxOf(i).low[i & 1] = Math.min(boxOf(i).low[i & 1], metres[i])
  for (let i = 0; i < metres.length; i++) {
    metres[i] -= boxOf(i).low[i & 1]
    boxOf(i).size[i & 1] = Math.max(boxOf(i).size[i & 1], metres[i])
  }
  const width = Math.sqrt(boxes.reduce((sum, { size }) => sum + size[0] * size[1], 0))
  let [x, y, bottom, side] = [0, 0, 0, 0]
  for (const box of boxes.toSorted((a, b) => b.size[1] - a.size[1])) {
    if (x > width) [x, y] = [0, bottom]
    box.at = [x, y]
    x += box.size[0]
    bottom = Math.max(bottom, y + box.size[1])
    side = Math.max(side, x, bottom)
  }
  return metres.map((value, i) => (value + boxOf(i).at[i & 1]) / side)
}

function isBakeable(cloth: Cloth): boolean {
  if (!cloth.uvs.every((value) => value >= 0 && value <= 1)) return false
  if (signedUvAreas(cloth).reduce((sum, area) => sum + Math.abs(area), 0) < LEAST_FILL) return false
  return (
    shareOf(cloth, [...distortedFaces(cloth), ...overlappedFaces(gather(cloth.uvs, 2, cloth.wedges))]) <= MOST_FAULTY
  )
}

function shareOf(cloth: Cloth, faces: number[]): number {
  const areas = faceAreas(cloth)
  return faces.reduce((sum, face) => sum + areas[face], 0) / areas.reduce((sum, area) => sum + area, 0)
}

/** The faces whose UVs are far from their panel's usual scale in some direction, and would be a smear or a waste. */
function distortedFaces(cloth: Cloth): number[] {
  const { positions, indices, wedges, uvs, chartOfWedge, chartAreas } = chartCloth(cloth)
  const [areas, uvAreas] = [faceAreas(cloth), signedUvAreas(cloth)]
  const logScales = areas.map((area, face) => Math.log(Math.abs(uvAreas[face]) / area) / 2)
  const [sums, weights] = [new Float64Array(chartAreas.length), new Float64Array(chartAreas.length)]
  for (const [face, logScale] of logScales.entries()) {
    if (!Number.isFinite(logScale)) continue
    sums[chartOfWedge[wedges[face * 3]]] += logScale * areas[face]
    weights[chartOfWedge[wedges[face * 3]]] += areas[face]
  }
  return [...areas.keys()].filter((face) => {
    const panel = chartOfWedge[wedges[face * 3]]
    const usual = sums[panel] / weights[panel]
    if (!(Math.abs(logScales[face] - usual) < Math.log(MOST_STRETCH))) return true
    for (let corner = face * 3; corner < face * 3 + 3; corner++) {
      const [from, to] = [wedges[corner] * 2, wedges[nextCorner(corner)] * 2]
      const length = Math.hypot(uvs[to] - uvs[from], uvs[to + 1] - uvs[from + 1]) / Math.exp(usual)
      if (length > MOST_STRETCH * distanceBetween(positions, indices[corner], indices[nextCorner(corner)]) + SLACK)
        return true
    }
    return false
  })
}

/** The cloth with some faces cut out of their panels and flattened into new ones. */
async function withUnwrapped(cloth: Cloth, faces: number[]): Promise<Cloth> {
  if (faces.length === 0) return cloth
  const { positions, indices: indexData } = selectFaces(cloth, faces).cloth
  // In millimetres, since xatlas drops faces under a fixed area.
  const vertexPositionData = positions.map((metres) => metres * 1000)
  const counts = { vertexCount: positions.length / 3, indexCount: indexData.length }
  const unwrapped = await generate((atlas) =>
    atlas.addMesh({ vertexPositionData, vertexPositionStride: 12, indexData, ...counts }),
  )
  const uvs = gather(cloth.uvs, 2, cloth.wedges)
  for (const [at, face] of faces.entries()) uvs.set(unwrapped.subarray(at * 6, at * 6 + 6), face * 6)
  return withCornerValues(cloth, undefined, uvs)
}

/**
 * Packs each panel at its true size, since fabrics tile at different sizes. Each is also nudged by its own amount:
 * xatlas would take a front and a back that share their UVs for one panel.
 */
async function packed(cloth: Cloth): Promise<Float32Array> {
  const panels = chartCloth(cloth)
  const { wedges: indexData, chartOfWedge, metresPerUv } = panels
  const vertexUvData = panels.uvs.map((value, at) => {
    const panel = chartOfWedge[at >> 1]
    return panel < 0 ? 0 : value * 1000 * metresPerUv[panel] + panel * NUDGE_MM
  })
  const counts = { vertexCount: vertexUvData.length / 2, indexCount: indexData.length }
  const uvs = await generate((atlas) => atlas.addUvMesh({ vertexUvData, vertexStride: 8, indexData, ...counts }))
  settleSlivers(cloth, uvs)
  return uvs
}

/** UVs for each corner of the mesh that `add` gives to xatlas. Those of a face that it leaves out are zero. */
async function generate(add: (atlas: Atlas) => void): Promise<Float32Array> {
  const watlas = await import('watlas')
  await watlas.Initialize()
  const atlas = new watlas.Atlas()
  try {
    add(atlas)
    atlas.computeCharts({})
    // With a resolution alone, the scale is an estimate and the atlas grows to fit: there is always one.
    atlas.packCharts(PACKING)
    const mesh = atlas.getMesh(0)
    const wedges = new Uint32Array(mesh.indexCount)
    mesh.getIndexArray(wedges)
    const uvs = new Float32Array(mesh.vertexCount * 2)
    for (let wedge = 0; wedge * 2 < uvs.length; wedge++) {
      const { uv, chartIndex } = mesh.getVertex(wedge)
      if (chartIndex >= 0) uvs.set([uv[0] / atlas.width, uv[1] / atlas.height], wedge * 2)
    }
    return gather(uvs, 2, wedges)
  } finally {
    atlas.delete()
  }
}

/** xatlas leaves out faces with no area. Each takes the texel of a neighbour's corner, which has its colour. */
function settleSlivers({ indices, positions }: Cloth, uvs: Float32Array): void {
  const isPlaced = (corner: number): boolean => uvs[corner * 2] > 0 || uvs[corner * 2 + 1] > 0
  const placedAt = new Int32Array(positions.length / 3)
  for (let corner = 0; corner < indices.length; corner++) if (isPlaced(corner)) placedAt[indices[corner]] = corner
  for (let first = 0; first < indices.length; first += 3) {
    if (isPlaced(first) && isPlaced(first + 1) && isPlaced(first + 2)) continue
    const near = Math.max(...gather(placedAt, 1, indices.subarray(first, first + 3)))
    for (let corner = first; corner < first + 3; corner++) uvs.copyWithin(corner * 2, near * 2, near * 2 + 2)
  }
}
