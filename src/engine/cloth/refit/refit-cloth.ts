/** Takes cloth from the body that wears it to ours at rest. */
import type { Body, Mesh } from '../../../shared/model'
import { Deformer } from '../../core/geometry/deformer'
import { boundsOf, faceAreas, pointAt } from '../../core/geometry/mesh'
import { solidOf } from '../../core/geometry/solid'
import { type Alignment, alignPositions } from '../prepare/align'
import { EASE } from './extremity'
import { type PosableBody, skeletonOf } from './figure'
import type { Wearing } from './find-wearing'
import { matchGirth } from './girth'
import { areGlovesFor, refitGloves } from './gloves'
import { type Gaps, grow } from './grow'
import { keepHardPieces } from './hard-pieces'
import { limbAxes, limbOfVertices, middleOf } from './limb-axes'
import { segmentsOf, sizeRatio, wornOnOther } from './other-body'
import { scatter } from './outer-points'
import { alterSleeves } from './sleeves'
import { type Unposed, unpose } from './unpose'
import type { WornBody } from './worn-body'

const GAP_POINTS = 5000
/** The top of a skirt or trousers is taken in, over this height, until it is this near to the skin. */
const WAISTBAND = 0.035
const WAISTBAND_GAP = 0.015
/** How much farther from the skin cloth may end than it began. A top needs more, to fall from chest and back. */
const SPARE = { shoulders: 0.005, all: 0.012, fall: 0.025 }
const UPWARD = 0.5
/** Between bodies, cloth keeps its distance from the skin, give or take this share, if it was this near. */
const SLACK = 0.4
const CLOSE = 0.04

export interface VertexMarks {
  /** Armour and the like, which is not bent. */
  isHard?: Uint8Array
  /** What is worn in place of the skin, and so is neither let out nor taken in. */
  isKept?: Uint8Array
}

function withoutHarm(
  cloth: Mesh,
  unposed: Float32Array,
  grown: Float32Array,
  { isHard, isKept }: VertexMarks,
): Float32Array {
  const positions = grown.map((value, i) => (isKept?.[(i / 3) | 0] ? unposed[i] : value))
  keepHardPieces(cloth, positions, isHard)
  return positions
}

/** `source` is in its file's units. Returns its new positions. */
export async function refitDraped(
  source: Mesh,
  { figure, matrices, alignment, isInPlace, extremity }: Wearing,
  marks: VertexMarks = {},
): Promise<Float32Array> {
  const cloth = { positions: alignPositions(source.positions, alignment), indices: source.indices }
  if (isInPlace) return cloth.positions
  if (extremity) return extremity.placed
  const { body, size } = figure
  const mesh = {
    indices: body.mesh.indices,
    skin: body.mesh.skin,
    positions: Deformer.ofMatrices(body.rig, matrices).mesh(body.mesh),
  }
  const worn = { mesh, axes: limbAxes(figure, matrices), limbs: limbOfVertices(body, figure), matrices, size }
  const unposed = await unpose(cloth, worn, (carrier, field) => alterSleeves(carrier, field, figure))
  const grown = grow(unposed.positions, drapedGaps(probe(cloth, unposed, worn), figure), body.mesh, size)
  return withoutHarm(cloth, unposed.positions, grown, marks)
}

/** `alignment` puts `source` on `other`. Returns its positions on `body`. */
export async function refitBetweenBodies(
  source: Mesh,
  alignment: Alignment,
  other: Body,
  body: Body,
  marks: VertexMarks = {},
): Promise<Float32Array> {
  const cloth = { positions: alignPositions(source.positions, alignment), indices: source.indices }
  if (areGlovesFor(other, body)) return refitGloves(cloth, other, body)
  const worn = wornOnOther(other, body)
  const size = worn.size * sizeRatio(skeletonOf(body), skeletonOf(other))
  const unposed = await unpose(cloth, worn, (carrier, field) => {
    if (!marks.isKept?.includes(1)) matchGirth(carrier, segmentsOf(other, body, worn, carrier, field))
  })
  const { points, wornGaps } = probe(cloth, unposed, worn)
  const least = wornGaps.map((gap) => Math.max(EASE / 2, Math.min(gap, CLOSE) * (1 - SLACK)) * size)
  // Below the waist the girth has been matched, and taking in would draw a skirt under a belly.
  const hips = middleOf(skeletonOf(body), 'thigh')[2]
  const most = wornGaps.map((gap, i) =>
    gap < CLOSE && points[i * 3 + 2] > hips ? (gap * (1 + SLACK) + EASE) * size : Infinity,
  )
  const grown = grow(unposed.positions, { points, least, most }, body.mesh, size)
  return withoutHarm(cloth, unposed.positions, grown, marks)
}

/** Points of the cloth in the rest pose, and how far from the skin each was when worn, in a person's metres. */
interface Probes {
  points: Float32Array
  wornGaps: Float32Array
}

function probe(cloth: Mesh, { positions, isWorn }: Unposed, worn: WornBody): Probes {
  const areas = faceAreas(cloth)
  const before = scatter(cloth, GAP_POINTS, areas).points
  // A cape that lay against a hanging arm was no nearer to the body for that.
  const indices = worn.mesh.indices.filter((_, corner, all) => isWorn[worn.limbs[all[corner - (corner % 3)]]])
  const solid = solidOf(isWorn.includes(false) ? { positions: worn.mesh.positions, indices } : worn.mesh)
  return {
    points: scatter({ positions, indices: cloth.indices }, GAP_POINTS, areas).points,
    wornGaps: new Float32Array(before.length / 3).map(
      (_, index) => Math.max(0, solid.signedDistance(...pointAt(before, index))) / worn.size,
    ),
  }
}

function drapedGaps({ points, wornGaps }: Probes, figure: PosableBody): Gaps {
  const { size, body } = figure
  const top = boundsOf(points).max[2]
  const [hips, shoulders] = [middleOf(figure, 'thigh')[2], middleOf(figure, 'upperArm')[2]]
  const hangsFromTrunk = top > hips && top < shoulders
  const solid = solidOf(body.mesh)
  const most = wornGaps.map((wornGap, index) => {
    const [x, y, z] = pointAt(points, index)
    if (hangsFromTrunk && z > top - WAISTBAND * size) return WAISTBAND_GAP * size
    const signed = solid.distanceToOutside(x, y, z)
    // Raising the arms must leave neither pads on the shoulders nor wings under them.
    const gap = Math.max(EASE, z > hips ? Math.min(wornGap, signed / size) : signed / size)
    const isOnShoulder = z > shoulders && (z - solid.hit.z) / signed > UPWARD
    const fall = hangsFromTrunk ? 0 : SPARE.fall * Math.min(1, ((y - solid.hit.y) / signed) ** 2 || 0)
    return (gap + (isOnShoulder ? SPARE.shoulders : SPARE.all + fall)) * size
  })
  return { points, least: wornGaps.map(() => EASE * size), most }
}
