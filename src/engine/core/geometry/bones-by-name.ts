/** Knows the bone names of Unreal, Mixamo, Rigify, VRoid, Daz, Character Creator, MakeHuman and 3ds Max's Biped. */
import type { BoneMap } from '../../../shared/character'
import type { Rig } from '../../../shared/model'
import { commonAncestor, isBelow } from './ancestry'
import { isDeformBone } from './rigify'

/** Each bone's names, best first, once prefixes, sides and separators are gone. */
const STEMS = {
  UpperArm: ['upperarm', 'shldrbend', 'shldr', 'uparm', 'armupper', 'arm', 'armstretch'],
  LowerArm: ['lowerarm', 'forearmbend', 'forearm', 'elbow', 'armlower', 'forearmstretch'],
  Hand: ['hand', 'wrist'],
  UpperLeg: ['thighbend', 'thigh', 'upleg', 'upperleg', 'legupper', 'thighstretch'],
  LowerLeg: ['calf', 'shin', 'lowerleg', 'knee', 'leglower', 'leg', 'legstretch'],
  Foot: ['foot', 'ankle'],
}
const FILLER = /^(mixamorig\d*|def|j|bip\d*|valvebiped|c|cc|base|bone|b|jnt|joint|bind|x)$/
const SIDE_WORDS = new Map([
  ['l', 'left'],
  ['left', 'left'],
  ['r', 'right'],
  ['right', 'right'],
])

export function parseBoneName(name: string): { side?: string; stem: string } {
  const words = name
    .replace(/^.*[:|]/, '')
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .replace(/([A-Z])([A-Z][a-z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter((word) => !FILLER.test(word))
  return {
    side: SIDE_WORDS.get(words.find((word) => SIDE_WORDS.has(word)) ?? ''),
    stem: words.filter((word) => !SIDE_WORDS.has(word)).join(''),
  }
}

export function bonesByName(rig: Rig): BoneMap {
  // Rigify's control bones have plainer names than the bones that move the skin.
  const own = rig.fileParents ? rig.joints.filter((node) => isDeformBone(rig.names[node])) : rig.joints
  const joints = own.toSorted((a, b) => a - b).map((node) => ({ node, ...parseBoneName(rig.names[node]) }))
  // Sketchfab numbers every node, and MakeHuman numbers the halves of a limb bone.
  const unnumbered = joints.map((joint) => ({ ...joint, stem: joint.stem.replace(/\d+$/, '') }))
  const named = (side: string | undefined, stems: string[]): number[] =>
    [joints, unnumbered].flatMap((list) =>
      stems.flatMap((stem) => list.filter((one) => one.side === side && one.stem === stem).map(({ node }) => node)),
    )
  const bones: BoneMap = { head: named(undefined, ['head', 'spine006'])[0] }
  for (const side of ['left', 'right'] as const) {
    for (const [bone, stems] of Object.entries(STEMS))
      bones[`${side}${bone as keyof typeof STEMS}`] = named(side, stems)[0]
    // Some rigs name a bone after its joint, and there "leg" is the thigh and "shoulder" the upper arm.
    const above = (lower: number | undefined, stems: string[]): number | undefined =>
      named(side, stems).find((node) => node === rig.parents[lower ?? -1])
    bones[`${side}UpperLeg`] ??= above(bones[`${side}LowerLeg`], ['leg', 'hip'])
    bones[`${side}UpperArm`] ??= above(bones[`${side}LowerArm`], ['shoulder'])
  }
  // Daz and Character Creator have a "pelvis" that carries the legs alone, under a "hip" that carries everything.
  const candidates = named(undefined, ['pelvis', 'hips', 'hip'])
  const fork = commonAncestor(rig, bones.leftUpperLeg, bones.leftUpperArm)
  bones.hips = candidates.find((node) => isBelow(rig, fork ?? -1, node)) ?? candidates[0]
  return bones
}
