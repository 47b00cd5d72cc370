/** Lays chains of bones down free cloth, and says which chains each vertex follows. */
import type { Mesh, Vec3 } from '../../../shared/model'
import { BUILDS } from './builds'
import { azimuthOf, crossingsAt, type FreeCloth, widestGap } from './free-cloth'

/** The lengths that bones should have, and the widths of cloth that chains should hold, in metres on an adult. */
const BONE_LENGTH = 0.21
const CHAIN_SPACING = 0.08
/** A strand's root is this far below the top of its own cloth, so that it can bend there without tearing the band. */
const STRAND_NECK = 0.03
/** Cloth with a gap of this angle all the way down, such as a coat, is open there. */
const OPENING = (14 * Math.PI) / 180
const LEVELS = 8
const TURN = 2 * Math.PI

export interface ChainLayout {
  /** For each chain, its root and then each bone's tail. All have the same number of bones. */
  chains: Vec3[][]
  /** For each chain, whether cloth joins it to the next. */
  isLinked: boolean[]
  /** The chains that a vertex follows, with their shares. Empty for cloth that stays with the body. */
  follows(vertex: number): [chain: number, share: number][]
}

export function layChains(cloth: Mesh, free: FreeCloth, mostBones: number): ChainLayout {
  const { positions } = cloth
  const hem = free.isLoose.reduce(
    (least, isLoose, vertex) => (isLoose ? Math.min(least, positions[vertex * 3 + 2]) : least),
    free.line,
  )
  const wanted = Math.round((free.line - hem) / (BONE_LENGTH * free.size) + 0.3)
  const [fewest, most] = BUILDS[free.kind].rows
  const rows = Math.max(fewest, Math.min(most, wanted))
  if (free.kind === 'strands') return layInStrands(cloth, free, rows, mostBones)
  return layInSheets(cloth, free, hem, rows, mostBones)
}

/** Each strand follows one chain, with a few neighbours. Between two chains, it would be dragged through a leg. */
function layInStrands(
  cloth: Mesh,
  { strands, centre, line, size }: FreeCloth,
  rows: number,
  bones: number,
): ChainLayout {
  const { positions } = cloth
  const mean = (vertices: number[], axis: number): number =>
    vertices.reduce((sum, vertex) => sum + positions[vertex * 3 + axis], 0) / vertices.length
  const placed = strands.map((vertices) => ({ vertices, at: azimuthOf(mean(vertices, 0), mean(vertices, 1), centre) }))
  const groups = groupsOf(
    placed.sort((a, b) => a.at - b.at),
    Math.floor(bones / rows),
  )
  const chainOf = new Map(
    groups.flatMap((group, chain) => group.flatMap(({ vertices }) => vertices.map((vertex) => [vertex, chain]))),
  )
  const chains = groups.map((group, chain) => {
    const heights = group.map(({ vertices }) => vertices.map((vertex) => positions[vertex * 3 + 2]))
    const top = Math.min(line, ...heights.map((own) => Math.max(...own) - STRAND_NECK * size))
    return chainThrough(top, Math.min(...heights.flat()), rows, (height) =>
      crossingsAt(cloth, height, (vertex) => chainOf.get(vertex) === chain),
    )
  })
  return {
    chains,
    isLinked: chains.map(() => false),
    follows: (vertex) => (chainOf.has(vertex) ? [[chainOf.get(vertex) as number, 1]] : []),
  }
}

/** Splits sorted strands into at most `count` runs, the widest of which is as narrow as it can be. */
function groupsOf<Strand extends { at: number }>(strands: Strand[], count: number): Strand[][] {
  const within = (angle: number): Strand[][] => {
    const groups: Strand[][] = []
    for (const strand of strands) {
      const last = groups.at(-1)
      if (last && strand.at - last[0].at < angle) last.push(strand)
      else groups.push([strand])
    }
    return groups
  }
  let [narrow, wide] = [0, TURN + 1]
  while (wide - narrow > 1e-3) {
    const angle = (narrow + wide) / 2
    if (within(angle).length > count) narrow = angle
    else wide = angle
  }
  return within(wide)
}

