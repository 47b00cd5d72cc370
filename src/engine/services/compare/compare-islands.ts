import type { IslandFigures } from '../../../shared/engine-comparison'

/**
 * Matches each of the studio's islands to one of ours with the same vertex count and heights, preferring the same
 * number.
 */
export function matchIslands(theirs: IslandFigures[], ours: IslandFigures[]): (number | null)[] {
  const slack = ours.reduce((most, { z_min = 0, z_max = 0 }) => Math.max(most, z_max - z_min), 0) / 1000
  const isNear = (a?: number, b?: number): boolean => a === undefined || b === undefined || Math.abs(a - b) <= slack
  const isLike = (a: IslandFigures, b?: IslandFigures): boolean =>
    a.verts === b?.verts && isNear(a.z_min, b.z_min) && isNear(a.z_max, b.z_max)
  const free = new Map<number, number[]>()
  for (const [index, { verts }] of ours.entries()) {
    if (isLike(ours[index], theirs[index])) continue
    if (!free.get(verts)?.push(index)) free.set(verts, [index])
  }
  return theirs.map((island, index) => {
    if (isLike(island, ours[index])) return index
    const candidates = free.get(island.verts) ?? []
    const found = candidates.findIndex((candidate) => isLike(island, ours[candidate]))
    return found < 0 ? null : candidates.splice(found, 1)[0]
  })
}
