/** Finds the loose pieces of a body's skin that stand over the rest of it, such as a shoulder plate or a buckle. */
import type { Mesh } from '../../../shared/model'
import { sampleByArea } from '../../core/geometry/area-sample'
import { gather } from '../../core/geometry/cloth'
import { faceAreas, pointAt } from '../../core/geometry/mesh'
import { Solid } from '../../core/geometry/solid'
import { piecesOf } from '../../core/geometry/topology'
import { LAYER_REACH } from './inner-clearance'

/** A piece with more than this share of the skin's area is a part of the body. */
const LARGEST = 0.04
const SAMPLES = 40
/** This share of a trapping lies within reach of the large pieces. A hand or a shin reaches farther. */
const LEAST_OVER = 0.95

export interface SplitSkin {
  base: Mesh
  trappings: Mesh
}

const known = new WeakMap<Mesh, SplitSkin | undefined>()

/**
 * Splits the skin into its trappings and the rest, or gives undefined if it has none. Cloth can lie under a trapping
 * without being inside the body, so it needs a separate push to get over it.
 */
export function splitTrappings(skin: Mesh): SplitSkin | undefined {
  if (!known.has(skin)) known.set(skin, split(skin))
  return known.get(skin)
}

function split(skin: Mesh): SplitSkin | undefined {
  const { positions, indices } = skin
  const { count, ofVertex } = piecesOf(indices, positions.length / 3)
  if (count < 2) return undefined
  const pieces = Array.from({ length: count }, () => ({ faces: [] as number[], area: 0 }))
  for (const [face, area] of faceAreas(skin).entries()) {
    const piece = pieces[ofVertex[indices[face * 3]]]
    piece.faces.push(face)
    piece.area += area
  }
  const meshOf = (some: typeof pieces): Mesh => ({
    positions,
    indices: gather(
      indices,
      3,
      some.flatMap(({ faces }) => faces),
    ),
  })
  const largest = LARGEST * pieces.reduce((sum, { area }) => sum + area, 0)
  const [small, large] = [true, false].map((isSmall) => pieces.filter(({ area }) => area <= largest === isSmall))
  if (small.length === 0 || large.length === 0) return undefined
  const under = new Solid(meshOf(large))
  const standsOver = (piece: Mesh): boolean => {
    const { points, faces } = sampleByArea(piece, faceAreas(piece), SAMPLES)
    const heights = Array.from(faces, (_, i) => under.signedDistance(...pointAt(points, i), LAYER_REACH))
    return (
      heights.some((height) => height > 0) &&
      heights.filter((height) => height < LAYER_REACH).length >= LEAST_OVER * faces.length
    )
  }
  const loose = new Set(small.filter((piece) => standsOver(meshOf([piece]))))
  if (loose.size === 0) return undefined
  return { base: meshOf(pieces.filter((piece) => !loose.has(piece))), trappings: meshOf([...loose]) }
}
