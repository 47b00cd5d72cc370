/** What an artist has put on the vertices of a cloth, as values for the simplifier to keep the shape of. */
import type { Attribute } from '../../../shared/model'
import { gather } from '../../core/geometry/cloth'
import type { Charted } from './uv-charts'

/** Against position error as a share of the cloth's size: a whole step of colour, and a metre of a morph target. */
const COLOR_WEIGHT = 0.05
const MORPH_WEIGHT = 1

type Column = Attribute & { weight: number }

/** `given`, the vertex colours and the reach of the morph targets for some wedges, as meshoptimizer takes attributes. */
export function withPaint(cloth: Charted, wedges: Uint32Array, given: Column[]): [Float32Array, number, number[]] {
  const columns = [...given]
  const color = cloth.attributes?.COLOR_0
  if (color?.values.some((value, i) => value !== color.values[i % color.size])) {
    columns.push({ size: color.size, values: gather(color.values, color.size, wedges), weight: COLOR_WEIGHT })
  }
  if (cloth.targets) {
    const reach = new Float32Array(wedges.length)
    const vertices = gather(cloth.vertexOfWedge, 1, wedges)
    for (const target of cloth.targets) {
      const offsets = gather(target.positions, 3, vertices)
      for (let i = 0; i < reach.length; i++) {
        reach[i] = Math.max(reach[i], Math.hypot(offsets[i * 3], offsets[i * 3 + 1], offsets[i * 3 + 2]))
      }
    }
    columns.push({ size: 1, values: reach, weight: MORPH_WEIGHT })
  }
  const weights = columns.flatMap(({ size, weight }) => Array<number>(size).fill(weight))
  if (columns.length === 1) return [columns[0].values, weights.length, weights]
  const rows = new Float32Array(wedges.length * weights.length)
  let first = 0
  for (const { size, values } of columns) {
    for (let i = 0; i < values.length; i++) rows[((i / size) | 0) * weights.length + first + (i % size)] = values[i]
    first += size
  }
  return [rows, weights.length, weights]
}
