import type { Rig } from '../../../shared/model'

export type Side = 'l' | 'r'
export const SIDES: Side[] = ['l', 'r']

/** Each limb bone's names under Unreal, Mixamo, Rigify and VRM, once prefixes, sides and separators are gone. */
const LIMB_NAMES = {
  upperArm: ['upperarm', 'arm'],
  forearm: ['lowerarm', 'forearm', 'elbow'],
  hand: ['hand', 'wrist'],
  thigh: ['thigh', 'upleg', 'upperleg'],
  shin: ['calf', 'shin', 'lowerleg', 'knee', 'leg'],
  foot: ['foot', 'ankle'],
}
export type LimbBone = keyof typeof LIMB_NAMES

/** Rig nodes by role. One that the rig lacks is absent. */
export type Limbs = Record<Side, Partial<Record<LimbBone, number>>> & {
  hips?: number
  /** From above the hips up to the chest. */
  spine: number[]
}

const PREFIX = /^(mixamorig\d*|def|j|bip\d*|c)$/
const SIDE_WORDS: Record<string, Side | undefined> = { l: 'l', left: 'l', r: 'r', right: 'r' }

const known = new WeakMap<Rig, Limbs>()

/** Never change the result: it is shared. */
export function findLimbs(rig: Rig): Limbs {
  const limbs = known.get(rig) ?? recogniseLimbs(rig)
  known.set(rig, limbs)
  return limbs
}

function recogniseLimbs(rig: Rig): Limbs {
  const names = rig.names.map(parseBoneName)
  const joints = new Set(rig.joints)
  const find = (side: Side | undefined, stems: string[]): number | undefined =>
    stems
      .map((stem) => names.findIndex((name, node) => joints.has(node) && name.side === side && name.stem === stem))
      .find((node) => node >= 0)
  const [l, r] = SIDES.map((side): Limbs[Side] =>
    Object.fromEntries(Object.entries(LIMB_NAMES).map(([bone, stems]) => [bone, find(side, stems)])),
  )
  const hips = find(undefined, ['pelvis', 'hips', 'hip']) ?? commonAncestor(rig, l.thigh, r.thigh)
  const chest = commonAncestor(rig, l.upperArm, r.upperArm)
  const spine =
    hips !== undefined && chest !== undefined && isBelow(rig, chest, hips)
      ? [...joints].filter((node) => isBelow(rig, chest, node) && !isBelow(rig, hips, node))
      : [...joints].filter((node) => node !== hips && /^(spine\d*|chest|upperchest)$/.test(names[node].stem))
  return { l, r, hips, spine: spine.sort((a, b) => a - b) }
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

function parseBoneName(name: string): { side?: Side; stem: string } {
  const words = name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .replace(/([A-Z])([A-Z][a-z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter((word) => !PREFIX.test(word))
  const isSide = (word: string): boolean => Object.hasOwn(SIDE_WORDS, word)
  return { side: SIDE_WORDS[words.find(isSide) ?? ''], stem: words.filter((word) => !isSide(word)).join('') }
}

/** Whether `node` is `ancestor` or hangs from it. */
function isBelow(rig: Rig, node: number, ancestor: number): boolean {
  return node >= 0 && (node === ancestor || isBelow(rig, rig.parents[node], ancestor))
}

function commonAncestor(rig: Rig, first?: number, second?: number): number | undefined {
  if (first === undefined || second === undefined) return undefined
  let node = first
  while (node >= 0 && !isBelow(rig, second, node)) node = rig.parents[node]
  return node < 0 ? undefined : node
}
