/** The body that a garment was made for, laid over ours limb by limb. The rigs need not share names or a rest pose. */
import { mat4, quat, vec3 } from 'gl-matrix'
import { type Body, INFLUENCES, type Mesh, type Vec3 } from '../../../shared/model'
import { Bvh } from '../../core/geometry/bvh'
import { findLimbs, SIDES, subtreeMask } from '../../core/geometry/limbs'
import { boundsOf } from '../../core/geometry/mesh'
import { matrixAt, poseMesh } from '../../core/geometry/rig'
import type { WeightField } from '../skin/weight-field'
import { pin, type Skeleton, skeletonOf, stretching } from './figure'
import type { GirthSegment } from './girth'
import { limbAxes, limbOfVertices, middleOf, sheetsBetween } from './limb-axes'
import { limbSurfaces, type WornBody } from './worn-body'

const LONG_BONES = [
  ['upperArm', 'forearm'],
  ['forearm', 'hand'],
  ['thigh', 'shin'],
  ['shin', 'foot'],
] as const
/** The trunk and the eight long bones are numbered first. Hands, feet and the head come after them. */
const SEGMENTS = 1 + SIDES.length * LONG_BONES.length
const THIGHS = [3, 7]
/** Even short trousers have cloth between the legs at this share of the thigh. */
const INSEAM = 0.3

/** How many times larger one body is than another. It goes by the shoulders' height, since a head may be any size. */
export function sizeRatio(one: Skeleton, other: Skeleton): number {
  const [first, second] = [one, other].map((skeleton) => middleOf(skeleton, 'upperArm')[2] - skeleton.floor)
  return first / second
}

/** The largest factor by which the trunk or a long bone differs in length between two bodies of the same size. */
export function buildDifference(one: Skeleton, other: Skeleton): number {
  const [first, second] = [one, other].map((skeleton) => endsOf(skeleton).map(([from, to]) => vec3.distance(from, to)))
  const ratios = first.map((length, i) => length / second[i] / sizeRatio(one, other))
  return Math.max(...ratios.flatMap((ratio) => [ratio, 1 / ratio]))
}

export function wornOnOther(other: Body, body: Body): WornBody {
  const [theirs, ours] = [other, body].map(skeletonOf)
  const scale = sizeRatio(theirs, ours)
  const [trunk, ...bones] = endsOf(ours).map((ends, i) => segmentMatrix(ends, endsOf(theirs)[i], scale))
  const known = new Map(rootsOf(theirs).map((node, i) => [node, bones[i]]))
  // A foot stays flat on the floor, however the shin leans.
  for (const side of SIDES) {
    const [from, to] = [ours, theirs].map(({ pivots, sides }) => pivots[sides[side].foot])
    known.set(theirs.sides[side].foot, upright(scale, from, to))
  }
  const [ourHead, theirHead] = [body, other].map(headOf)
  if (ourHead && theirHead)
    known.set(theirHead.node, upright(theirHead.width / ourHead.width, ourHead.crown, theirHead.crown))
  const { parents } = other.rig
  const matrices = new Float64Array(parents.length * 16)
  parents.forEach((parent, node) => {
    matrices.set(known.get(node) ?? (parent < 0 ? trunk : matrixAt(matrices, parent)), node * 16)
  })
  return { mesh: other.mesh, axes: limbAxes(theirs), limbs: limbOfVertices(other, theirs), matrices, size: theirs.size }
}

