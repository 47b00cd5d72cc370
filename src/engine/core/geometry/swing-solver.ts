/**
 * Moves the chains of swinging cloth: position-based dynamics, solved once a step from the roots down, after Müller,
 * Kim and Chentanez 2012, "Fast Simulation of Inextensible Hair and Fur". The Godot add-on's `swing.gd` is its twin.
 */
import { mat4, quat, vec3 } from 'gl-matrix'
import type { Rig } from '../../../shared/model'
import type { Swing } from '../../../shared/swing'
import { matrixAt } from './rig'

/** A frame is cut into steps of about this many seconds or less, and into no more steps than this. */
export const STEP_SECONDS = 1 / 60
const MOST_STEPS = 4
/** After a cut, the chains are hung in this many steps, with no speed carried from one to the next. */
const SETTLE_STEPS = 12
const SETTLE_SECONDS = 0.06
/** A root that jumps this many metres in one step has been cut to another pose. */
const CUT_DISTANCE = 0.25
const TOP_SPEED = 4
/** A contact near a bone's head has little leverage. This keeps it from throwing the tail. */
const LEVER_SOFTENING = 0.08
/** A bone that meets the floor slides outward, unless it leans inward by more than this share of its length. */
const FLOOR_SPREAD = 0.25

type Vector = Float64Array
const vector = (from: ArrayLike<number> = [0, 0, 0]): Vector => Float64Array.from(from)

/** A point that the body carries: at rest, in the last frame, in this frame, and in this step. */
interface Pin {
  rest: Vector
  nodes: number[]
  weights: number[]
  last: Vector
  next: Vector
  now: Vector
}

interface Joint {
  restHead: Vector
  restDirection: Vector
  restOutward: Vector
  length: number
  above?: Joint
  beside: Joint
  /** The root's point, or the tail of the joint above. */
  head: Vector
  tail: Vector
  moved: Vector
  velocity: Vector
  /** From the rest pose to this step's. */
  turn: Float64Array
}

const [direction, outward, nearest, gap, pull] = Array.from({ length: 5 }, () => vector())
const [arc, anchorNow] = [vector([0, 0, 0, 1]), vector([0, 0, 0, 1])]

export class SwingSolver {
  /** Everything that one frame hands to the next. A copy of it, written back, returns the solver to that frame. */
  readonly state: Float64Array
  readonly joints: Joint[] = []
  readonly capsules: { head: Pin; tail: Pin; axis: Vector; inverseSquare: number }[]
  private readonly roots: Pin[]
  private readonly pins: Pin[]
  private readonly anchor: { node: number; last: Vector; next: Vector }

  /** `rig` needs only the body's bones. */
  constructor(
    private readonly swing: Swing,
    rig: Pick<Rig, 'names'>,
  ) {
    const nodeOf = (bone: string): number => {
      if (!rig.names.includes(bone)) throw new Error(`The cloth swings from a bone ${bone}, which the body lacks.`)
      return rig.names.indexOf(bone)
    }
    this.state = new Float64Array(4 + 6 * (swing.roots.length + 2 * swing.capsules.length) + 10 * swing.joints.length)
    let used = 0
    const kept = (size: number): Vector => {
      used += size
      return this.state.subarray(used - size, used)
    }
    const pin = (at: number[], bones: string[], weights = [1]): Pin => ({
      ...{ rest: vector(at), nodes: bones.map(nodeOf), weights },
      ...{ last: vector(), next: kept(3), now: kept(3) },
    })
    this.anchor = { node: nodeOf(swing.anchor), last: vector([0, 0, 0, 1]), next: kept(4) }
    this.roots = swing.roots.map(({ at, bones, weights }) => pin(at, bones, weights))
    this.capsules = swing.capsules.map(({ bone, head, tail }) => ({
      head: pin(head, [bone]),
      tail: pin(tail, [bone]),
      axis: vector(),
      inverseSquare: 1 / vec3.squaredDistance(head, tail),
    }))
    this.pins = [...this.roots, ...this.capsules.flatMap(({ head, tail }) => [head, tail])]
    const chains = this.roots.length
    for (const [index, joint] of swing.joints.entries()) {
      const above: Joint | undefined = this.joints[index - chains]
      const restHead = vector(above ? swing.joints[index - chains].tail : swing.roots[index].at)
      const restDirection = vec3.subtract(vector(), joint.tail, restHead) as Vector
      const length = vec3.length(restDirection)
      vec3.scale(restDirection, restDirection, 1 / length)
      this.joints.push({
        ...{ restHead, restDirection, length, above, restOutward: vector(joint.outward), beside: above },
        ...{ head: above?.tail ?? this.roots[index].now, tail: kept(3), moved: vector(), velocity: kept(3) },
        turn: kept(4),
      })
    }
    for (const [index, joint] of this.joints.entries()) {
      joint.beside = this.joints[index - (index % chains) + ((index + 1) % chains)]
    }
  }

