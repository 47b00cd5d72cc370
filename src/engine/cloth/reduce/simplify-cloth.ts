import { MeshoptSimplifier, type SimplifierFlags } from 'meshoptimizer/simplifier'
import type { Cloth } from '../../../shared/model'
import { compactCloth, compactIndices, gather } from '../../core/geometry/cloth'
import { fitSurface } from './fit-surface'
import { type BendingJoint, ringPoints } from './joint-rings'
import { keepLayerOrder } from './layer-order'
import { withPaint } from './paint'
import { SEAM_RULES, type SeamRule, seamLocks } from './seam-locks'
import { thinBands } from './thin-bands'
import { type Charted, chartCloth, mendUvs, uvsInMetres } from './uv-charts'

export interface SimplifyOptions {
  triangles: number
  /** Cloth round these bends, so it keeps even rings of edges. */
  joints: BendingJoint[]
  /** 1 for each vertex that must stay, such as those of a seam with another part. */
  isLocked?: Uint8Array
  /** Cloth in close layers, such as pleats, needs faces that follow its folds more than it needs even ones. */
  isLayered?: boolean
  /** False where no cloth lies on other cloth, which saves looking for layers that cross. */
  canCross?: boolean
  /**
   * Whether the cloth will be baked. Its vertices may then leave the dense cloth, to bring its faces nearer to that.
   */
  isBaked?: boolean
  /**
   * Whether only the bake will use the cloth's UVs. Faces may then cross any seam, since the bake unwraps them again.
   */
  hasFreeSeams?: boolean
}

export interface Simplified {
  cloth: Cloth
  /** The old index of each vertex that is left. */
  vertices: Uint32Array
  /** The simplifier's estimate of how far the surface moved, in metres. */
  error: number
  /** Whether its vertices were moved to bring its faces nearer to the dense cloth. */
  isFitted: boolean
  /** Faces that had to be laid across a seam of UVs that are in use. */
  facesAcrossSeams: number
}

/** A quick first pass on a dense mesh stops at this many times the budget, or at this error in metres. */
const FIRST_PASS_FACTOR = 4
const FIRST_PASS_ERROR = 0.001
/** A looser rule on seams is tried only above this error, and taken only if it divides the error by this much. */
const HARMLESS_ERROR = 0.006
const SEAM_PREFERENCE = 1.5
/** Pleats that move more than this pass through each other, and look speckled. */
const HARMLESS_IN_LAYERS = 0.002
/** A chart with less area than this many of the faces to come is a scrap. */
const SCRAP_FACES = 4
/** The weight of a metre of texture slip against position error. */
const UV_WEIGHT = 10
/**
 * Cloth is fitted only if it had over `FIT_FACTOR` times its reduced faces. A vertex then moves at most `FIT_REACH`
 * times the simplifier's error.
 */
const FIT_FACTOR = 3.5
const FIT_REACH = 2
/** meshoptimizer's flag for a vertex that matters more. */
const PRIORITY = 4

interface Pass {
  wedges: Uint32Array
  error: number
}

/** Reduces cloth to a triangle count, crossing as few seams as it can. It stops short if the mesh allows no more. */
export async function simplifyCloth(source: Cloth, options: SimplifyOptions): Promise<Simplified> {
  await MeshoptSimplifier.ready
  const cloth = chartCloth(source)
  const simplifier = new Simplifier(cloth, options)
  const start = simplifier.thinOut()
  const best = options.hasFreeSeams
    ? nearestPass(simplifier, start, options)
    : strictestPass(simplifier, start, options)
  const wedges = (!options.isLocked && thinBands(cloth, start, options.triangles)) || best.wedges
  const { facesAcrossSeams, ...surface } = mendUvs(cloth, wedges)
  const indices = gather(cloth.vertexOfWedge, 1, wedges)
  const { cloth: reduced, vertices } = compactCloth({ ...source, indices, ...surface })
  const isLocked = options.isLocked && gather(options.isLocked, 1, vertices)
  // Layered cloth is not fitted, since the samples of one pleat would pull on the faces of the next.
  const isFitted = Boolean(options.isBaked) && !options.isLayered && source.indices.length > wedges.length * FIT_FACTOR
  if (isFitted) fitSurface(reduced, source, vertices, best.error * FIT_REACH, isLocked)
  const finer = { positions: cloth.positions, indices: gather(cloth.vertexOfWedge, 1, start) }
  if (options.canCross !== false) keepLayerOrder(reduced, finer, isLocked)
  return {
    cloth: reduced,
    vertices,
    error: best.error,
    isFitted,
    facesAcrossSeams: options.hasFreeSeams ? 0 : facesAcrossSeams,
  }
}

/** The pass that crosses the fewest seams, short of doing harm to the shape. */
function strictestPass(simplifier: Simplifier, start: Uint32Array, options: SimplifyOptions): Pass {
  const isMet = (pass: Pass): boolean => pass.wedges.length <= options.triangles * 3
  const withSeams = simplifier.pass(start, 'keep')
  let best = withSeams
  for (const rule of SEAM_RULES.slice(1)) {
    if (isMet(best) && best.error <= (options.isLayered ? HARMLESS_IN_LAYERS : HARMLESS_ERROR)) break
    const looser = simplifier.pass(start, rule)
    const isBetter = isMet(best)
      ? isMet(looser) && looser.error * SEAM_PREFERENCE < best.error
      : looser.wedges.length < best.wedges.length
    if (isBetter && looser.wedges.length > 0) best = looser
    else if (isMet(best)) break
  }
  if (best !== withSeams && isMet(best) && best.error > HARMLESS_ERROR) {
    const seamless = simplifier.seamless(start)
    if (isMet(seamless) && seamless.error * SEAM_PREFERENCE < best.error) best = seamless
  }
  return best
}

