/** Finds the limbs of an upright skeleton whose names say nothing: two pairs of like chains, one above the other. */
import { vec3 } from 'gl-matrix'
import type { BoneMap } from '../../../shared/character'
import type { Rig, Vec3 } from '../../../shared/model'
import { childJoints, commonAncestor, isBelow } from './ancestry'
import { worldMatrices } from './rig'
import { jointPosition } from './turn-bones'

/** The two limbs of a pair differ in length by no more than this ratio. */
const LIKE_LENGTH = 0.8
/** As shares of the skeleton's height: the shortest limb bone, the highest ankle, and the lowest shoulder. */
const SHORTEST_BONE = 0.06
const HIGHEST_ANKLE = 0.25
const LOWEST_SHOULDER = 0.55
/** A joint with more children is a hub of hair or cloth bones. Only this many of its longest chains are paired. */
const MOST_BRANCHES = 24

interface Limb {
  /** The upper, middle and end joints. */
  joints: number[]
  /** The last joint of the chain, such as a toe. */
  tip: number
  /** The product of the two long bones' lengths. */
  size: number
}

export function bonesByShape(rig: Rig): BoneMap {
  const world = worldMatrices(rig)
  const at = rig.names.map((_, node) => jointPosition(world, node))
  const heights = rig.joints.map((node) => at[node][2]).sort((a, b) => a - b)
  const [floor, height] = [heights[0], heights[heights.length - 1] - heights[0]]
  const level = (node: number): number => (at[node][2] - floor) / height
  const children = childJoints(rig)
  const chains = longestChains(rig, children, at)

  const pairs = children.flatMap((branches) => {
    const limbs = branches
      .flatMap((branch) => limbOf(chains(branch), at, height * SHORTEST_BONE) ?? [])
      .sort((a, b) => b.size - a.size)
      .slice(0, MOST_BRANCHES)
    return limbs.flatMap((one, i) =>
      limbs
        .slice(i + 1)
        .filter((other) => other.size > one.size * LIKE_LENGTH ** 2)
        .filter((other) => Math.abs(level(one.joints[0]) - level(other.joints[0])) < SHORTEST_BONE / 2)
        .map((other) => [one, other]),
    )
  })
  pairs.sort((a, b) => b[1].size - a[1].size)
  const legs = pairs.find((pair) => pair.every(({ joints }) => level(joints[2]) < HIGHEST_ANKLE))
  if (!legs) return {}
  const across = ([one, other]: Limb[], joint: number): Vec3 =>
    vec3.subtract([0, 0, 0], at[one.joints[joint]], at[other.joints[joint]]) as Vec3
  const arms = pairs.find(
    (pair) =>
      pair.every(({ joints }) => level(joints[0]) > Math.max(LOWEST_SHOULDER, level(legs[0].joints[0]) + 0.1)) &&
      pair.every(({ joints }) => level(joints[2]) > HIGHEST_ANKLE) &&
      vec3.length(across(pair, 2)) > vec3.length(across(legs, 0)),
  )
  if (!arms) return {}

  // Toes point forward. Without them the body is taken to face the engine's front.
  const toes = vec3.create()
  for (const { tip, joints } of legs) vec3.add(toes, toes, vec3.subtract([0, 0, 0], at[tip], at[joints[2]]))
  const left: Vec3 = Math.hypot(toes[0], toes[1]) > height * 0.02 ? [-toes[1], toes[0], 0] : [1, 0.01, 0]
  const bones: BoneMap = {}
  for (const [pair, names] of [
    [arms, ['UpperArm', 'LowerArm', 'Hand']],
    [legs, ['UpperLeg', 'LowerLeg', 'Foot']],
  ] as const) {
    const [l, r] = vec3.dot(across(pair, 0), left) > 0 ? pair : pair.toReversed()
    for (const [i, name] of names.entries()) [bones[`left${name}`], bones[`right${name}`]] = [l.joints[i], r.joints[i]]
  }
  return { ...bones, head: headOf(rig, children, at, bones) }
}

/** Gives the longest run of joints down from a node. */
function longestChains(rig: Rig, children: number[][], at: Vec3[]): (node: number) => number[] {
  const reach = new Float64Array(rig.names.length)
  const next = new Int32Array(rig.names.length).fill(-1)
  for (let node = rig.names.length - 1; node >= 0; node--) {
    for (const child of children[node]) {
      const length = reach[child] + vec3.distance(at[node], at[child])
      if (length > reach[node]) [reach[node], next[node]] = [length, child]
    }
  }
  return (first) => {
    const chain = []
    for (let node = first; node >= 0; node = next[node]) chain.push(node)
    return chain
  }
}

/** The two longest bones in a row are the limb. A collar comes before them, and a hand or a foot after. */
function limbOf(chain: number[], at: Vec3[], shortest: number): Limb | undefined {
  let best: Limb | undefined
  for (let i = 0; i + 2 < chain.length; i++) {
    const [upper, lower] = [i, i + 1].map((from) => vec3.distance(at[chain[from]], at[chain[from + 1]]))
    if (Math.min(upper, lower) > shortest && upper * lower > (best?.size ?? 0))
      best = { joints: chain.slice(i, i + 3), tip: chain[chain.length - 1], size: upper * lower }
  }
  return best
}

/** The head is the second joint up from the chest, or the first where there is no neck. */
function headOf(rig: Rig, children: number[][], at: Vec3[], bones: BoneMap): number | undefined {
  const arms = [bones.leftUpperArm ?? -1, bones.rightUpperArm ?? -1]
  const highestChild = (node = -1): number | undefined =>
    children[node]
      ?.filter((child) => at[child][2] > at[node][2] && !arms.some((arm) => isBelow(rig, arm, child)))
      .sort((a, b) => at[b][2] - at[a][2])[0]
  const neck = highestChild(commonAncestor(rig, ...arms))
  return highestChild(neck) ?? neck
}
