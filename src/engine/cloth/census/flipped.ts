/**
 * Finds panels that are wound against the cloth that they are sewn to.
 *
 * Winding decides, not the way that a face looks: a turned-down waistband faces inward and is wound rightly. A collar
 * that was reversed so that it shows its right side once folded is wound wrongly on purpose, and is left too.
 */
import type { SewnSurface } from './surface'

/** A panel lies folded over its neighbour when, as wound, their normals agree this well on average. */
const FOLDED_COSINE = 0.3
/** With this share of the area, one winding wins outright. Below it, the one that faces outward does. */
const MAJORITY = 0.75

/** Finds the faces that are wound against their neighbours, and marks them in `surface.flipped`. */
export function findFlippedFaces(surface: SewnSurface): void {
  const { indices, across, faults, flipped } = surface
  const sides = new Uint8Array(faults.length)
  const queue = new Uint32Array(faults.length)
  for (let corner = 0; corner < across.length; corner++) {
    const other = across[corner]
    if (other < 0 || indices[other] !== indices[corner]) continue
    const face = (corner / 3) | 0
    if (sides[face] || faults[face]) continue
    const piece = splitBySide(surface, face, sides, queue)
    if (piece.every((member) => sides[member] === 1)) continue
    const wrongSide = wrongSideOf(surface, piece, sides)
    for (const member of piece) flipped[member] = +(sides[member] === wrongSide)
    spareFolds(surface, piece)
  }
}

/**
 * Floods one sewn piece, giving each face side 1 or 2 by its winding, and returns the piece's faces. All cloth that is
 * wound alike is taken before a seam is crossed, so a few tangled faces cannot set a panel against itself.
 */
function splitBySide(
  { indices, across }: SewnSurface,
  start: number,
  sides: Uint8Array,
  queue: Uint32Array,
): Uint32Array {
  let used = 0
  const seeds = [start, 1]
  for (let seed = 0; seed < seeds.length; seed += 2) {
    const side = seeds[seed + 1]
    if (sides[seeds[seed]]) continue
    sides[seeds[seed]] = side
    queue[used++] = seeds[seed]
    for (let i = used - 1; i < used; i++) {
      for (let corner = queue[i] * 3; corner < queue[i] * 3 + 3; corner++) {
        const other = across[corner]
        const neighbour = (other / 3) | 0
        if (other < 0 || sides[neighbour]) continue
        if (indices[other] === indices[corner]) seeds.push(neighbour, 3 - side)
        else {
          sides[neighbour] = side
          queue[used++] = neighbour
        }
      }
    }
  }
  return queue.subarray(0, used)
}

function wrongSideOf(
  { positions, indices, areas, areaVectors }: SewnSurface,
  piece: Uint32Array,
  sides: Uint8Array,
): number {
  let area = 0
  let firstArea = 0
  for (const face of piece) {
    area += areas[face]
    if (sides[face] === 1) firstArea += areas[face]
  }
  if (firstArea >= MAJORITY * area) return 2
  if (area - firstArea >= MAJORITY * area) return 1
  // This is the signed volume about the piece's centre, as if every face were wound like side 1.
  let volume = 0
  for (let axis = 0; axis < 3; axis++) {
    let centre = 0
    for (const face of piece) centre += (positions[indices[face * 3] * 3 + axis] * areas[face]) / area
    for (const face of piece) {
      const share = areaVectors[face * 3 + axis] * (positions[indices[face * 3] * 3 + axis] - centre)
      volume += sides[face] === 1 ? share : -share
    }
  }
  return volume >= 0 ? 2 : 1
}

/** Unmarks each flipped panel that is folded back over the cloth at its seam. Sharp creases divide panels. */
function spareFolds(surface: SewnSurface, piece: Uint32Array): void {
  const { across, flipped, areas } = surface
  const panelled = new Set<number>()
  const folds: number[][] = []
  const neighboursOf = (face: number): number[] =>
    [across[face * 3], across[face * 3 + 1], across[face * 3 + 2]].flatMap((other) =>
      other < 0 ? [] : (other / 3) | 0,
    )
  const continues = (face: number, neighbour: number): boolean =>
    flipped[neighbour] === 1 && cosineBetween(surface, face, neighbour) >= 0

  for (const start of piece) {
    if (!flipped[start] || panelled.has(start)) continue
    const panel = [start]
    /** For each face of the panel, the rightly wound face at the nearest point of the seam. */
    const references = new Map<number, number>()
    panelled.add(start)
    for (const face of panel) {
      for (const neighbour of neighboursOf(face)) {
        if (!flipped[neighbour]) references.set(face, neighbour)
        else if (!panelled.has(neighbour) && continues(face, neighbour)) {
          panelled.add(neighbour)
          panel.push(neighbour)
        }
      }
    }
    let agreement = 0
    for (const [face, reference] of references) {
      agreement += areas[face] * (cosineBetween(surface, face, reference) - FOLDED_COSINE)
      for (const neighbour of neighboursOf(face)) {
        if (!references.has(neighbour) && continues(face, neighbour)) references.set(neighbour, reference)
      }
    }
    if (agreement > 0) folds.push(panel)
  }
  for (const panel of folds) for (const face of panel) flipped[face] = 0
}

function cosineBetween({ areaVectors, areas }: SewnSurface, a: number, b: number): number {
  let sum = 0
  for (let axis = 0; axis < 3; axis++) sum += areaVectors[a * 3 + axis] * areaVectors[b * 3 + axis]
  return sum / (areas[a] * areas[b] || 1)
}