/** The pass with the least error. Whole panels make a cleaner atlas, so keeping the seams wins a close call. */
function nearestPass(simplifier: Simplifier, start: Uint32Array, { triangles }: SimplifyOptions): Pass {
  const withSeams = simplifier.pass(start, 'keep')
  const cost = (pass: Pass): number =>
    pass.wedges.length === 0
      ? Infinity
      : Math.max(0, pass.wedges.length - triangles * 3) + pass.error / (pass === withSeams ? SEAM_PREFERENCE : 1)
  return [withSeams, simplifier.pass(start, 'cross all'), simplifier.seamless(start)].sort(
    (a, b) => cost(a) - cost(b),
  )[0]
}

/** Runs meshoptimizer on wedges, which it takes for vertices with a seam between them. */
class Simplifier {
  private readonly scrapArea: number
  private readonly ringSpacing: number

  constructor(
    private readonly cloth: Charted,
    private readonly options: SimplifyOptions,
  ) {
    const faceArea = cloth.chartAreas.reduce((sum, area) => sum + area, 0) / options.triangles
    this.scrapArea = SCRAP_FACES * faceArea
    this.ringSpacing = Math.sqrt(2 * faceArea)
  }

  /** Takes off the bulk of a dense mesh by shape alone, which is several times faster, and keeps every seam. */
  thinOut(): Uint32Array {
    const { wedges } = this.cloth
    const target = this.options.triangles * FIRST_PASS_FACTOR * 3
    if (wedges.length < target * 2) return wedges
    const { indices, kept, points, locks } = this.gathered(wedges, 'keep')
    const flags = this.flags()
    const [thinned] = MeshoptSimplifier.simplifyWithAttributes(
      indices,
      points,
      3,
      ...withPaint(this.cloth, kept, []),
      locks,
      target,
      FIRST_PASS_ERROR,
      flags,
    )
    return gather(kept, 1, thinned)
  }

  pass(wedges: Uint32Array, rule: SeamRule): Pass {
    const { cloth, options } = this
    const { indices, kept, points, locks } = this.gathered(wedges, rule)
    const flags = this.flags()
    if (rule !== 'keep') flags.push('Permissive')
    if (rule === 'cross all') flags.push('Prune')
    // The jump in UV at a seam would outweigh everything else, and so keep the seam.
    const uvWeight = rule === 'keep' ? UV_WEIGHT : 0
    const [simplified, error] = MeshoptSimplifier.simplifyWithAttributes(
      indices,
      points,
      3,
      ...withPaint(cloth, kept, [{ size: 2, values: uvsInMetres(cloth, kept), weight: uvWeight }]),
      locks,
      Math.min(indices.length, options.triangles * 3),
      1,
      flags,
    )
    return { wedges: gather(kept, 1, simplified), error }
  }

  /**
   * Simplifies the shape alone. Where seams end on an open edge, as between the facets of a band, the looser rules let
   * the two edges of the band fall together, which leaves holes.
   */
  seamless(wedges: Uint32Array): Pass {
    const { cloth, options } = this
    const { vertexOfWedge, chartOfWedge, chartAreas } = cloth
    const { indices, kept } = compactIndices(gather(vertexOfWedge, 1, wedges), cloth.positions.length / 3)
    const wedgeOfVertex = new Int32Array(cloth.positions.length / 3).fill(-1)
    for (const wedge of wedges) {
      const rival = wedgeOfVertex[vertexOfWedge[wedge]]
      if (rival < 0 || chartAreas[chartOfWedge[wedge]] > chartAreas[chartOfWedge[rival]])
        wedgeOfVertex[vertexOfWedge[wedge]] = wedge
    }
    const locks = options.isLocked ? gather(options.isLocked, 1, kept) : null
    const points = gather(cloth.positions, 3, kept)
    const target = Math.min(indices.length, options.triangles * 3)
    const [simplified, error] = MeshoptSimplifier.simplifyWithAttributes(
      indices,
      points,
      3,
      new Float32Array(),
      0,
      [],
      locks,
      target,
      1,
      this.flags(),
    )
    return { wedges: simplified.map((vertex) => wedgeOfVertex[kept[vertex]]), error }
  }

  private flags(): SimplifierFlags[] {
    return this.options.isLayered
      ? ['ErrorAbsolute', 'PreserveFolds']
      : ['ErrorAbsolute', 'PreserveFolds', 'RegularizeLight']
  }

  /** Only the wedges in use: the simplifier would take an unused one for a seam. */
  private gathered(wedges: Uint32Array, rule: SeamRule) {
    const { cloth } = this
    const { indices, kept } = compactIndices(wedges, cloth.vertexOfWedge.length)
    const points = gather(cloth.positions, 3, gather(cloth.vertexOfWedge, 1, kept))
    const locks = gather(seamLocks(cloth, rule, this.scrapArea, this.options.isLocked), 1, kept)
    for (const joint of this.options.isLayered ? [] : this.options.joints)
      for (const point of ringPoints(points, joint, this.ringSpacing)) locks[point] |= PRIORITY
    return { indices, kept, points, locks }
  }
}
