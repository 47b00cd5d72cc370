/** Pairs the bones of two humanoid skeletons, and finds how the axes of each pair differ. */
import { mat4, quat, vec3 } from 'gl-matrix'
import type { Rig, Vec3 } from '../../../shared/model'
import { childJoints, jointsDownTo } from './ancestry'
import { findLimbs, SIDES } from './limbs'
import { matrixAt, worldMatrices } from './rig'
import { jointPosition } from './turn-bones'

export interface BonePair {
  node: number
  packNode: number
  /** The pair that this one hangs from in a person, whatever the two hierarchies say. The hips have none. */
  above?: BonePair
  /** The body's bone is turned in the world as the pack's is, times this. */
  offset: quat
  kind: 'trunk' | 'limb' | 'foot' | 'finger'
}

/** A bone's own axis that is within this many degrees of the line to its child is the way that the bone points. */
const POINTING_DEGREES = 40
/** Each tool leans the pelvis and the lowest spine bone in its own way. One skeleton keeps that lean on every figure. */
const SAME_TRUNK_RADIANS = 0.09
const PALM_BONE = /carpal|palm/i

/** A rig at rest, in engine space. */
export class RestingRig {
  readonly world: Float64Array
  readonly children: number[][]

  constructor(readonly rig: Rig) {
    this.world = worldMatrices(rig)
    this.children = childJoints(rig)
  }

  at(node: number): Vec3 {
    return jointPosition(this.world, node)
  }

  turn(node: number): quat {
    return rotationOf(matrixAt(this.world, node))
  }

  /** The unit vector from one joint to another. */
  line(from: number, to: number): vec3 {
    return vec3.normalize([0, 0, 0], vec3.subtract([0, 0, 0], this.at(to), this.at(from)))
  }

  /** The bone's own axis that is nearest to `direction`, if one is near. */
  axisAlong(node: number, direction: vec3): vec3 | undefined {
    const local = vec3.transformQuat([0, 0, 0], direction, inverse(this.turn(node)))
    const least = Math.cos((POINTING_DEGREES * Math.PI) / 180)
    const axis = [...local].map((value) => (Math.abs(value) > least ? Math.sign(value) : 0))
    return axis.some(Boolean) ? axis : undefined
  }

  /** The joints below a node, as far as each has one child. */
  run(first: number): number[] {
    const run = [first]
    for (let next = this.children[first]; next.length === 1; next = this.children[next[0]]) run.push(next[0])
    return run
  }

  /** From the thumb to the little finger. */
  fingers(hand: number): number[][] {
    const isPalm = (node: number): boolean => PALM_BONE.test(this.rig.names[node])
    const roots = (node: number): number[] => this.children[node].flatMap((one) => (isPalm(one) ? roots(one) : [one]))
    const runs = roots(hand)
      .map((root) => this.run(root))
      .filter((run) => run.length > 1)
    return runs.sort((a, b) => this.at(a[1])[1] - this.at(b[1])[1])
  }
}

export function rotationOf(matrix: mat4): quat {
  const turn = mat4.getRotation(new Float64Array(4), matrix)
  return quat.normalize(turn, turn)
}

export const inverse = (turn: quat): quat => quat.conjugate(new Float64Array(4), turn)
export const product = (...turns: quat[]): quat => turns.reduce((a, b) => quat.multiply(new Float64Array(4), a, b))
export const degreesOf = (turn: quat): number => (Math.acos(Math.min(1, Math.abs(turn[3]))) * 360) / Math.PI

/** The same run of bones in the body and in the pack. */
interface Chain {
  own: number[]
  pack: number[]
  kind: BonePair['kind']
  /** The body's node that the chain hangs from. */
  from?: number
  /** The joints that the last bones point at. */
  ends?: [number | undefined, number | undefined]
}

/**
 * Both rigs must be humanoids. Limbs are swung into the pack's rest pose, so that an A-pose plays clips made in a
 * T-pose. The trunk and the feet keep the body's own posture, since tools put their joints in different places, unless
 * the two are one skeleton under other names.
 */
