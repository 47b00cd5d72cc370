/**
 * Finds the shapes that best meet the constraints of all poses at once, and are otherwise small and smooth. It descends
 * that cost a few poses at a time, after Kingma and Ba, "Adam" (2015), on one thread and in a seeded order.
 */
import { gather } from '../../core/geometry/cloth'
import { distanceBetween } from '../../core/geometry/topology'
import type { Random } from '../../core/random'
import type { WornCloth } from '../contact/worn-cloth'
import type { ControlPoints } from './control-points'
import { findHems, type Hems } from './hems'
import { NUMBERS, type PointConstraints } from './point-constraints'

/** One pose as the solver sees it. */
export interface Example {
  /** The weight of each shape. */
  weights: Float32Array
  constraints: PointConstraints[]
  /** For each point, the offset that gravity would give it. */
  goals: Float32Array
  /** How much its constraints count, and how firmly its cloth is held to the goals. */
  importance: number
  hold: number
  /** A constraint that is missed by more metres than this is given up. */
  mostLack: number
}

/** A run of the solver: how many examples it looks at, and the metres that a step moves a point by at first and at last. */
export interface Descent {
  visits: number
  from: number
  to: number
}

/** Each step uses the summed gradient of this many examples. */
const BATCH = 8
/** A constraint pulls with its whole weight once it is missed by this many metres, and no harder beyond. */
const FULL_PULL = 0.003
/** The pull, for each metre, of a point towards its goal and towards each neighbour's offset. Legs need larger moves. */
const HOLD = { legs: 0.25, other: 0.6 }
const SMOOTHNESS = 1
/** Neighbours' offsets that differ by more than this share of their distance resist ever more steeply. */
const DISTORTION = 0.25
/** A hem is held this many times as firmly as other cloth. */
const HEM_HOLD = 2
/**
 * The extra pull on a hem that draws back and bares skin. `stiffness` is the pull for each metre, and `most` caps it,
 * so that a calf can still push the hem up.
 */
const HEM_RETREAT = { stiffness: 25, most: 0.04 }
/** Cloth with this many metres of clearance at rest is held half as firmly as cloth on the skin. */
const LOOSE = 0.03
/** The shares of the mean gradient, and of its mean square, that last from one step to the next. */
const MOMENTUM = 0.8
const MEMORY = 0.98
/** Gradients well under this take steps in proportion to their size. */
const SMALL_GRADIENT = 0.02

export class ShapeSolver {
  private readonly offsets: Float32Array
  private readonly forces: Float32Array
  private readonly gradients: Float32Array
  private readonly means: Float32Array
  private readonly squares: Float32Array
  private readonly stepCounts: Uint32Array
  private readonly isTouched: Uint8Array
  private readonly holds: Float32Array
  private readonly hems: Hems
  /** For each shape, the points that it may move. */
  private readonly moved: Uint16Array[]
  /**
   * For each link between control points, `linkEnds` has its two points. `linkNumbers` has its strength, then one over
   * the square of the difference in offsets that `DISTORTION` allows.
   */
  private readonly linkEnds: Uint16Array
  private readonly linkNumbers: Float32Array

  /** `shapes` is changed in place. `masks` say, for each shape, how freely it moves each control point. */
  constructor(
    cloth: WornCloth,
    points: ControlPoints,
    private readonly shapes: Float32Array,
    private readonly masks: Float32Array[],
    private readonly random: Random,
  ) {
    const { vertices, links, isHem, isLocked } = points
    this.hems = findHems(cloth, points)
    const size = vertices.length * 3
    this.offsets = new Float32Array(size)
    this.forces = new Float32Array(size)
    this.gradients = new Float32Array(size * masks.length)
    this.means = new Float32Array(size * masks.length)
    this.squares = new Float32Array(vertices.length * masks.length)
    this.stepCounts = new Uint32Array(masks.length)
    this.isTouched = new Uint8Array(masks.length)
    this.moved = masks.map((mask) =>
      Uint16Array.from(mask.keys()).filter((point) => mask[point] > 0 && !isLocked[point]),
    )
    this.holds = gather(cloth.clearances, 1, vertices).map(
      (clearance, point) =>
        ((cloth.isOnLegs[vertices[point]] ? HOLD.legs : HOLD.other) * (isHem[point] ? HEM_HOLD : 1)) /
        (1 + clearance / LOOSE),
    )
    const ends: number[] = []
    const numbers: number[] = []
    for (let point = 0; point < vertices.length; point++) {
      for (let link = links.starts[point]; link < links.starts[point + 1]; link++) {
        const other = links.columns[link]
        if (other < point) continue
        const length = Math.max(0.02, distanceBetween(cloth.mesh.positions, vertices[point], vertices[other]))
        ends.push(point * 3, other * 3)
        numbers.push(SMOOTHNESS * links.values[link], 1 / (DISTORTION * length) ** 2)
      }
    }
    this.linkEnds = Uint16Array.from(ends)
    this.linkNumbers = Float32Array.from(numbers)
  }