/** A range of azimuths that cloth covers. A ring's is a whole turn. */
interface Sheet {
  from: number
  span: number
}

/** Vertices follow the two chains on either side of them, by their place alone, so that layers and trims move as one. */
function layInSheets(cloth: Mesh, free: FreeCloth, hem: number, rows: number, bones: number): ChainLayout {
  const { positions } = cloth
  const { centre, line, isLoose, size } = free
  const crossings = new Map<number, [number, number][]>()
  const at = (height: number): [number, number][] => {
    if (!crossings.has(height))
      crossings.set(
        height,
        crossingsAt(cloth, height, (vertex) => isLoose[vertex]),
      )
    return crossings.get(height) ?? []
  }
  const heights = Array.from({ length: LEVELS }, (_, level) => line - ((line - hem) * level) / LEVELS)
  const sheets = findSheets(cloth, free, heights[2])
  const into = (sheet: Sheet, x: number, y: number): number => {
    const margin = (TURN - sheet.span) / 2
    return ((((azimuthOf(x, y, centre) - sheet.from + margin) % TURN) + TURN) % TURN) - margin
  }
  const sheetAt = (x: number, y: number): Sheet => {
    const outside = sheets.map((sheet) => Math.abs(into(sheet, x, y) - sheet.span / 2) - sheet.span / 2)
    return sheets[outside.indexOf(Math.min(...outside))]
  }
  const radius = heights.flatMap(at).reduce((sum, [x, y], _, all) => {
    return sum + Math.hypot(x - centre[0], y - centre[1]) / all.length
  }, 0)
  const wanted = sheets.map(({ span }) => (span * radius) / (CHAIN_SPACING * size) + (span < TURN ? 1 : 0))
  const thinning = Math.min(1, Math.floor(bones / rows) / wanted.reduce((sum, count) => sum + count))
  const kneeHeight = free.legs.legs[0].joints[1]?.[2] ?? -Infinity
  const bends = free.kind === 'skirt' && hem < kneeHeight - 0.12 * size && line > kneeHeight + 0.05 * size
  const knee = bends ? kneeHeight : undefined
  const layout: ChainLayout = { chains: [], isLinked: [], follows: () => [] }
  const placers = new Map<Sheet, (x: number, y: number, z: number) => [number, number][]>()
  for (const [index, sheet] of sheets.entries()) {
    const isRing = sheet.span >= TURN
    const most = Math.max(2, Math.floor(wanted[index] * thinning + 1e-6))
    // A ring has an even number of chains, so that its two sides are alike.
    const count = isRing ? most - (most % 2) : most
    const edges = heights.map((height) => {
      const angles = at(height).flatMap(([x, y]) => (sheetAt(x, y) === sheet ? into(sheet, x, y) : []))
      return isRing || angles.length < 2 ? [0, sheet.span] : [Math.min(...angles), Math.max(...angles)]
    })
    /** A point's place across the sheet, in chains from the first. An open sheet has a chain down each edge. */
    const across = (x: number, y: number, z: number): number => {
      if (isRing) return ((into(sheet, x, y) / TURN) * count + count - 0.5) % count
      const level = Math.min(LEVELS - 1, Math.max(0, ((line - z) / (line - hem)) * LEVELS))
      const [above, below] = [edges[Math.floor(level)], edges[Math.ceil(level)]]
      const [from, to] = [0, 1].map((side) => above[side] + (below[side] - above[side]) * (level % 1))
      return Math.min(1, Math.max(0, (into(sheet, x, y) - from) / (to - from || 1))) * (count - 1)
    }
    const first = layout.chains.length
    const isNear = (chain: number, x: number, y: number, z: number, reach: number): boolean => {
      const apart = Math.abs(across(x, y, z) - chain)
      return sheetAt(x, y) === sheet && Math.min(apart, isRing ? count - apart : apart) <= reach
    }
    const hems = new Array(count).fill(line - 0.1 * size)
    for (let vertex = 0; vertex < isLoose.length; vertex++) {
      const [x, y, z] = positions.subarray(vertex * 3, vertex * 3 + 3)
      if (!isLoose[vertex] || sheetAt(x, y) !== sheet) continue
      const chain = Math.round(across(x, y, z)) % count
      hems[chain] = Math.min(hems[chain], z)
    }
    for (let chain = 0; chain < count; chain++) {
      const pointsAt = (height: number): [number, number][] =>
        [0.3, 0.6, 1.2]
          .map((reach) => at(height).filter(([x, y]) => isNear(chain, x, y, height, reach)))
          .find((points) => points.length > 0) ?? []
      layout.chains.push(chainThrough(line, hems[chain], rows, pointsAt, knee))
      layout.isLinked.push(isRing || chain < count - 1)
    }
    placers.set(sheet, (x, y, z) => {
      const place = across(x, y, z)
      const chain = Math.min(Math.floor(place), isRing ? count - 1 : count - 2)
      return [
        [first + chain, chain + 1 - place],
        [first + ((chain + 1) % count), place - chain],
      ]
    })
  }
  layout.follows = (vertex) => {
    const [x, y, z] = positions.subarray(vertex * 3, vertex * 3 + 3)
    return (isLoose[vertex] && placers.get(sheetAt(x, y))?.(x, y, z)) || []
  }
  return layout
}