export function pairBones(body: RestingRig, pack: RestingRig): { pairs: BonePair[]; isOneSkeleton: boolean } {
  const chains = chainsOf(body, pack)
  const steps = chains.flatMap(({ own, pack: theirs, kind, from, ends = [] }) =>
    own.flatMap((node, i) => {
      // The last bones of two chains are a pair, since they carry what comes next.
      const j = Math.ceil(((i + 1) * theirs.length) / own.length) - 1
      const [next, packNext] = [own[i + 1] ?? ends[0], theirs[j + 1] ?? ends[1]]
      const hasNext = next !== undefined && packNext !== undefined
      const lines = hasNext ? [body.line(node, next), pack.line(theirs[j], packNext)] : undefined
      const axes = lines && [body.axisAlong(node, lines[0]), pack.axisAlong(theirs[j], lines[1])]
      return j < 0 ? [] : [{ node, packNode: theirs[j], from: own[i - 1] ?? from, kind, lines, axes }]
    }),
  )
  const isOneSkeleton =
    chains.every((chain) => chain.own.length === chain.pack.length) &&
    steps.every(({ kind, axes }) => kind !== 'limb' || !axes || (axes[0] && `${axes[0]}` === `${axes[1]}`)) &&
    steps.slice(0, 2).every(({ lines }) => lines && vec3.angle(lines[0], lines[1]) < SAME_TRUNK_RADIANS)
  const pairs = new Map<number | undefined, BonePair & { swing: quat }>()
  for (const { node, packNode, from, kind, lines, axes } of steps) {
    const above = pairs.get(from) ?? pairs.get(findLimbs(body.rig).hips)
    const [own, theirs] = [body.turn(node), pack.turn(packNode)]
    // A forearm or a finger is first carried along by the swing of the limb above it.
    let swing = above && above.kind !== 'trunk' && kind !== 'foot' ? above.swing : quat.create()
    const axis = isOneSkeleton ? (axes?.[1] ?? leafAxis(pack, packNode)) : undefined
    const aims = axis ? [own, theirs].map((turn) => vec3.transformQuat([0, 0, 0], axis, turn)) : lines
    if (aims && (isOneSkeleton || kind === 'limb' || kind === 'finger')) {
      swing = product(quat.rotationTo([0, 0, 0, 1], vec3.transformQuat([0, 0, 0], aims[0], swing), aims[1]), swing)
    }
    const offset = product(inverse(theirs), swing, own)
    pairs.set(node, { node, packNode, above, swing, offset, kind })
  }
  return { pairs: [...pairs.values()].sort((a, b) => a.node - b.node), isOneSkeleton }
}

/** A bone with no child is taken to point along the same axis of its own as its parent does. */
function leafAxis(pack: RestingRig, node: number): vec3 | undefined {
  const parent = pack.rig.parents[node]
  return parent < 0 ? undefined : pack.axisAlong(parent, pack.line(parent, node))
}

function chainsOf(body: RestingRig, pack: RestingRig): Chain[] {
  const [own, theirs] = [body, pack].map((each) => {
    const { rig } = each
    const { hips = 0, spine, head, ...sides } = findLimbs(rig)
    const chest = spine.at(-1) ?? hips
    const neck = jointsDownTo(rig, chest, head).slice(0, -1)
    const one = (node?: number): number[] => (node === undefined ? [] : [node])
    const chain = (kind: Chain['kind'], nodes: number[], from?: number, end?: number) => ({ kind, nodes, from, end })
    return [
      chain('trunk', [hips], undefined, spine[0]),
      chain('trunk', spine, hips, neck[0] ?? head),
      chain('trunk', neck, chest, head),
      chain('trunk', one(head), neck.at(-1) ?? chest),
      ...SIDES.flatMap((side) => {
        const { upperArm, forearm, hand, thigh, shin, foot } = sides[side]
        const collar = jointsDownTo(rig, chest, upperArm).slice(-2, -1)
        const fingers = hand === undefined ? [] : each.fingers(hand)
        const toes = foot !== undefined && each.children[foot].length === 1 ? each.run(each.children[foot][0]) : []
        return [
          chain('trunk', collar, chest, upperArm),
          chain('limb', one(upperArm), collar[0] ?? chest, forearm),
          chain('limb', one(forearm), upperArm, hand),
          chain('limb', one(hand), forearm, fingers.length === 5 ? fingers[2][0] : undefined),
          ...[0, 1, 2, 3, 4].map((finger) => {
            const run = fingers.length === 5 ? fingers[finger] : []
            return chain('finger', run.slice(0, 3), hand, run[3])
          }),
          chain('limb', one(thigh), hips, shin),
          chain('limb', one(shin), thigh, foot),
          chain('foot', one(foot), shin, toes[0]),
          chain('foot', toes.slice(0, 1), foot, toes[1]),
        ]
      }),
    ]
  })
  return own.map(({ kind, nodes, from, end }, i) => ({
    ...{ kind, from, own: nodes, pack: theirs[i].nodes },
    ends: [end, theirs[i].end],
  }))
}
