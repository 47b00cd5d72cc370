/** A seeded linear congruential generator. It gives the same numbers on every run, so that an export's bytes repeat. */
export class Random {
  constructor(private state = 1) {}

  /** Returns a number from 0 up to, but not including, 1. */
  next(): number {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0
    return this.state / 2 ** 32
  }

  between(low: number, high: number): number {
    return low + (high - low) * this.next()
  }

  /** Returns a whole number from 0 to `count` - 1. */
  below(count: number): number {
    return Math.floor(this.next() * count)
  }

  /** Writes a unit vector into `target`. Every direction is equally likely. */
  direction(target: Float64Array): void {
    const z = 2 * this.next() - 1
    const turn = 2 * Math.PI * this.next()
    const radius = Math.sqrt(1 - z * z)
    target[0] = radius * Math.cos(turn)
    target[1] = radius * Math.sin(turn)
    target[2] = z
  }
}