  /** Moves on by a frame, to the pose whose `skinMatrices` are given. The first frame hangs the chains at rest in it. */
  advance(matrices: Float64Array, seconds: number): void {
    const steps = Math.min(MOST_STEPS, Math.max(1, Math.ceil(seconds / STEP_SECONDS - 0.25)))
    for (const { rest, nodes, weights, last, next } of this.pins) {
      vec3.copy(last, next)
      vec3.zero(next)
      for (let slot = 0; slot < nodes.length; slot++) {
        vec3.scaleAndAdd(next, next, vec3.transformMat4(gap, rest, matrixAt(matrices, nodes[slot])), weights[slot])
      }
    }
    const { anchor } = this
    const isHung = quat.squaredLength(anchor.next) > 0
    quat.copy(anchor.last, anchor.next)
    quat.normalize(anchor.next, mat4.getRotation(anchor.next, matrixAt(matrices, anchor.node)))
    if (!isHung || vec3.distance(this.roots[0].last, this.roots[0].next) > CUT_DISTANCE * steps) this.hang()
    else if (seconds > 0) {
      for (let step = 1; step <= steps; step++) this.step(step / steps, Math.min(seconds / steps, 2 * STEP_SECONDS))
    }
  }

  /** Writes each joint's matrix, from the rest pose to this frame's, at the node that `nodes` gives it. */
  writeMatrices(matrices: Float32Array | Float64Array, nodes?: ArrayLike<number>): void {
    for (const [index, { turn, head, restHead }] of this.joints.entries()) {
      vec3.subtract(gap, head, vec3.transformQuat(gap, restHead, turn))
      mat4.fromRotationTranslation(matrixAt(matrices, nodes?.[index] ?? index), turn, gap)
    }
  }

  private hang(): void {
    quat.copy(this.anchor.last, this.anchor.next)
    for (const { now, next } of this.roots) vec3.copy(now, next)
    for (const { head, tail, restDirection, length } of this.joints) {
      vec3.scaleAndAdd(tail, head, vec3.transformQuat(gap, restDirection, this.anchor.next), length)
    }
    for (let step = 0; step <= SETTLE_STEPS; step++) {
      for (const { velocity } of this.joints) vec3.zero(velocity)
      if (step < SETTLE_STEPS) this.step(1, SETTLE_SECONDS)
    }
  }

