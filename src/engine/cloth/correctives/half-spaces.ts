/** One pose's contact constraints, pulled back to the rest pose as half-spaces that the control points must move into. */
import type { ControlPoints } from './control-points'
import type { PosedCloth } from './posed-cloth'

/**
 * A point has one half-space for each source of contact, and where they conflict the later one wins: the floor, skin
 * that has swung against the cloth, the skin that the cloth lies on, and poke that the gate's measure found.
 */
export const [FLOOR, LIMB, OTHER_LIMB, OWN_SKIN, POKE, PLANES] = [0, 1, 2, 3, 4, 5]
/** Limbs whose normals differ by more than this cosine get a half-space each. */
const SAME_LIMB_COSINE = 0.7
/** A vertex constrains the points that have this much of its largest share. */
const LEAST_SHARE = 0.4
/** No step asks for more metres than this, since the skin is flat only nearby. */
const MOST_MOVE = 0.025
/** Where skinning shrinks an offset, a step asks for up to this many times more of it. */
const MOST_GAIN = 2
const UNUSED = -1e3

export class HalfSpaces {
  /** Each is a unit normal, then the least move along it in metres. */
  readonly planes: Float32Array
  readonly isBound: Uint8Array
  /** Marks the points whose cloth is nearer the skin than can be tolerated. */
  readonly isFaulty: Uint8Array

  constructor(
    private readonly points: ControlPoints,
    private readonly posed: PosedCloth,
  ) {
    this.isBound = new Uint8Array(points.vertices.length)
    this.isFaulty = new Uint8Array(points.vertices.length)
    this.planes = new Float32Array(points.vertices.length * PLANES * 4)
  }

  clear(): void {
    this.isBound.fill(0)
    this.isFaulty.fill(0)
    for (let at = 3; at < this.planes.length; at += 4) this.planes[at] = UNUSED
  }

  /** `ask` is a unit direction in the pose, then the metres that the vertex must move along it, negative if it has room. */
  add(source: number, vertex: number, ask: Float64Array, isFault: boolean): void {
    const { planes } = this
    const { turns } = this.posed
    const { starts, columns, values } = this.points.shares
    const t = vertex * 9
    let x = turns[t] * ask[0] + turns[t + 1] * ask[1] + turns[t + 2] * ask[2]
    let y = turns[t + 3] * ask[0] + turns[t + 4] * ask[1] + turns[t + 5] * ask[2]
    let z = turns[t + 6] * ask[0] + turns[t + 7] * ask[1] + turns[t + 8] * ask[2]
    const scale = 1 / (Math.sqrt(x * x + y * y + z * z) + 1e-9)
    x *= scale
    y *= scale
    z *= scale
    // Where bones pull opposite ways, an offset at rest moves the cloth by only a part of itself.
    const move = Math.min(MOST_MOVE, ask[3]) * Math.min(MOST_GAIN, scale)
    for (let i = starts[vertex]; i < starts[vertex + 1] && values[i] >= LEAST_SHARE * values[starts[vertex]]; i++) {
      const point = columns[i]
      this.isBound[point] = 1
      if (isFault) this.isFaulty[point] = 1
      let at = (point * PLANES + source) * 4
      const isTaken = source === LIMB && planes[at + 3] !== UNUSED
      if (isTaken && planes[at] * x + planes[at + 1] * y + planes[at + 2] * z < SAME_LIMB_COSINE)
        at += (OTHER_LIMB - LIMB) * 4
      if (planes[at + 3] >= move) continue
      planes[at] = x
      planes[at + 1] = y
      planes[at + 2] = z
      planes[at + 3] = move
    }
  }
}
