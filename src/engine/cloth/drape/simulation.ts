/**
 * Position-based cloth in small steps (Macklin et al., "Small Steps in Physics Simulation", 2019), with the linear
 * bending of Bergou et al., "A Quadratic Bending Model for Inextensible Surfaces", 2006.
 */
import type { Mesh } from '../../../shared/model'
import type { BodyPart } from '../../../shared/pattern'
import { ContactPlanes, type DrapeBody } from './contacts'
import type { CutPattern } from './cut'
import { SelfCollision } from './layers'
import { type Weave, weave } from './weave'

const FRAME_SECONDS = 1 / 60
const GRAVITY = 9.81
/**
 * The number of steps in a frame is this divided by the spacing in metres, since finer cloth needs shorter steps to
 * stretch as little.
 */
const STEP_DENSITY = 0.4
/** The length over which cloth bends under its own weight. */
const BENDING_LENGTH = 0.016
/** Triangles cannot buckle within themselves, so links give way when pushed, as real cloth does in small wrinkles. */
const PUSH_STIFFNESS = 0.06
const LAYER_STIFFNESS = 0.3
/** A particle's top speed in metres a frame, which is slow enough for its contact plane to keep up. */
const FASTEST = 0.02
/** Each trouser leg is kept this many metres to its own side of the body. */
const LEG_GAP = 0.002

export interface Forces {
  /** A share of full gravity. */
  gravity: number
  /** The share of its speed that cloth loses in a frame. */
  drag: number
  friction: number
  /** Whether waistlines are held at their height. */
  holds: boolean
  /** The share of each seam's first gap that is still open. Only unsewn cloth has gaps. */
  opening?: number
}

export class Simulation {
  readonly weave: Weave
  readonly positions: Float64Array
  readonly contacts: ContactPlanes
  private readonly before: Float64Array
  private readonly layers: SelfCollision
  private readonly steps: number
  private readonly bending: number
  private readonly held: { particle: number; z: number; offset: number }[]
  /** Each particle's leg: 1 for the left and -1 for the right. */
  private readonly legSides: Int8Array
  private readonly firstGaps: Float64Array
  /** The points of shoulder seams, which the cloth below must not drag under the arm before they meet. */
  private readonly overShoulder: Uint32Array

  /** `start` has a position for each point of the cut, and `particles` says which points move as one. */
  constructor(
    readonly cut: CutPattern,
    particles: Uint32Array,
    start: Float64Array,
    private readonly wearer: DrapeBody,
    gap: number,
  ) {
    this.weave = weave(cut, particles)
    this.positions = meanPositions(start, this.weave)
    this.before = this.positions.slice()
    this.layers = new SelfCollision(this.positions, cut.spacing)
    const parts = partsOf(cut, this.weave)
    this.contacts = new ContactPlanes(wearer, parts, gap)
    this.legSides = Int8Array.from(parts, (part) => +(part === 'leg_l') - +(part === 'leg_r'))
    this.steps = 2 * Math.ceil(STEP_DENSITY / cut.spacing / 2)
    const push = (21 * GRAVITY * BENDING_LENGTH ** 3 * (FRAME_SECONDS / this.steps) ** 2) / cut.spacing ** 4
    // Hinges are solved on every second step.
    this.bending = (2 * push) / (1 + 2 * push)
    this.held = cut.chains.flatMap(({ edge: { holdZ: z }, points }) =>
      z === undefined
        ? []
        : points.map((point) => ({ particle: particles[point], z, offset: start[point * 3 + 2] - z })),
    )
    this.firstGaps = this.stitchGaps()
    const lowestZ = wearer.measures.arms.l.joint[2]
    const isHigh = (point: number): boolean => parts[particles[point]] === 'torso' && start[point * 3 + 2] > lowestZ
    this.overShoulder = cut.stitches.filter((point, end) => {
      const other = cut.stitches[end ^ 1]
      const [side, otherSide] = [point, other].map((at) => cut.pattern.panels[cut.pointPanels[at]].placement.side)
      return isHigh(point) && isHigh(other) && side !== otherSide
    })
  }

  advance({ gravity, drag, friction, holds, opening }: Forces): void {
    const { positions, before, weave: cloth, steps } = this
    const fall = gravity * GRAVITY * (FRAME_SECONDS / steps) ** 2
    const kept = (1 - drag) ** (1 / steps)
    for (let step = 0; step < steps; step++) {
      if (step === 0 || step === steps / 2) this.contacts.refresh(positions)
      // Panels that are being sewn may cross on their way to the body.
      if (step === 0 && opening === undefined) this.layers.refresh()
      coast(positions, before, kept, fall, FASTEST / steps)
      if (step % 2 === 0) flatten(positions, cloth.hinges, cloth.hingeWeights, this.bending)
      keepLengths(positions, cloth.links, cloth.lengths, step % 2 === 1)
      if (opening === undefined) keepApart(positions, this.layers)
      else this.drawSeams(opening)
      if (holds)
        for (const { particle, z, offset } of this.held) positions[particle * 3 + 2] = z + offset * (opening ?? 0)
      keepLegsApart(positions, this.legSides, this.wearer.measures.centreX, this.wearer.measures.crotchZ)
      this.contacts.resolve(positions, before, friction)
    }
  }

  /** The distance between the ends of each stitch. */
  stitchGaps(): Float64Array {
    const { stitches } = this.cut
    const { particles } = this.weave
    return new Float64Array(stitches.length / 2).map((_, stitch) =>
      this.distance(particles[stitches[stitch * 2]], particles[stitches[stitch * 2 + 1]]),
    )
  }

