import { type BoneMap, type BoneSource, HUMAN_BONES, type HumanBone } from '../../../shared/character'
import type { Rig } from '../../../shared/model'
import { commonAncestor, isBelow, jointsDownTo } from './ancestry'
import { bonesByName, parseBoneName } from './bones-by-name'
import { bonesByShape } from './bones-by-shape'

export type Side = 'l' | 'r'
export const SIDES: Side[] = ['l', 'r']

const LIMB_BONES = {
  upperArm: 'UpperArm',
  forearm: 'LowerArm',
  hand: 'Hand',
  thigh: 'UpperLeg',
  shin: 'LowerLeg',
  foot: 'Foot',
} as const
export type LimbBone = keyof typeof LIMB_BONES

/** Rig nodes by role. One that the rig lacks is absent. */
export type Limbs = Record<Side, Partial<Record<LimbBone, number>>> & {
  hips?: number
  /** From above the hips up to the chest. */
  spine: number[]
  head?: number
}

/** A skeleton without one of these is not a humanoid. Hands, feet and the head may have no bones. */
const ESSENTIAL = HUMAN_BONES.filter((bone) => /Arm|Leg|hips/.test(bone))

const known = new WeakMap<Rig, Limbs>()

/** Never change the result: it is shared. */
export function findLimbs(rig: Rig): Limbs {
  const limbs = known.get(rig) ?? limbsOf(rig, findBones(rig).bones)
  known.set(rig, limbs)
  return limbs
}

/** The rig's humanoid bones: those that it is told, then those that it names, then those that its shape gives. */
export function findBones(rig: Rig): { bones: BoneMap; sources: Partial<Record<HumanBone, BoneSource>> } {
  const bones: BoneMap = {}
  const sources: Partial<Record<HumanBone, BoneSource>> = {}
  const take = (found: BoneMap, source: BoneSource): void => {
    for (const bone of HUMAN_BONES) {
      const node = found[bone]
      if (node === undefined || bone in bones || Object.values(bones).includes(node)) continue
      bones[bone] = node
      sources[bone] = source
    }
  }
  take(rig.humanoid ?? {}, 'vrm')
  take(bonesByName(rig), 'name')
  if (ESSENTIAL.some((bone) => bone !== 'hips' && !(bone in bones))) take(bonesByShape(rig), 'shape')
  const legs = [bones.leftUpperLeg, bones.rightUpperLeg]
  take({ hips: commonAncestor(rig, ...legs, bones.leftUpperArm) ?? commonAncestor(rig, ...legs) }, 'shape')
  return { bones, sources }
}

export function isHumanoid(rig: Rig): boolean {
  const { l, r, hips } = findLimbs(rig)
  return ![hips, ...[l, r].flatMap((side) => [side.upperArm, side.forearm, side.thigh, side.shin])].includes(undefined)
}

function limbsOf(rig: Rig, bones: BoneMap): Limbs {
  const [l, r] = (['left', 'right'] as const).map((side): Limbs[Side] =>
    Object.fromEntries(Object.entries(LIMB_BONES).map(([bone, name]) => [bone, bones[`${side}${name}`]])),
  )
  const { hips, head } = bones
  const chest = commonAncestor(rig, l.upperArm, r.upperArm)
  const spine = isBelow(rig, chest ?? -1, hips ?? -1)
    ? jointsDownTo(rig, hips, chest)
    : rig.joints
        .filter((node) => node !== hips && /^(spine\d*|chest|upperchest)$/.test(parseBoneName(rig.names[node]).stem))
        .sort((a, b) => a - b)
  return { l, r, hips, spine, head }
}

/** Marks the given nodes and all that hang from them. */
export function subtreeMask(rig: Rig, roots: (number | undefined)[]): Uint8Array {
  const mask = new Uint8Array(rig.names.length)
  for (let node = 0; node < mask.length; node++) mask[node] = +(roots.includes(node) || mask[rig.parents[node]] === 1)
  return mask
}

/** Marks both arms, from the shoulder joint to the finger tips. */
export function armMask(rig: Rig): Uint8Array {
  const { l, r } = findLimbs(rig)
  return subtreeMask(rig, [l.upperArm, l.forearm, l.hand, r.upperArm, r.forearm, r.hand])
}
