import type { Body, SourceMesh } from '../../../shared/model'
import { faceIslands } from '../../cloth/census/islands'
import { surfaceOf } from '../../cloth/census/surface'
import { type Alignment, alignPositions } from '../../cloth/prepare/align'
import type { GuessedPart } from '../../cloth/prepare/guess-parts'
import type { SwingKind } from '../../cloth/swing/builds'
import { findFreeCloth } from '../../cloth/swing/free-cloth'
import { compactIndices, gather } from '../../core/geometry/cloth'

/** Strands and capes look wrong unless they swing. A skirt is good either way, so the choice is the artist's. */
export const swingsByDefault = (kind: SwingKind | undefined): boolean => kind === 'strands' || kind === 'cape'

/** The kind of cloth that hangs free in a part of a source, if any does. */
export function freeKindOf(
  source: SourceMesh,
  { islands }: GuessedPart,
  alignment: Alignment,
  body: Body,
): SwingKind | undefined {
  const surface = surfaceOf(source)
  const { ofFace } = faceIslands(source)
  const isOwn = new Set(islands.map(({ index }) => index))
  const own = surface.indices.filter((_, corner) => isOwn.has(ofFace[Math.floor(corner / 3)]))
  const { indices, kept } = compactIndices(own, surface.positions.length / 3)
  return findFreeCloth({ positions: alignPositions(gather(surface.positions, 3, kept), alignment), indices }, body)
    ?.kind
}
