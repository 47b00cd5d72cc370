/** Numbers from 0 to 1 that are the same on every run, so that an export's bytes are too. */
export class Dice {
  private state = 1

  roll(): number {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0
    return this.state / 2 ** 32
  }

  below(count: number): number {
    return Math.floor(this.roll() * count)
  }

  /** Writes a direction, any as likely as another. */
  direction(target: Float64Array): void {
    const z = 2 * this.roll() - 1
    const turn = 2 * Math.PI * this.roll()
    const radius = Math.sqrt(1 - z * z)
    target[0] = radius * Math.cos(turn)
    target[1] = radius * Math.sin(turn)
    target[2] = z
  }
}
