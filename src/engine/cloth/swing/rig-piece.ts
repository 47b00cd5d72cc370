/** Turns a layout of chains into the data that the solver runs. */
import { vec3 } from 'gl-matrix'
import { type Body, INFLUENCES, type SkinnedMesh, type Vec3 } from '../../../shared/model'
import type { SwingContact, SwingJoint, SwingMotion, SwingPiece, SwingPin } from '../../../shared/swing'
import { Bvh } from '../../core/geometry/bvh'
import { boundsOf, pointAt } from '../../core/geometry/mesh'
import { SurfacePoint } from '../../core/geometry/triangle'
import { WeightField } from '../skin/weight-field'
import { aimsOf } from './aims'
import { BUILDS } from './builds'
import { type FittedCapsule, offsetFrom, radiiOf } from './capsules'
import type { ChainLayout } from './chains'
import type { FreeCloth } from './free-cloth'

/** Lengths are metres on an adult. Cloth keeps these gaps from the skin and from the floor, besides its own folds. */
const SKIN_GAP = 0.012
const FLOOR_GAP = 0.02
/** A contact may lift the cloth this far from where it rests. */
const MOST_LIFT = 0.015
/** An arm that swings behind a cape should pass it, not scoop it up. */
const ARM_WRAP = 0.03

export interface PieceInput {
  /** With the body's weights. */
  cloth: SkinnedMesh
  body: Body
  free: FreeCloth
  layout: ChainLayout
  capsules: FittedCapsule[]
  /** The name of each joint's bone, row by row. */
  names: string[]
  motion: SwingMotion
}

/** A joint that collides starts with a contact for each capsule that it could reach. Tuning drops most of them. */
export function rigPiece({ cloth, body, free, layout, capsules, names, motion }: PieceInput): SwingPiece {
  const { chains, isLinked } = layout
  const { kind, size } = free
  const normals = names.map((_, index) =>
    outwardOf(layout, free, index % chains.length, Math.floor(index / chains.length)),
  )
  const folds = depthsOfFolds(cloth, layout, free, normals)
  const joints = names.map((bone, index): SwingJoint => {
    const [chain, row] = [index % chains.length, Math.floor(index / chains.length)]
    const [head, tail] = chains[chain].slice(row)
    const own = {
      head,
      tail,
      hem: chains[chain][chains[chain].length - 1],
      outward: normals[index],
      margin: SKIN_GAP * size + folds[index],
    }
    const isSteered = row < BUILDS[kind].steeredRows
    return {
      bone,
      tail,
      outward: own.outward,
      clearance: FLOOR_GAP * size + folds[index],
      aims: isSteered ? aimsOf(own, free, capsules, body.rig) : [],
      contacts: isSteered ? [] : capsules.flatMap((capsule, number) => contactWith(own, capsule, number, free) ?? []),
      link: kind === 'cape' && isLinked[chain] ? vec3.distance(tail, chains[(chain + 1) % chains.length][row + 1]) : 0,
    }
  })
  const bvh = new Bvh(cloth)
  return {
    ...motion,
    anchor: body.rig.names[free.anchor],
    hips: body.rig.names[free.legs.hips],
    floor: boundsOf(body.mesh.positions).min[2],
    capsules: capsules.map(({ bone, head, tail, radius }) => ({ bone, head, tail, radius })),
    roots: chains.map(([at]) => rootAt(at, cloth, bvh, body)),
    joints,
  }
}

