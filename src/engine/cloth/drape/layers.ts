/** Keeps folds and layers of one garment from passing through each other, by treating particles as balls. */

/**
 * A particle's diameter, as a multiple of the spacing. A ball wider than 0.58 cannot slip through the middle of a
 * triangle.
 */
const DIAMETER = 0.7
/** How much nearer two particles may come between searches, as a multiple of the spacing. */
const MARGIN = 0.2
/** Particles that start close together are neighbours in the cloth, and may come to this share of that distance. */
const NEIGHBOUR_SHARE = 0.65

export class SelfCollision {
  /** Two offsets into the positions for each pair of particles. */
  pairs = new Uint32Array(1024)
  /** The least distance of each pair. */
  distances = new Float64Array(512)
  count = 0
  private readonly start: Float64Array
  /** A spatial hash: the last particle of each bucket, and for each particle the one before it. */
  private readonly heads: Int32Array
  private readonly earlier: Int32Array

  constructor(
    private readonly positions: Float64Array,
    private readonly spacing: number,
  ) {
    this.start = positions.slice()
    this.earlier = new Int32Array(positions.length / 3)
    this.heads = new Int32Array(2 ** Math.ceil(Math.log2(this.earlier.length * 4)))
  }

  /** Lists the pairs that touch, or soon may. */
  refresh(): void {
    const { positions, heads, earlier } = this
    const reach = (DIAMETER + MARGIN) * this.spacing
    // With cells twice the reach, all that a particle can touch lies in the eight nearest.
    const perMetre = 1 / (2 * reach)
    const mask = heads.length - 1
    heads.fill(-1)
    this.count = 0
    for (let a = 0; a < positions.length; a += 3) {
      const x = positions[a]
      const y = positions[a + 1]
      const z = positions[a + 2]
      const lowX = Math.floor(x * perMetre - 0.5)
      const lowY = Math.floor(y * perMetre - 0.5)
      const lowZ = Math.floor(z * perMetre - 0.5)
      for (let cell = 0; cell < 8; cell++) {
        const bucket = hash(lowX + (cell & 1), lowY + ((cell >> 1) & 1), lowZ + (cell >> 2)) & mask
        for (let other = heads[bucket]; other >= 0; other = earlier[other]) {
          const b = other * 3
          const squared = (positions[b] - x) ** 2 + (positions[b + 1] - y) ** 2 + (positions[b + 2] - z) ** 2
          if (squared < reach * reach) this.consider(a, b, squared)
        }
      }
      const own = hash(Math.floor(x * perMetre), Math.floor(y * perMetre), Math.floor(z * perMetre)) & mask
      earlier[a / 3] = heads[own]
      heads[own] = a / 3
    }
  }

  private consider(a: number, b: number, squared: number): void {
    const { start, spacing } = this
    const atStart = (start[a] - start[b]) ** 2 + (start[a + 1] - start[b + 1]) ** 2 + (start[a + 2] - start[b + 2]) ** 2
    const least = Math.min(DIAMETER * spacing, NEIGHBOUR_SHARE * Math.sqrt(atStart))
    if (squared > (least + MARGIN * spacing) ** 2) return
    if (this.count === this.distances.length) this.grow()
    this.pairs[this.count * 2] = a
    this.pairs[this.count * 2 + 1] = b
    this.distances[this.count++] = least
  }

  private grow(): void {
    const { pairs, distances } = this
    this.pairs = new Uint32Array(pairs.length * 2)
    this.distances = new Float64Array(distances.length * 2)
    this.pairs.set(pairs)
    this.distances.set(distances)
  }
}

function hash(x: number, y: number, z: number): number {
  return Math.imul(x, 92_837_111) ^ Math.imul(y, 689_287_499) ^ Math.imul(z, 283_923_481)
}