  distance(a: number, b: number): number {
    const { positions: p } = this
    return Math.hypot(p[a * 3] - p[b * 3], p[a * 3 + 1] - p[b * 3 + 1], p[a * 3 + 2] - p[b * 3 + 2])
  }

  /** A position for each point of the cut. */
  pointPositions(): Float64Array {
    const { particles } = this.weave
    return new Float64Array(particles.length * 3).map((_, i) => this.positions[particles[(i / 3) | 0] * 3 + (i % 3)])
  }

  mesh(): Mesh {
    return { positions: Float32Array.from(this.positions), indices: this.weave.indices }
  }

  private drawSeams(opening: number): void {
    const { stitches } = this.cut
    for (let stitch = 0; stitch < this.firstGaps.length; stitch++)
      pull(
        this.positions,
        stitches[stitch * 2] * 3,
        stitches[stitch * 2 + 1] * 3,
        this.firstGaps[stitch] * opening,
        1,
        0,
      )
    if (opening === 0) return
    const [, shoulderZ] = this.wearer.measures.shoulder
    for (const point of this.overShoulder)
      this.positions[point * 3 + 2] = Math.max(this.positions[point * 3 + 2], shoulderZ)
  }
}

function meanPositions(start: Float64Array, { particles, count }: Weave): Float64Array {
  const shares = new Uint32Array(count)
  for (const particle of particles) shares[particle]++
  const positions = new Float64Array(count * 3)
  for (let i = 0; i < start.length; i++) {
    const particle = particles[(i / 3) | 0]
    positions[particle * 3 + (i % 3)] += start[i] / shares[particle]
  }
  return positions
}

function partsOf({ pattern, pointPanels }: CutPattern, { particles }: Weave): (BodyPart | undefined)[] {
  const parts: (BodyPart | undefined)[] = []
  particles.forEach((particle, point) => {
    const { on } = pattern.panels[pointPanels[point]].placement
    parts[particle] = particle === parts.length || parts[particle] === on ? on : undefined
  })
  return parts
}

function coast(positions: Float64Array, before: Float64Array, kept: number, fall: number, longest: number): void {
  for (let i = 0; i < positions.length; i += 3) {
    const dx = positions[i] - before[i]
    const dy = positions[i + 1] - before[i + 1]
    const dz = positions[i + 2] - before[i + 2]
    const squared = dx * dx + dy * dy + dz * dz
    const share = squared > longest * longest ? longest / Math.sqrt(squared) : kept
    before[i] = positions[i]
    before[i + 1] = positions[i + 1]
    before[i + 2] = positions[i + 2]
    positions[i] += dx * share
    positions[i + 1] += dy * share
    positions[i + 2] += dz * share - fall
  }
}

/**
 * Solves the length constraints once. Sweeps alternate in direction, or the cloth would creep the way that they run.
 */
function keepLengths(positions: Float64Array, links: Uint32Array, lengths: Float64Array, backwards: boolean): void {
  const stride = backwards ? -1 : 1
  for (let left = lengths.length, link = backwards ? left - 1 : 0; left > 0; left--, link += stride)
    pull(positions, links[link * 2] * 3, links[link * 2 + 1] * 3, lengths[link], 1, PUSH_STIFFNESS)
}

function keepApart(positions: Float64Array, { pairs, distances, count }: SelfCollision): void {
  for (let pair = 0; pair < count; pair++)
    pull(positions, pairs[pair * 2], pairs[pair * 2 + 1], distances[pair], 0, LAYER_STIFFNESS)
}

/** Moves two particles towards `length` apart, by one share of the way when too far and by another when too near. */
function pull(positions: Float64Array, a: number, b: number, length: number, taut: number, slack: number): void {
  const dx = positions[b] - positions[a]
  const dy = positions[b + 1] - positions[a + 1]
  const dz = positions[b + 2] - positions[a + 2]
  const excess = 0.5 - (0.5 * length) / Math.sqrt(dx * dx + dy * dy + dz * dz + 1e-20)
  const share = excess * (excess > 0 ? taut : slack)
  positions[a] += dx * share
  positions[a + 1] += dy * share
  positions[a + 2] += dz * share
  positions[b] -= dx * share
  positions[b + 1] -= dy * share
  positions[b + 2] -= dz * share
}

function flatten(positions: Float64Array, hinges: Uint32Array, weights: Float64Array, stiffness: number): void {
  for (let at = 0; at < hinges.length; at += 4) {
    const a = hinges[at] * 3
    const b = hinges[at + 1] * 3
    const c = hinges[at + 2] * 3
    const d = hinges[at + 3] * 3
    const ofA = weights[at]
    const ofB = weights[at + 1]
    const ofC = weights[at + 2]
    const ofD = weights[at + 3]
    for (let axis = 0; axis < 3; axis++) {
      const bend =
        stiffness *
        (ofA * positions[a + axis] + ofB * positions[b + axis] + ofC * positions[c + axis] + ofD * positions[d + axis])
      positions[a + axis] -= ofA * bend
      positions[b + axis] -= ofB * bend
      positions[c + axis] -= ofC * bend
      positions[d + axis] -= ofD * bend
    }
  }
}

function keepLegsApart(positions: Float64Array, sides: Int8Array, centreX: number, crotchZ: number): void {
  for (let particle = 0; particle < sides.length; particle++) {
    const side = sides[particle]
    if (side === 0 || positions[particle * 3 + 2] > crotchZ) continue
    if ((positions[particle * 3] - centreX) * side < LEG_GAP) positions[particle * 3] = centreX + side * LEG_GAP
  }
}
