import { concat } from '../../core/geometry/cloth'

/**
 * A constraint says that a blend of up to three posed vertices should move along a
 * direction: `slack` is how many millimetres it has to spare, negative when it is not met.
 */
export interface ConstraintList {
  count: number
  /** For each constraint: its pose, the body's bone under it or -1, then three vertices. */
  ids: Int32Array
  /** For each constraint: three shares, its direction, its slack and its weight. */
  numbers: Float32Array
}

export function joinConstraints(lists: ConstraintList[]): ConstraintList {
  const ids = concat(lists.map((list) => list.ids))
  return { count: ids.length / 5, ids, numbers: concat(lists.map((list) => list.numbers)) }
}

/** Gathers constraints one by one. */
export class ConstraintCollector {
  private count = 0
  private ids = new Int32Array(5 * 4096)
  private numbers = new Float32Array(8 * 4096)

  add(
    pose: number,
    bone: number,
    a: number,
    b: number,
    c: number,
    shareA: number,
    shareB: number,
    shareC: number,
    direction: Float64Array,
    slack: number,
    weight: number,
  ): void {
    if (this.count * 5 === this.ids.length) this.grow()
    const id = this.count * 5
    const number = this.count++ * 8
    const { ids, numbers } = this
    ids[id] = pose
    ids[id + 1] = bone
    ids[id + 2] = a
    ids[id + 3] = b
    ids[id + 4] = c
    numbers[number] = shareA
    numbers[number + 1] = shareB
    numbers[number + 2] = shareC
    numbers[number + 3] = direction[0]
    numbers[number + 4] = direction[1]
    numbers[number + 5] = direction[2]
    numbers[number + 6] = slack
    numbers[number + 7] = weight
  }

  /** What has been added since the last call. */
  takeAll(): ConstraintList {
    const { count, ids, numbers } = this
    this.count = 0
    return { count, ids: ids.slice(0, count * 5), numbers: numbers.slice(0, count * 8) }
  }

  private grow(): void {
    const { ids, numbers } = this
    this.ids = new Int32Array(ids.length * 2)
    this.numbers = new Float32Array(numbers.length * 2)
    this.ids.set(ids)
    this.numbers.set(numbers)
  }
}