function contactWith(
  { head, tail, outward, margin }: { head: Vec3; tail: Vec3; outward: Vec3; margin: number },
  capsule: FittedCapsule,
  number: number,
  { kind, size }: FreeCloth,
): SwingContact | undefined {
  const { role } = capsule
  const isCape = kind === 'cape'
  const aboveHead = (capsule.head[2] - head[2]) / size
  if (role === 'arm' ? !isCape : role === 'trunk' && aboveHead > (isCape ? 0.35 : 0.1)) return undefined
  const belowTail = (tail[2] - Math.max(capsule.head[2], capsule.tail[2])) / size
  const isUnderCloth = belowTail < 0.1 && (role !== 'trunk' || aboveHead < 0.05)
  const wrap = isUnderCloth ? (role === 'arm' ? ARM_WRAP : BUILDS[kind].wrap) * size : 0
  const radii = radiiOf(capsule, isCape || role === 'trunk' ? outward : undefined)
  const { along, offset } = offsetFrom(capsule, tail)
  const length = vec3.distance(head, tail)
  const direction = vec3.normalize([0, 0, 0], vec3.subtract([0, 0, 0], tail, head))
  const beyond = Math.min(length, Math.max(0, vec3.dot(offset, direction)))
  vec3.scaleAndAdd(offset, vec3.scaleAndAdd(offset, offset, direction, -beyond), outward, wrap)
  const depthAtRest = radii[0] + (radii[1] - radii[0]) * along + margin + wrap - vec3.length(offset)
  const added = margin - Math.max(0, depthAtRest - MOST_LIFT * size * (1 - beyond / length))
  return { capsule: number, radii: [radii[0] + added, radii[1] + added], wrap }
}

function rootAt(at: Vec3, cloth: SkinnedMesh, bvh: Bvh, { rig }: Body): SwingPin {
  const hit = new SurfacePoint()
  bvh.closest(...at, Infinity, hit)
  const field = WeightField.overRig(rig.names.length, 1)
  field.addFrom(0, cloth.skin, cloth.indices, hit)
  const { joints, weights } = field.limit()
  const slots = [...Array(INFLUENCES).keys()].filter((slot) => weights[slot] > 0.03)
  const total = slots.reduce((sum, slot) => sum + weights[slot], 0)
  return {
    at,
    bones: slots.map((slot) => rig.names[joints[slot]]),
    weights: slots.map((slot) => weights[slot] / total),
  }
}

/** Square to the bone, and to the line between the chains beside it. A lone strand faces away from the body's axis. */
function outwardOf({ chains, isLinked }: ChainLayout, { centre }: FreeCloth, chain: number, row: number): Vec3 {
  const [head, tail] = chains[chain].slice(row)
  const before = (chain + chains.length - 1) % chains.length
  const [left, right] = [isLinked[before] ? before : chain, isLinked[chain] ? (chain + 1) % chains.length : chain]
  const across = vec3.subtract([0, 0, 0], chains[right][row + 1], chains[left][row + 1])
  if (left === right) vec3.set(across, tail[1] - centre[1], centre[0] - tail[0], 0)
  const normal = vec3.cross([0, 0, 0], across, vec3.subtract([0, 0, 0], tail, head))
  return vec3.normalize(normal, normal) as Vec3
}

/** For each joint, how far the cloth that it holds reaches in from the bone, towards the body. */
function depthsOfFolds(
  { positions }: SkinnedMesh,
  layout: ChainLayout,
  { kind }: FreeCloth,
  normals: Vec3[],
): number[] {
  const { chains } = layout
  const rows = chains[0].length - 1
  const depths = normals.map(() => [0])
  for (let vertex = 0; vertex * 3 < positions.length; vertex++) {
    const point = pointAt(positions, vertex)
    for (const [chain, share] of layout.follows(vertex)) {
      const row = chains[chain].findLastIndex((joint, index) => index < rows && joint[2] > point[2])
      if (row < 0 || share < 0.5) continue
      const joint = row * chains.length + chain
      const { offset } = offsetFrom({ head: chains[chain][row], tail: chains[chain][row + 1] }, point)
      depths[joint].push(kind === 'strands' ? vec3.length(offset) : -vec3.dot(offset, normals[joint]))
    }
  }
  return depths.map((own) => Math.max(0, own.sort((a, b) => a - b)[Math.floor(own.length * 0.9)]))
}
