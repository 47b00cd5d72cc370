/** Turns a layout of chains into the data that the solver runs. */
import { vec3 } from 'gl-matrix'
import { type Body, INFLUENCES, type Rig, type SkinnedMesh, type Vec3 } from '../../../shared/model'
import type { SwingHipBone, SwingJoint, SwingMotion, SwingPiece, SwingPin } from '../../../shared/swing'
import { Bvh } from '../../core/geometry/bvh'
import { boundsOf, pointAt } from '../../core/geometry/mesh'
import { SurfacePoint } from '../../core/geometry/triangle'
import { WeightField } from '../skin/weight-field'
import { skirtAims, strandAims } from './aims'
import { BUILDS } from './builds'
import { type FittedCapsule, offsetFrom } from './capsules'
import type { ChainLayout } from './chains'
import { contactsOf } from './contacts'
import type { FreeCloth } from './free-cloth'

/** Lengths are metres on an adult. Cloth keeps this gap from the floor, besides its own folds, unless it hangs lower at rest. */
const FLOOR_GAP = 0.03
/** The strands of one chain lie side by side, so they need only this share of their distance from it as a gap. */
const STRAND_DEPTH = 0.6

export interface PieceInput {
  /** With the body's weights. */
  cloth: SkinnedMesh
  body: Body
  /** The body's rig, with the hip bones added. */
  rig: Rig
  hipBones: SwingHipBone[]
  free: FreeCloth
  layout: ChainLayout
  capsules: FittedCapsule[]
  /** The name of each joint's bone, row by row. */
  names: string[]
  motion: SwingMotion
}

/** A joint that collides starts with a contact for each capsule that it could reach. Tuning drops most of them. */
export function rigPiece(input: PieceInput): SwingPiece {
  const { cloth, body, rig, free, layout, capsules, hipBones, names, motion } = input
  const { chains, isLinked } = layout
  const { kind, size } = free
  const normals = names.map((_, index) =>
    outwardOf(layout, free, index % chains.length, Math.floor(index / chains.length)),
  )
  const folds = depthsOfFolds(cloth, layout, free, normals)
  const floor = boundsOf(body.mesh.positions).min[2]
  const joints = names.map((bone, index): SwingJoint => {
    const [chain, row] = [index % chains.length, Math.floor(index / chains.length)]
    const [head, tail] = chains[chain].slice(row)
    const own = {
      head,
      tail,
      hem: chains[chain][chains[chain].length - 1],
      outward: normals[index],
      margin: BUILDS[kind].gap * size + folds[index],
    }
    const aims =
      kind === 'skirt'
        ? skirtAims(own, free, capsules, rig)
        : kind === 'strands' && row === 0
          ? strandAims(own, free, rig)
          : []
    // Near the hip, a capsule would undo what an aim has done.
    const collides = row > 0 || aims.length === 0
    return {
      bone,
      tail,
      outward: own.outward,
      clearance: Math.min(FLOOR_GAP * size + folds[index], Math.max(0, tail[2] - floor)),
      aims,
      contacts: collides ? contactsOf(own, row, capsules, free) : [],
      link: isLinked[chain]
        ? BUILDS[kind].slack * vec3.distance(tail, chains[(chain + 1) % chains.length][row + 1])
        : 0,
    }
  })
  const bvh = new Bvh(cloth)
  return {
    ...motion,
    anchor: body.rig.names[free.anchor],
    hips: body.rig.names[free.legs.hips],
    thighs: free.legs.legs.map(({ thigh }) => rig.names[thigh]),
    firm: kind === 'cape',
    floor,
    capsules: capsules.map(({ bone, head, tail, radius }) => ({ bone, head, tail, radius })),
    roots: chains.map(([at]) => rootAt(at, cloth, bvh, rig)),
    hipBones,
    joints,
  }
}

function rootAt(at: Vec3, cloth: SkinnedMesh, bvh: Bvh, rig: Rig): SwingPin {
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
      depths[joint].push(kind === 'strands' ? STRAND_DEPTH * vec3.length(offset) : -vec3.dot(offset, normals[joint]))
    }
  }
  return depths.map((own) => Math.max(0, own.sort((a, b) => a - b)[Math.floor(own.length * 0.9)]))
}
