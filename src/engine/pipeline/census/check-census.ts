import { type Census, type CensusIsland, strayVertices } from '../../../shared/census'
import { type Range, rangeEnds } from '../../../shared/config/fields'
import type { Config } from '../../../shared/config/schema'
import type { GateFailure, GateReport } from '../../../shared/reports'
import { islandsOfParts } from '../../cloth/prepare/part-map'

type Expected = NonNullable<Config['expect']['islands']>
type Taken = Record<string, number[]>

export type CensusMetrics = { count: number; parts: Taken; unmapped: number[]; checked: number[] }

/** An island is a scrap, such as a stray face, when it has both this few triangles and this little of the area. */
const SCRAP_TRIS = 12
const SCRAP_AREA_SHARE = 0.001
const RENUMBERED = 'A new export may have renumbered the islands.'

/** Each key's name in a message, and the figures that must lie in its range. */
const MEASURES = {
  verts: ['vertex count', (island) => [island.verts]],
  tris: ['triangle count', (island) => [island.tris]],
  z: ['z extent', (island) => [island.z_min, island.z_max]],
  z_min: ['lowest point', (island) => [island.z_min]],
  z_max: ['highest point', (island) => [island.z_max]],
  z_span: ['height', (island) => [Number((island.z_max - island.z_min).toPrecision(12))]],
  area: ['area', (island) => [island.area]],
  x: ['x extent', (island) => [island.x_min, island.x_max]],
} satisfies Record<string, [string, (island: CensusIsland) => number[]]>

export function checkCensus(
  { parts, expect }: Config,
  { islands, findings }: Pick<Census, 'islands'> & Partial<Pick<Census, 'findings'>>,
): GateReport<CensusMetrics> {
  const taken = islandsOfParts(parts, islands)
  const failures = missingIslands(parts, islands.length)
  const { count, mapped = {}, require_all_mapped: mustMapAll = false } = expect.islands ?? {}
  if (count !== undefined && !isWithin([islands.length], count)) {
    const detail = `The source's island count is ${islands.length}; expected ${rangeText(count)}.`
    failures.push({ part: 'source', rule: 'count', detail })
  }

  const strays = strayVertices(findings ?? [])
  const mostStrays = expect.islands?.max_stray_verts ?? Infinity
  if (strays > mostStrays) {
    const detail = `No face uses ${strays} of the source's vertices; expected at most ${mostStrays}. The file may be cut short.`
    failures.push({ part: 'source', rule: 'max_stray_verts', detail })
  }

  const checked: number[] = []
  for (const [key, ranges] of Object.entries(mapped)) {
    const found = Object.hasOwn(taken, key) && !/^\d+$/.test(key) ? taken[key] : [Number(key)]
    const island = found.length === 1 ? islands[found[0]] : undefined
    if (!island) failures.push(unidentified(key, taken, islands.length))
    else {
      checked.push(island.index)
      const part = Object.keys(taken).find((name) => taken[name].includes(island.index)) ?? `island ${island.index}`
      failures.push(...outOfRange(island, ranges, part))
    }
  }

  const unmapped = unmappedIslands(islands, taken)
  const leftOut = unmapped.map(({ index, tris }) => `No part takes island ${index} (${tris} triangles).`)
  if (mustMapAll) {
    const rule = 'require_all_mapped'
    failures.push(...unmapped.map(({ index }, at) => ({ part: `island ${index}`, rule, detail: leftOut[at] })))
  }
  return {
    gate: 'g2',
    pass: failures.length === 0,
    checked_at_stage: 'census',
    metrics: { count: islands.length, parts: taken, unmapped: unmapped.map(({ index }) => index), checked },
    failures,
    warnings: mustMapAll ? [] : leftOut,
    artifacts: [],
  }
}

function missingIslands(parts: Config['parts'], count: number): GateFailure[] {
  return Object.entries(parts).flatMap(([part, { islands = [] }]) => {
    const missing = islands.filter((index) => index >= count)
    const detail = `There is no island ${missing.join(' or ')}: the source's last is ${count - 1}. ${RENUMBERED}`
    return missing.length > 0 ? { part, rule: 'islands', detail } : []
  })
}

function unidentified(key: string, taken: Taken, count: number): GateFailure {
  if (/^\d+$/.test(key)) {
    const detail = `Island ${key} is expected, but the source's last is ${count - 1}. ${RENUMBERED}`
    return { part: `island ${key}`, rule: 'mapped', detail }
  }
  const own = Object.hasOwn(taken, key) ? taken[key].length : 0
  const detail = `${key} takes ${own} islands, and a part stands for an island only when it takes one. Use numbers.`
  return { part: key, rule: 'mapped', detail }
}

function outOfRange(island: CensusIsland, ranges: Expected['mapped'][string], part: string): GateFailure[] {
  return (Object.keys(MEASURES) as (keyof typeof MEASURES)[]).flatMap((rule) => {
    const [name, measure] = MEASURES[rule]
    const [range, figures] = [ranges[rule], measure(island)]
    if (range === undefined || isWithin(figures, range)) return []
    const units = rule === 'verts' || rule === 'tris' ? '' : ' (source units)'
    const detail = `Island ${island.index}'s ${name} is ${figures.join(' to ')}; expected ${rangeText(range)}${units}.`
    return { part, rule, detail }
  })
}

/** Lists the islands that no part takes, other than the avatar, which is meant to be left out. */
function unmappedIslands(islands: CensusIsland[], taken: Taken): CensusIsland[] {
  const mapped = new Set(Object.values(taken).flat())
  const cloth = islands.filter(({ avatar }) => !avatar)
  const scrapArea = SCRAP_AREA_SHARE * cloth.reduce((sum, { area }) => sum + area, 0)
  return cloth.filter(({ index, tris, area }) => !mapped.has(index) && (tris > SCRAP_TRIS || area > scrapArea))
}

function isWithin(figures: number[], range: Range): boolean {
  const [low, high] = rangeEnds(range)
  return figures.every((figure) => figure >= low && figure <= high)
}

function rangeText(range: Range): string {
  const [low, high] = rangeEnds(range)
  if (low === high) return `exactly ${low}`
  if (low === -Infinity) return `at most ${high}`
  return high === Infinity ? `at least ${low}` : `${low} to ${high}`
}
