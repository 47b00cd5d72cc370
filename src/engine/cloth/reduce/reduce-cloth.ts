import type { Cloth } from '../../../shared/model'
import { sumOf } from '../../core/geometry/area-sample'
import { Bvh } from '../../core/geometry/bvh'
import { gather } from '../../core/geometry/cloth'
import { type Facts, factsOf } from './facts'
import { uncoveredFaces } from './holes'
import { lostPieces } from './lost-pieces'
import { hasCloseLayers, shootRays } from './shell-probes'
import { type Simplified, type SimplifyOptions, simplifyCloth } from './simplify-cloth'
import { SpareFaces } from './spare-faces'
import { stripCloth } from './strip-cloth'
import { widenRims } from './widen-rims'
import { zipSeams } from './zip-seams'

export interface Reduced extends Simplified {
  /** Faces that were dropped before the rest was simplified. */
  shellFaces: number
  threadFaces: number
  /** The area of the source, in square metres, that has no cloth near it any more. */
  lostArea: number
  /** For each piece that is gone, other than those faces: how far it stood from what is left, in metres. */
  lostPieces: number[]
}

/** Only a mesh within this many times its budget may have room for both shells and its stitches. */
const ROOMY_FACTOR = 4
/** Shells that each move by less than this share of the gap between them do not cross. */
const SAFE_SHARE = 0.2
const STITCH_ERROR = 0.0001
/** Cloth is in place within this many metres, plus this many times the simplifier's error, which is a mean. */
const LEAST_REACH = 0.002
const ERROR_SLACK = 2
const HOLE_SAMPLES = 600
const RIM_OVERLAP = 0.001
const MOST_ATTEMPTS = 3

/** Brings cloth to its triangle count. What cannot be seen goes first, and only where other cloth is left in its place. */
export async function reduceCloth(cloth: Cloth, given: SimplifyOptions): Promise<Reduced> {
  const facts = factsOf(cloth)
  const rays = shootRays(facts)
  const options = { ...given, canCross: facts.pieceAreas.length > 1 || hasCloseLayers(facts, rays) }
  const spare = SpareFaces.of(facts, rays)
  const isRoomy = facts.areas.length <= options.triangles * ROOMY_FACTOR
  const whole =
    !spare || isRoomy ? await simplifyCloth(cloth, { ...options, isLayered: spare !== undefined }) : undefined
  if (spare && !(whole && isFaithful(whole, spare, options))) {
    const reduced = await withoutSpare(cloth, facts, spare, options)
    if (reduced) return reduced
  }
  const simplified = whole ?? (await simplifyCloth(cloth, options))
  const result = new Bvh(simplified.cloth)
  const lostArea = lostAreaOf(facts, facts.areas, result, reachOf(simplified))
  return {
    ...simplified,
    shellFaces: 0,
    threadFaces: 0,
    lostArea,
    lostPieces: lostPieces(facts, simplified.vertices, result),
  }
}

function isFaithful({ cloth, error }: Simplified, spare: SpareFaces, { triangles }: SimplifyOptions): boolean {
  const limit = spare.count().threadFaces > 0 ? STITCH_ERROR : spare.thickness * SAFE_SHARE
  return cloth.indices.length <= triangles * 3 && error <= limit
}

/** Nothing, if dropping faces keeps leaving holes. */
async function withoutSpare(
  cloth: Cloth,
  facts: Facts,
  spare: SpareFaces,
  options: SimplifyOptions,
): Promise<Reduced | undefined> {
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const stripped = stripCloth(cloth, spare.groups, spare.thickness, options.isLocked)
    const sewn = spare.thickness > 0 ? zipSeams(stripped, options.isLocked) : stripped
    const simplified = await simplifyCloth(sewn, { ...options, isLayered: spare.isLayered })
    const isLocked = options.isLocked && gather(options.isLocked, 1, simplified.vertices)
    if (spare.thickness > 0) widenRims(simplified.cloth, RIM_OVERLAP, isLocked)
    const result = new Bvh(simplified.cloth)
    if (spare.keepUncovered(result, reachOf(simplified))) continue
    const weights = facts.areas.slice()
    for (let face = 0; face < weights.length; face++) if (spare.groups[face] >= 0) weights[face] = 0
    return {
      ...simplified,
      ...spare.count(),
      lostArea: lostAreaOf(facts, weights, result, reachOf(simplified)),
      lostPieces: lostPieces(facts, simplified.vertices, result, spare.groups),
    }
  }
  return undefined
}

const reachOf = ({ error }: Simplified): number => LEAST_REACH + ERROR_SLACK * error

function lostAreaOf(facts: Facts, areas: Float32Array, result: Bvh, reach: number): number {
  const share = uncoveredFaces(facts, areas, HOLE_SAMPLES, result, reach).length / HOLE_SAMPLES
  return share > 0 ? share * sumOf(areas, 0, areas.length) : 0
}