  /** `share` is how far through the frame the step ends. */
  private step(share: number, seconds: number): void {
    const { swing, joints } = this
    for (const { now, last, next } of this.pins) vec3.lerp(now, last, next, share)
    let lowest = swing.floor
    for (const { head, tail, axis } of this.capsules) {
      vec3.subtract(axis, tail.now, head.now)
      lowest = Math.min(lowest, tail.now[2])
    }
    // A body that reaches under the floor is swimming or falling, so the floor drops away below it.
    const floor = swing.floor + 10 * (lowest - swing.floor)
    quat.slerp(anchorNow, this.anchor.last, this.anchor.next, share)
    // Each bone is pulled along its rest direction, turned with the anchor, plus this. So the rest pose is at rest.
    vec3.transformQuat(pull, [0, 0, 1], anchorNow)
    pull[2] -= 1
    vec3.scale(pull, pull, 1 - swing.stiffness)
    const kept = Math.exp(-swing.drag * seconds)
    const chains = this.roots.length
    for (let first = 0; first < joints.length; first += chains) {
      for (let index = first; index < first + chains; index++) {
        const { head, tail, moved, velocity, restDirection, length } = joints[index]
        vec3.add(gap, vec3.transformQuat(gap, restDirection, anchorNow), pull)
        vec3.scaleAndAdd(velocity, vec3.scale(velocity, velocity, kept), gap, swing.gravity * seconds)
        vec3.subtract(gap, vec3.scaleAndAdd(moved, tail, velocity, seconds), head)
        vec3.scaleAndAdd(moved, head, vec3.normalize(gap, gap), length)
      }
      for (let index = first; index < first + chains; index++) {
        const { moved, beside } = joints[index]
        const { link } = swing.joints[index]
        const apart = vec3.length(vec3.subtract(gap, beside.moved, moved))
        if (link === 0 || apart <= link) continue
        vec3.scaleAndAdd(moved, moved, gap, 0.5 - (0.5 * link) / apart)
        vec3.scaleAndAdd(beside.moved, beside.moved, gap, (0.5 * link) / apart - 0.5)
      }
      for (let index = first; index < first + chains; index++) this.place(index, floor, seconds)
    }
  }

  /** Turns a bone towards where its tail has moved, then out of the body and the floor. */
  private place(index: number, floor: number, seconds: number): void {
    const { head, tail, moved, velocity, restDirection, restOutward, length, turn, above } = this.joints[index]
    const { contacts, clearance } = this.swing.joints[index]
    const { wrap } = this.swing
    const parent = above?.turn ?? anchorNow
    vec3.normalize(direction, vec3.subtract(direction, moved, head))
    quat.multiply(turn, shortestArc(vec3.transformQuat(gap, restDirection, parent), direction), parent)
    vec3.transformQuat(outward, restOutward, turn)
    for (let contact = 0; contact < contacts.length; contact++) {
      const [capsule, headRadius, tailRadius] = contacts[contact]
      const { head: start, axis, inverseSquare } = this.capsules[capsule]
      vec3.subtract(gap, vec3.scaleAndAdd(gap, head, direction, length), start.now)
      const along = Math.min(1, Math.max(0, vec3.dot(gap, axis) * inverseSquare))
      vec3.subtract(nearest, vec3.scaleAndAdd(nearest, start.now, axis, along), head)
      const reach = Math.min(length, Math.max(0, vec3.dot(nearest, direction)))
      vec3.scaleAndAdd(gap, vec3.subtract(gap, vec3.scale(gap, direction, reach), nearest), outward, wrap)
      const distance = vec3.length(gap)
      const depth = headRadius + (tailRadius - headRadius) * along + wrap - distance
      if (depth <= 0 || distance === 0) continue
      const lever = reach / length
      const push = (depth * lever * (1 + LEVER_SOFTENING)) / (lever * lever + LEVER_SOFTENING)
      vec3.normalize(direction, vec3.scaleAndAdd(direction, direction, gap, push / (distance * length)))
    }
    const rise = Math.min(1, (floor + clearance - head[2]) / length)
    if (direction[2] < rise) {
      vec3.scaleAndAdd(direction, direction, outward, Math.min(FLOOR_SPREAD, rise - direction[2]))
      direction[2] = 0
      vec3.scale(direction, vec3.normalize(direction, direction), Math.sqrt(1 - rise * rise))
      direction[2] = rise
    }
    quat.multiply(turn, shortestArc(vec3.transformQuat(gap, restDirection, parent), direction), parent)
    vec3.scaleAndAdd(moved, head, direction, length)
    const distance = vec3.length(vec3.subtract(velocity, moved, tail))
    vec3.scale(velocity, velocity, distance > TOP_SPEED * seconds ? TOP_SPEED / distance : 1 / seconds)
    vec3.copy(tail, moved)
  }
}

/** The least turn from one unit vector to another. Unlike gl-matrix's, it has no dead zone about no turn. */
function shortestArc(from: vec3, to: vec3): Float64Array {
  vec3.cross(arc, from, to)
  arc[3] = 1.000001 + vec3.dot(from, to)
  return quat.normalize(arc, arc) as Float64Array
}
