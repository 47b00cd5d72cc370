import { INFLUENCES, type Skin } from '../../../shared/model'

/** One JOINTS_n and WEIGHTS_n pair. */
interface InfluenceSet {
  joints: ArrayLike<number>
  weights: Float32Array
}

/** Weights are whole multiples of one part in this many, so that their float sum is exactly 1 in any order. */
const WEIGHT_STEPS = 2 ** 22

/** Each vertex's four heaviest bones, heaviest first and summing to one. A vertex with no weight keeps none. */
export function heaviestInfluences(sets: InfluenceSet[]): Skin {
  const { length } = sets[0].weights
  const skin = { joints: new Uint16Array(length), weights: new Float32Array(length) }
  const bones = new Uint32Array(sets.length * INFLUENCES)
  const shares = new Float64Array(bones.length)
  for (let first = 0; first < length; first += INFLUENCES) {
    const count = Math.min(INFLUENCES, rankInfluences(sets, first, bones, shares))
    if (count === 0) continue
    let total = 0
    for (let i = 0; i < count; i++) total += shares[i]
    let left = 1
    for (let i = 1; i < count; i++) {
      const weight = Math.floor((shares[i] / total) * WEIGHT_STEPS) / WEIGHT_STEPS
      if (weight === 0) break
      skin.joints[first + i] = bones[i]
      skin.weights[first + i] = weight
      left -= weight
    }
    skin.joints[first] = bones[0]
    skin.weights[first] = left
  }
  return skin
}

/** Sorts one vertex's influences into `bones` and `shares`, adding up a bone that is listed twice. */
function rankInfluences(sets: InfluenceSet[], first: number, bones: Uint32Array, shares: Float64Array): number {
  let count = 0
  for (let set = 0; set < sets.length; set++) {
    const { joints, weights } = sets[set]
    for (let slot = first; slot < first + INFLUENCES; slot++) {
      let share = weights[slot]
      if (!(share > 0)) continue
      const bone = joints[slot]
      let place = 0
      while (place < count && bones[place] !== bone) place++
      if (place < count) share += shares[place]
      else count++
      for (; place > 0 && shares[place - 1] < share; place--) {
        bones[place] = bones[place - 1]
        shares[place] = shares[place - 1]
      }
      bones[place] = bone
      shares[place] = share
    }
  }
  return count
}

/** The bones that carry any weight, in ascending order. */
export function weightedBones({ joints, weights }: Skin): number[] {
  const seen: number[] = []
  for (let slot = 0; slot < joints.length; slot++) if (weights[slot] > 0) seen[joints[slot]] = joints[slot]
  return Object.values(seen)
}

/** The same weights on other bone numbers. Unused slots name bone 0. */
export function renumberBones({ joints, weights }: Skin, numbers: ArrayLike<number>): Skin {
  const renumbered = new Uint16Array(joints.length)
  for (let slot = 0; slot < joints.length; slot++) if (weights[slot] > 0) renumbered[slot] = numbers[joints[slot]]
  return { joints: renumbered, weights }
}

/** The first vertex of any face that has no weight, or -1. */
export function firstUnweighted(indices: Uint32Array, { weights }: Skin): number {
  for (let i = 0; i < indices.length; i++) if (weights[indices[i] * INFLUENCES] === 0) return indices[i]
  return -1
}