/** Splits the turn round the body at each opening that runs from a height down to the hem. */
function findSheets({ positions, indices }: Mesh, { centre, isLoose }: FreeCloth, below: number): Sheet[] {
  const DEGREES = 360
  const isCovered = new Uint8Array(DEGREES)
  for (let corner = 0; corner < indices.length; corner += 3) {
    const corners = [...indices.subarray(corner, corner + 3)]
    if (corners.some((vertex) => !isLoose[vertex]) || corners.every((vertex) => positions[vertex * 3 + 2] > below))
      continue
    const gap = widestGap(corners.map((vertex) => azimuthOf(positions[vertex * 3], positions[vertex * 3 + 1], centre)))
    const start = Math.round(((gap.middle + gap.angle / 2) / TURN) * DEGREES) + DEGREES
    for (let step = 0; step <= (1 - gap.angle / TURN) * DEGREES; step++) isCovered[(start + step) % DEGREES] = 1
  }
  const covered = [...isCovered.keys()].filter((degree) => isCovered[degree]).map((degree) => (degree / DEGREES) * TURN)
  const next = (index: number): number => covered[index + 1] ?? covered[0] + TURN
  const openings = [...covered.keys()].filter((index) => next(index) - covered[index] > OPENING)
  if (openings.length === 0) return [{ from: 0, span: TURN }]
  return openings.map((index, opening) => {
    const from = next(index) % TURN
    return { from, span: (covered[openings[(opening + 1) % openings.length]] - from + TURN) % TURN }
  })
}

/**
 * A chain through the middle of the points that `pointsAt` finds at each joint's height. Its bones are of equal height,
 * except that one joint lies at the `knee`, so that the cloth bends where the leg does.
 */
function chainThrough(
  top: number,
  hem: number,
  rows: number,
  pointsAt: (height: number) => [number, number][],
  knee?: number,
): Vec3[] {
  const upper =
    knee === undefined || knee < hem + 0.05
      ? rows
      : Math.min(rows - 1, Math.max(1, Math.round((rows * (top - knee)) / (top - hem))))
  const bend = knee === undefined || upper === rows ? hem : knee
  const heights = Array.from({ length: rows + 1 }, (_, row) =>
    row <= upper ? top - ((top - bend) * row) / upper : bend - ((bend - hem) * (row - upper)) / (rows - upper),
  )
  // The hem itself is uneven, so the last joint is found a little above it.
  const found = heights.map((height, row) => pointsAt(row === rows ? hem + (0.15 * (top - hem)) / rows : height))
  return heights.map((height, row) => {
    const points = [...found.slice(row), ...found.slice(0, row).reverse()].find((own) => own.length > 0) ?? [[0, 0]]
    const mean = (axis: number): number => points.reduce((sum, point) => sum + point[axis], 0) / points.length
    return [mean(0), mean(1), height]
  })
}
