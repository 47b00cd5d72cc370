import { type Census, strayVertices } from '../census'

/** The slack that a fresh export is allowed, as shares. A larger change means another pattern, or another unit. */
const VERTEX_SLACK = 0.25
const HEIGHT_SLACK = 0.08
/**
 * The slack in area. A finer or coarser mesh of one pattern has the same area, and one that has lost faces has less.
 */
const AREA_SLACK = 0.05
const MOST_DESCRIBED = 8

type Span = [number, number]

export interface ExpectedIslands {
  count: number
  max_stray_verts: number
  mapped: Record<string, { verts: Span; z: Span; area: [number, null] }>
}

/** An `expect.islands` block that this census passes, and that an export with renumbered islands or lost faces would not. */
export function expectIslands({ islands, findings, z_min, z_max }: Census): ExpectedIslands {
  const slack = HEIGHT_SLACK * (z_max - z_min) || 1
  const decimals = Math.min(20, Math.max(0, 1 - Math.floor(Math.log10(slack))))
  const largest = islands.filter((island) => !island.avatar).sort((a, b) => b.area - a.area)
  const mapped: ExpectedIslands['mapped'] = {}
  for (const island of largest.slice(0, MOST_DESCRIBED)) {
    mapped[island.index] = {
      verts: [Math.floor(island.verts * (1 - VERTEX_SLACK)), Math.ceil(island.verts * (1 + VERTEX_SLACK))],
      z: [Number((island.z_min - slack).toFixed(decimals)), Number((island.z_max + slack).toFixed(decimals))],
      area: [Number((island.area * (1 - AREA_SLACK)).toPrecision(3)), null],
    }
  }
  return { count: islands.length, max_stray_verts: Math.ceil(strayVertices(findings) * (1 + VERTEX_SLACK)), mapped }
}
