/**
 * Refits from an unknown avatar to a body of any build. The search for how cloth was worn needs a figure that could have
 * worn it, so for a chibi or a dwarf it runs on the mannequin, and the cloth then goes from that body to this.
 */
import { vec3 } from 'gl-matrix'
import { InputError } from '../../../shared/errors'
import type { Body, Mesh, Vec3 } from '../../../shared/model'
import type { Alignment } from '../prepare/align'
import { describeWearing } from './describe'
import { skeletonOf } from './figure'
import { findWearing, type Wearing } from './find-wearing'
import { middleOf } from './limb-axes'
import { buildDifference, sizeRatio } from './other-body'
import { refitBetweenBodies, refitDraped, type VertexMarks } from './refit-cloth'

/** The ranges of an adult's measures, as shares of the height. */
const ADULT = { hips: [0.46, 0.6], shoulders: [0.76, 0.86], across: [0.12, 0.28], arm: [0.24, 0.4] }
/**
 * Cloth is taken to be made for the unusual body itself only if its misfit there is under this share of its misfit on
 * the mannequin.
 */
const CLEARLY_BETTER = 0.7
const IN_PLACE: Alignment = { scale_z: 1, up: 'y', rotate_z_deg: 0, offset: [0, 0, 0] }

export function hasAdultBuild(body: Body): boolean {
  const skeleton = skeletonOf(body)
  const { pivots, sides, floor, height } = skeleton
  const [shoulder, elbow, wrist] = [sides.l.upperArm, sides.l.forearm, sides.l.hand].map((node) => pivots[node])
  const measures = {
    hips: middleOf(skeleton, 'thigh')[2] - floor,
    shoulders: shoulder[2] - floor,
    across: vec3.distance(shoulder, pivots[sides.r.upperArm]),
    arm: vec3.distance(shoulder, elbow) + vec3.distance(elbow, wrist),
  }
  return Object.entries(ADULT).every(([name, [least, most]]) => {
    const share = measures[name as keyof typeof ADULT] / height
    return share >= least && share <= most
  })
}

/** As `findWearing`, but the result's figure may be the mannequin, and its alignment then places the cloth on that. */
export async function findWearingFor(...[cloth, body, wishes]: Parameters<typeof findWearing>): Promise<Wearing> {
  if (hasAdultBuild(body)) return findWearing(cloth, body, wishes)
  const tried = (figure: Body): Wearing | InputError => {
    try {
      return findWearing(cloth, figure, wishes)
    } catch (error) {
      if (error instanceof InputError) return error
      throw error
    }
  }
  const own = tried(body)
  if (!(own instanceof InputError) && (own.isInPlace || own.extremity)) return own
  const standIn = tried(await (await import('../../core/mannequin/plain-mannequin')).plainMannequin())
  const misfitOf = (found: typeof own): number => (found instanceof InputError ? Infinity : found.misfit)
  const best = misfitOf(own) < CLEARLY_BETTER * misfitOf(standIn) ? own : standIn
  if (best instanceof InputError) throw best
  return best
}

/** The factor by which cloth must be stretched or squeezed to go from `other` to a body of unusual build, or else 1. */
export function reshapingFor(body: Body, other: Body): number {
  return hasAdultBuild(body) ? 1 : buildDifference(skeletonOf(body), skeletonOf(other))
}

/** Describes how the garment was worn, in words that follow "The garment was". */
export function describeWearingFor(wearing: Wearing, body: Body): string {
  return wearing.figure.body === body ? describeWearing(wearing) : 'made for a person of another build'
}

/** `source` is in its file's units. Returns its positions on `body`. */
export async function refitWorn(
  source: Mesh,
  wearing: Wearing,
  body: Body,
  marks?: VertexMarks,
): Promise<Float32Array> {
  const positions = await refitDraped(source, wearing, marks)
  const worn = wearing.figure.body
  return worn === body
    ? positions
    : refitBetweenBodies({ positions, indices: source.indices }, IN_PLACE, worn, body, marks)
}

/** Takes an alignment that places cloth on `other` to one that places it on `body`, unbent and at that body's size. */
export function alignmentOn(body: Body, other: Body, alignment: Alignment): Alignment {
  if (body === other) return alignment
  const [ours, theirs] = [body, other].map(skeletonOf)
  const scale = sizeRatio(ours, theirs)
  const [from, to] = [theirs, ours].map((skeleton) => middleOf(skeleton, 'upperArm'))
  const offset = alignment.offset.map((value, axis) => to[axis] + (value - from[axis]) * scale) as Vec3
  return { ...alignment, scale_z: alignment.scale_z * scale, offset }
}
