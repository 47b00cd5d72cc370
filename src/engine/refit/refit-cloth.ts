/** Takes cloth from the body that wears it to ours at rest. */
import type { Body, Mesh } from '../../shared/model'
import { boundsOf, faceAreas, pointAt } from '../geometry/mesh'
import { poseMesh } from '../geometry/rig'
import { solidOf } from '../geometry/solid'
import { type Figure, skeletonOf } from './figure'
import type { Wearing } from './find-wearing'
import { type Gaps, grow } from './grow'
import { limbAxes, limbOfVertices, middleOf } from './limb-axes'
import { wornOnOther } from './other-body'
import { scatter } from './outer-points'
import { shortenSleeves } from './sleeves'
import { unpose } from './unpose'

const GAP_POINTS = 5000
const EASE = 0.006
/** The top of a skirt or trousers is taken in, over this height, until it is this near to the skin. */
const WAISTBAND = 0.035
const WAISTBAND_GAP = 0.015
/** How much farther from the skin cloth may end than it began. A top needs room to fall from the chest. */
const SPARE = { bottoms: 0.012, tops: 0.035 }
/** Between bodies, cloth keeps its distance from the skin, give or take this share, if it was this near. */
const SLACK = 0.4
const CLOSE = 0.04

/** `cloth` is placed as `wearing` says. Returns its new positions. */
export async function refitDraped(cloth: Mesh, { figure, matrices }: Wearing): Promise<Float32Array> {
  const { body, size } = figure
  const mesh = { indices: body.mesh.indices, skin: body.mesh.skin, positions: poseMesh(body.mesh, matrices) }
  const worn = { mesh, axes: limbAxes(figure, matrices), limbs: limbOfVertices(body, figure), matrices, size }
  const positions = await unpose(cloth, worn, (carrier, field) => shortenSleeves(carrier, field, body.rig, figure))
  return grow(positions, drapedGaps({ positions, indices: cloth.indices }, figure), body.mesh, size)
}

/** `cloth` sits on `other`. Returns its positions on `body`. */
export async function refitBetweenBodies(cloth: Mesh, other: Body, body: Body): Promise<Float32Array> {
  const skeleton = skeletonOf(body)
  const worn = wornOnOther(other, skeleton)
  const positions = await unpose(cloth, worn)
  const { size } = skeleton
  const areas = faceAreas(cloth)
  const before = scatter(cloth, GAP_POINTS, areas).points
  const { points } = scatter({ positions, indices: cloth.indices }, GAP_POINTS, areas)
  const solid = solidOf(other.mesh)
  const gaps = new Float32Array(points.length / 3).map(
    (_, index) => (Math.max(0, solid.distanceToOutside(...pointAt(before, index))) * size) / worn.size,
  )
  const least = gaps.map((gap) => Math.min(gap, CLOSE * size) * (1 - SLACK))
  const most = gaps.map((gap) => (gap < CLOSE * size ? gap * (1 + SLACK) + EASE * size : Infinity))
  return grow(positions, { points, least, most }, body.mesh, size)
}

function drapedGaps(cloth: Mesh, figure: Figure): Gaps {
  const { size, body } = figure
  const { points } = scatter(cloth, GAP_POINTS)
  const least = new Float32Array(points.length / 3).fill(EASE * size)
  const top = boundsOf(points).max[2]
  const [hips, shoulders] = [middleOf(figure, 'thigh')[2], middleOf(figure, 'upperArm')[2]]
  const hangsFromTrunk = top > hips && top < shoulders
  const solid = solidOf(body.mesh)
  const most = least.map((ease, index) => {
    const [x, y, z] = pointAt(points, index)
    if (hangsFromTrunk && z > top - WAISTBAND * size) return WAISTBAND_GAP * size
    return Math.max(ease, solid.distanceToOutside(x, y, z)) + (hangsFromTrunk ? SPARE.bottoms : SPARE.tops) * size
  })
  return { points, least, most }
}
