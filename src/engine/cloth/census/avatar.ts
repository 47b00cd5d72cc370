import type { CensusIsland } from '../../../shared/census'
import { nextCorner, OPEN } from '../../core/geometry/edge-links'
import { boundsOfIslands, type FaceIslands } from './islands'
import { areaOf, sewnPieces } from './pieces'
import type { SewnSurface } from './surface'

const AVATAR_NAME = /(^|[^a-z])(avatar|mann?e(qu|k)in)([^a-z]|$)/i
/** These limits on an avatar are shares of the whole file's height. */
const LEAST_HEIGHT = 0.85
const HEAD_HEIGHT = 0.13
/**
 * These limits are shares of the figure's own height. A catsuit's open edges add up to more than an avatar's, and thick
 * cloth is thinner than one.
 */
const MOST_OPEN_LENGTH = 0.5
const LEAST_THICKNESS = 0.012
/** Without this much cloth beside it, a closed figure is the garment itself: a mascot suit, or a boot. */
const LEAST_CLOTH_SHARE = 0.05
/** The most that a standing figure measures from front to back, and the least from side to side, over its height. */
const MOST_DEPTH = 0.33
const LEAST_WIDTH = 0.18

/** The islands that are the avatar rather than cloth: by name, or as a closed, solid figure that the cloth hangs on. */
export function findAvatar(islands: CensusIsland[], surface: SewnSurface, { ofFace }: FaceIslands): CensusIsland[] {
  const named = islands.filter(({ groups, materials }) =>
    [groups, materials].some((names) => names.every((name) => AVATAR_NAME.test(name))),
  )
  if (named.length > 0 && named.length < islands.length) return named
  const whole = boundsOfIslands(islands)
  const height = whole.z_max - whole.z_min
  // A garment alone hangs at the height where it is worn; a figure stands on the floor or about the origin.
  const reachesFloor = whole.z_min < HEAD_HEIGHT * height
  if (islands.length < 2 || !reachesFloor || whole.x_max - whole.x_min < LEAST_WIDTH * height) return []

  const { pieces, pieceOf } = sewnPieces(surface, ofFace, islands)
  const figure = pieces.find((piece, number) => {
    const { y_min, y_max, z_min, z_max } = boundsOfIslands(piece)
    if (z_max - z_min < LEAST_HEIGHT * height || y_max - y_min > MOST_DEPTH * height) return false
    const clothShare = 1 - areaOf(piece) / areaOf(islands)
    return (
      clothShare >= LEAST_CLOTH_SHARE && isSolid(surface, (face) => pieceOf[ofFace[face]] === number, z_max - z_min)
    )
  })
  if (!figure) return []
  // Eyes, lashes and teeth are loose pieces within the head. A hat or hair would reach its top.
  const { z_max } = boundsOfIslands(figure)
  const members = new Set(figure)
  const isInHead = (island: CensusIsland): boolean =>
    island.z_min > z_max - HEAD_HEIGHT * height &&
    island.z_max < z_max - 0.02 * height &&
    island.x_max - island.x_min < 0.075 * height
  return islands.filter((island) => members.has(island) || isInHead(island))
}

function isSolid(surface: SewnSurface, has: (face: number) => boolean, height: number): boolean {
  const { positions, indices, areas, areaVectors, across, faults } = surface
  let area = 0
  let volume = 0
  let openLength = 0
  let origin = -1
  for (let corner = 0; corner < indices.length && openLength < MOST_OPEN_LENGTH * height; corner++) {
    const face = (corner / 3) | 0
    if (faults[face] || !has(face)) continue
    const axis = corner % 3
    if (origin < 0) origin = indices[corner] * 3
    area += areas[face] / 3
    volume += (areaVectors[corner] * (positions[indices[face * 3] * 3 + axis] - positions[origin + axis])) / 3
    if (across[corner] !== OPEN) continue
    const [from, to] = [indices[corner] * 3, indices[nextCorner(corner)] * 3]
    openLength += Math.hypot(...[0, 1, 2].map((i) => positions[to + i] - positions[from + i]))
  }
  return openLength < MOST_OPEN_LENGTH * height && Math.abs(volume) / area > LEAST_THICKNESS * height
}