/** The segments of the two bodies in our rest pose. `field` has the cloth's weights on the other's bones. */
export function segmentsOf(
  other: Body,
  body: Body,
  { matrices }: WornBody,
  cloth: Mesh,
  field: WeightField,
): GirthSegment[] {
  const back = matrices.slice()
  for (const node of other.rig.names.keys()) mat4.invert(matrixAt(back, node), matrixAt(matrices, node))
  const laidOver = poseMesh({ positions: other.mesh.positions, skin: other.mesh.skin }, back)
  const [theirs, ours] = [other, body].map(segmentOfBones)
  /** The skin of each segment, and last that of the trunk and thighs together. */
  const surfaces = ({ mesh }: Body, positions: Float32Array, ofBone: Uint8Array): Bvh[] => {
    const ofVertex = new Uint8Array(positions.length / 3).map((_, at) => ofBone[mesh.skin.joints[at * INFLUENCES]])
    const skin = { positions, indices: mesh.indices }
    const isElsewhere = ofVertex.map((segment) => +(segment !== 0 && !THIGHS.includes(segment)))
    return [...limbSurfaces(skin, ofVertex, SEGMENTS), ...limbSurfaces(skin, isElsewhere, 1)]
  }
  const [from, to] = [surfaces(other, laidOver, theirs), surfaces(body, body.mesh.positions, ours)]
  const shares = from.map(() => new Float32Array(field.count))
  for (let vertex = 0; vertex < field.count; vertex++) {
    const row = field.row(vertex)
    const total = row.reduce((sum, weight) => sum + weight, 0)
    for (const [column, bone] of field.bones.entries())
      if (theirs[bone] < SEGMENTS) shares[theirs[bone]][vertex] += row[column] / total
  }
  const ends = endsOf(skeletonOf(body))
  const segments = ends.map((own, i) => ({ ends: own, from: from[i], to: to[i], shares: shares[i] }))
  const [left, right] = THIGHS.map((thigh) => ends[thigh])
  const [first, second] = [left, right].map(([hip, knee]) => vec3.lerp([0, 0, 0], hip, knee, INSEAM) as Vec3)
  if (sheetsBetween(new Bvh(cloth), first, second, 1) > 0) return segments
  // Cloth with no inseam goes round both legs, and follows their outline together.
  const skirt = {
    ends: left.map((end, i) => vec3.lerp([0, 0, 0], end, right[i], 0.5) as Vec3),
    from: from[SEGMENTS],
    to: to[SEGMENTS],
    shares: shares[0].map((_, vertex) => THIGHS.reduce((sum, thigh) => sum + shares[thigh][vertex], 0)),
    hangs: true,
  }
  const shins = THIGHS.map((thigh) => thigh + 1)
  const isLong = shins.every((shin) => shares[shin].some(Boolean)) && skirt.shares.some((share) => share > 0.9)
  const taken = isLong ? [...THIGHS, ...shins] : THIGHS
  for (const shin of isLong ? shins : [])
    for (const [vertex, share] of shares[shin].entries()) skirt.shares[vertex] += share
  return [...segments.filter((_, i) => !taken.includes(i)), skirt]
}

function endsOf(skeleton: Skeleton): Vec3[][] {
  const { pivots, sides } = skeleton
  return [
    [middleOf(skeleton, 'thigh'), middleOf(skeleton, 'upperArm')],
    ...SIDES.flatMap((side) => LONG_BONES.map((ends) => ends.map((bone) => pivots[sides[side][bone]]))),
  ]
}

const rootsOf = ({ sides }: Skeleton): number[] =>
  SIDES.flatMap((side) => LONG_BONES.map(([bone]) => sides[side][bone]))

function segmentOfBones(body: Body): Uint8Array {
  const { l, r, head } = findLimbs(body.rig)
  const roots = [...rootsOf(skeletonOf(body)), l.hand, r.hand, l.foot, r.foot, head]
  const segments = new Uint8Array(body.rig.names.length)
  for (const [node, parent] of body.rig.parents.entries())
    segments[node] = roots.indexOf(node) + 1 || (segments[parent] ?? 0)
  return segments
}

/** The head's bone, the middle of its top, and the mean of its width and depth. */
function headOf({ rig, mesh }: Body): { node: number; crown: Vec3; width: number } | undefined {
  const node = findLimbs(rig).head
  const isHead = subtreeMask(rig, [node])
  const points = mesh.positions.filter((_, i) => isHead[mesh.skin.joints[Math.floor(i / 3) * INFLUENCES]])
  const { min, max } = boundsOf(points)
  const width = (max[0] - min[0] + max[1] - min[1]) / 2
  const crown: Vec3 = [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2, max[2]]
  return node !== undefined && width > 0 ? { node, crown, width } : undefined
}

/** Scales without turning, and takes `from` to `to`. */
function upright(scale: number, from: Vec3, to: Vec3): mat4 {
  const matrix = mat4.fromScaling(mat4.create(), [scale, scale, scale])
  pin(matrix, from, to)
  return matrix
}

/** Takes one segment to another, and scales what lies round it by `scale`. */
function segmentMatrix([start, end]: Vec3[], [newStart, newEnd]: Vec3[], scale: number): mat4 {
  const [along, newAlong] = [vec3.subtract([0, 0, 0], end, start), vec3.subtract([0, 0, 0], newEnd, newStart)]
  const stretch = stretching(mat4.create(), along, vec3.length(newAlong) / vec3.length(along) / scale - 1)
  const turn = quat.rotationTo(quat.create(), vec3.normalize(along, along), vec3.normalize(newAlong, newAlong))
  const matrix = mat4.fromRotationTranslationScale(mat4.create(), turn, [0, 0, 0], [scale, scale, scale])
  pin(mat4.multiply(matrix, matrix, stretch), start, newStart)
  return matrix
}