  descend(examples: Example[], { visits, from, to }: Descent): void {
    const order = examples.slice()
    for (let visit = 0; visit < visits; visit++) {
      const at = visit % order.length
      const chosen = at + this.random.below(order.length - at)
      const example = order[chosen]
      order[chosen] = order[at]
      order[at] = example
      this.addGradient(example)
      if (visit % BATCH === BATCH - 1) this.step(from + ((to - from) * visit) / visits)
    }
  }

  private addGradient({ weights, constraints, goals, importance, hold, mostLack }: Example): void {
    const { offsets, forces, shapes, gradients, holds } = this
    offsets.fill(0)
    for (let shape = 0; shape < weights.length; shape++)
      if (weights[shape] !== 0) addAt(this.moved[shape], weights[shape], shapes, shape * offsets.length, offsets, 0)
    for (let point = 0, i = 0; point < holds.length; point++)
      for (let axis = 0; axis < 3; axis++, i++) forces[i] = hold * holds[point] * (goals[i] - offsets[i])
    this.addSmoothing()
    this.holdHems()
    for (const list of constraints) this.addPulls(list, importance, mostLack)
    for (let shape = 0; shape < weights.length; shape++) {
      if (weights[shape] === 0) continue
      addAt(this.moved[shape], weights[shape], forces, 0, gradients, shape * offsets.length)
      this.isTouched[shape] = 1
    }
  }

  private addSmoothing(): void {
    const { offsets, forces, linkEnds, linkNumbers } = this
    for (let link = 0; link < linkEnds.length; link += 2) {
      const a = linkEnds[link]
      const b = linkEnds[link + 1]
      const x = offsets[b] - offsets[a]
      const y = offsets[b + 1] - offsets[a + 1]
      const z = offsets[b + 2] - offsets[a + 2]
      const pull = linkNumbers[link] * (1 + (x * x + y * y + z * z) * linkNumbers[link + 1])
      forces[a] += pull * x
      forces[a + 1] += pull * y
      forces[a + 2] += pull * z
      forces[b] -= pull * x
      forces[b + 1] -= pull * y
      forces[b + 2] -= pull * z
    }
  }

  private holdHems(): void {
    const { offsets, forces } = this
    const { points, ways } = this.hems
    for (let hem = 0; hem < points.length; hem++) {
      const i = points[hem] * 3
      const advance =
        offsets[i] * ways[hem * 3] + offsets[i + 1] * ways[hem * 3 + 1] + offsets[i + 2] * ways[hem * 3 + 2]
      const pull = Math.min(HEM_RETREAT.most, Math.max(0, -advance) * HEM_RETREAT.stiffness)
      for (let axis = 0; axis < 3; axis++) forces[i + axis] += pull * ways[hem * 3 + axis]
    }
  }

  private addPulls({ starts, points, shares, numbers }: PointConstraints, importance: number, mostLack: number): void {
    const { offsets, forces } = this
    for (let constraint = 0, at = 0; at < numbers.length; constraint++, at += NUMBERS) {
      const x = numbers[at]
      const y = numbers[at + 1]
      const z = numbers[at + 2]
      const end = starts[constraint + 1]
      let lack = numbers[at + 3]
      for (let term = starts[constraint]; term < end; term++) {
        const i = points[term] * 3
        lack -= shares[term] * (x * offsets[i] + y * offsets[i + 1] + z * offsets[i + 2])
      }
      if (lack <= 0 || lack > mostLack) continue
      const pull = importance * numbers[at + 4] * Math.min(1, lack / FULL_PULL)
      for (let term = starts[constraint]; term < end; term++) {
        const i = points[term] * 3
        const share = pull * shares[term]
        forces[i] += share * x
        forces[i + 1] += share * y
        forces[i + 2] += share * z
      }
    }
  }

  private step(rate: number): void {
    const { shapes, gradients, means, squares, holds } = this
    for (let shape = 0; shape < this.masks.length; shape++) {
      if (!this.isTouched[shape]) continue
      this.isTouched[shape] = 0
      const moved = this.moved[shape]
      const mask = this.masks[shape]
      const newest = Math.max(1 - MEMORY, 1 / ++this.stepCounts[shape])
      for (let index = 0; index < moved.length; index++) {
        const point = shape * holds.length + moved[index]
        const i = point * 3
        const squared = gradients[i] ** 2 + gradients[i + 1] ** 2 + gradients[i + 2] ** 2
        squares[point] += newest * (squared - squares[point])
        const gain = (rate * mask[moved[index]]) / (Math.sqrt(squares[point]) + SMALL_GRADIENT)
        for (let at = i; at < i + 3; at++) {
          means[at] += (1 - MOMENTUM) * (gradients[at] - means[at])
          shapes[at] += gain * means[at]
          gradients[at] = 0
        }
      }
    }
  }
}

/** Adds `scale` times some points' vectors to those of another list. Each list starts at an index of its own. */
function addAt(
  points: Uint16Array,
  scale: number,
  source: Float32Array,
  from: number,
  target: Float32Array,
  to: number,
): void {
  for (let index = 0; index < points.length; index++) {
    const i = points[index] * 3
    target[to + i] += scale * source[from + i]
    target[to + i + 1] += scale * source[from + i + 1]
    target[to + i + 2] += scale * source[from + i + 2]
  }
}
