/**
 * Moves the chains of swinging cloth. Each bone is a damped pendulum, solved once a step from the roots down, after
 * Müller, Kim and Chentanez 2012, "Fast Simulation of Inextensible Hair and Fur". The pose alone says where a bone would
 * come to rest, and the bone only sways about that. So a leg cannot end up on the wrong side of a skirt, and two runs
 * that differ by rounding draw together. The Godot add-on's `swing/piece.gd` is this file's twin.
 */
import { mat4, quat, vec3 } from 'gl-matrix'
import type { Rig } from '../../../shared/model'
import type { Swing, SwingJoint, SwingPiece, SwingPin } from '../../../shared/swing'
import { matrixAt } from './rig'
import { smoothStep } from './smooth-step'

/** A frame is cut into steps of about this many seconds or less, and into no more steps than this. */
export const STEP_SECONDS = 1 / 60
const MOST_STEPS = 4
/** A root that jumps this many metres in one step has been cut to another pose. */
const CUT_DISTANCE = 0.25
/** After a cut, the chains are hung in this many steps, with no speed carried from one to the next. */
const SETTLE_STEPS = 8
const SETTLE_SECONDS = 0.08
/** The share of its root's movement that a chain makes at once, without swinging. */
const CARRY = 0.4
/** In m/s, apart from that share. */
const TOP_SPEED = 2
/** The share of a push from the body that a bone keeps as speed. */
const BOUNCE = 0.2
/** A bone that an aim holds loses this share of its sway. */
const HELD_SWAY = 0.7
/** An aim may change a bone's length to between these shares of it. */
const SHORTEST = 0.55
const LONGEST = 1.2
/** A bone touches capsules no nearer to its head than this share of its length, since it cannot move its head. */
const LEAST_LEVER = 0.4
/** A bone that meets the floor slides outward, unless it leans inward by more than this share of its length. */
const FLOOR_SPREAD = 0.25

type Vector = Float64Array
const vector = (from: ArrayLike<number> = [0, 0, 0]): Vector => Float64Array.from(from)
const clamp = (value: number, least: number, most: number): number => Math.min(most, Math.max(least, value))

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
  data: SwingJoint
  restHead: Vector
  restDirection: Vector
  restOutward: Vector
  /** The axis about which the bone lifts away from the body. */
  restHinge: Vector
  restLength: number
  root: Pin
  aims: Pin[]
  above?: Joint
  /** The root's point, or the tail of the joint above. */
  head: Vector
  tail: Vector
  velocity: Vector
  /** From the rest pose to this step's. */
  turn: Vector
  /** Within a step: the bone's length, its direction if nothing stopped it, and where its tail is going. */
  length: number
  unstopped: Vector
  moved: Vector
  /** From 0 to 1: how far the chain lies along its leg whichever way gravity pulls. */
  pinned: number
}

const [direction, target, hinge, outward, nearest, gap, pull] = Array.from({ length: 7 }, () => vector())
const [arc, anchorNow] = [vector([0, 0, 0, 1]), vector([0, 0, 0, 1])]

export class SwingSolver {
  readonly pieces: PieceSolver[]

  /** `rig` needs only the body's bones. */
  constructor(swing: Swing, rig: Pick<Rig, 'names'>) {
    this.pieces = swing.pieces.map((piece) => new PieceSolver(piece, rig))
  }

  /** Moves on by a frame, to the pose whose `skinMatrices` are given. The first frame hangs the chains in it. */
  advance(matrices: Float64Array, seconds: number): void {
    for (const piece of this.pieces) piece.advance(matrices, seconds)
  }

  /** Writes each joint's matrix, from the rest pose to this frame's, at the node that `nodes` gives it. */
  writeMatrices(matrices: Float64Array, nodes: number[]): void {
    for (const [index, joint] of this.pieces.flatMap(({ joints }) => joints).entries()) {
      // The bone's middle is what stays in place, so that a change of length is shared by its two ends.
      vec3.transformQuat(gap, vec3.lerp(gap, joint.restHead, joint.data.tail, 0.5), joint.turn)
      vec3.subtract(gap, vec3.lerp(nearest, joint.head, joint.tail, 0.5), gap)
      mat4.fromRotationTranslation(matrixAt(matrices, nodes[index]), joint.turn, gap)
    }
  }
}

export class PieceSolver {
  /** Everything that one frame hands to the next. A copy of it, written back, returns the solver to that frame. */
  readonly state: Float64Array
  readonly joints: Joint[] = []
  /** Told of each contact in each step, with how deep the bone is in the capsule, or how far out if negative. */
  watch?: (joint: number, contact: number, depth: number) => void
  private readonly capsules: { head: Pin; tail: Pin; axis: Vector; inverseSquare: number }[]
  private readonly roots: Pin[]
  private readonly pins: Pin[] = []
  private readonly hips: number
  /** From 0, for a body that stands, sits or crouches, to 1, for one that lies, swims or rolls. */
  private tipped = 0.5
  private readonly anchor: { node: number; last: Vector; next: Vector }

  constructor(
    private readonly piece: SwingPiece,
    rig: Pick<Rig, 'names'>,
  ) {
    const { roots, capsules, joints } = piece
    const pins = roots.length + 2 * capsules.length + joints.flatMap(({ aims }) => aims).length
    this.state = new Float64Array(4 + 3 * (pins + roots.length) + 10 * joints.length)
    let used = 0
    const kept = (size: number): Vector => {
      used += size
      return this.state.subarray(used - size, used)
    }
    const pin = ({ at, bones, weights }: SwingPin, now = vector()): Pin => {
      const nodes = bones.map((bone) => rig.names.indexOf(bone))
      this.pins.push({ rest: vector(at), nodes, weights, last: vector(), next: kept(3), now })
      return this.pins[this.pins.length - 1]
    }
    this.anchor = { node: rig.names.indexOf(piece.anchor), last: vector([0, 0, 0, 1]), next: kept(4) }
    this.hips = rig.names.indexOf(piece.hips)
    this.roots = roots.map((root) => pin(root, kept(3)))
    this.capsules = capsules.map(({ bone, head, tail }) => ({
      head: pin({ at: head, bones: [bone], weights: [1] }),
      tail: pin({ at: tail, bones: [bone], weights: [1] }),
      axis: vector(),
      inverseSquare: 1 / vec3.squaredDistance(head, tail),
    }))
    for (const [index, data] of joints.entries()) {
      const above: Joint | undefined = this.joints[index - roots.length]
      const root = this.roots[index % roots.length]
      const restHead = vector(above ? above.data.tail : root.rest)
      const restDirection = vec3.normalize(vector(), vec3.subtract(gap, data.tail, restHead)) as Vector
      this.joints.push({
        data,
        restHead,
        restDirection,
        restOutward: vector(data.outward),
        restHinge: vec3.cross(vector(), restDirection, data.outward) as Vector,
        restLength: vec3.length(gap),
        root,
        aims: data.aims.map((aim) => pin(aim.pin)),
        above,
        head: above?.tail ?? root.now,
        tail: kept(3),
        velocity: kept(3),
        turn: kept(4),
        length: vec3.length(gap),
        unstopped: vector(),
        moved: vector(),
        pinned: 0.5,
      })
    }
  }

  advance(matrices: Float64Array, seconds: number): void {
    for (const { rest, nodes, weights, last, next } of this.pins) {
      vec3.copy(last, next)
      vec3.zero(next)
      for (let slot = 0; slot < nodes.length; slot++) {
        const m = nodes[slot] * 16
        for (let axis = 0; axis < 3; axis++) {
          const turned = matrices[m + axis] * rest[0] + matrices[m + 4 + axis] * rest[1]
          next[axis] += weights[slot] * (turned + matrices[m + 8 + axis] * rest[2] + matrices[m + 12 + axis])
        }
      }
    }
    const { anchor, roots } = this
    const isHung = quat.squaredLength(anchor.next) > 0
    quat.copy(anchor.last, anchor.next)
    quat.normalize(anchor.next, mat4.getRotation(anchor.next, matrixAt(matrices, anchor.node)))
    this.tipped = clamp((0.45 - matrices[this.hips * 16 + 10]) / 0.4, 0, 1)
    const steps = clamp(Math.ceil(seconds / STEP_SECONDS - 0.25), 1, MOST_STEPS)
    if (!isHung || vec3.distance(roots[0].last, roots[0].next) > CUT_DISTANCE * steps) {
      this.hang()
      return
    }
    for (let step = 1; step <= steps; step++) {
      for (const { tail, root } of this.joints) {
        vec3.scaleAndAdd(tail, tail, vec3.subtract(gap, root.next, root.last), CARRY / steps)
      }
      this.step(step / steps, Math.min(seconds / steps, 2 * STEP_SECONDS))
    }
  }

  private hang(): void {
    quat.copy(this.anchor.last, this.anchor.next)
    for (const { now, next } of this.roots) vec3.copy(now, next)
    for (const { head, tail, restDirection, restLength } of this.joints) {
      vec3.scaleAndAdd(tail, head, vec3.transformQuat(gap, restDirection, this.anchor.next), restLength)
    }
    for (let step = 0; step <= SETTLE_STEPS; step++) {
      for (const { velocity } of this.joints) vec3.zero(velocity)
      if (step < SETTLE_STEPS) this.step(1, SETTLE_SECONDS)
    }
  }

  /** `share` is how far through the frame the step ends. */
  private step(share: number, seconds: number): void {
    const { piece, joints, tipped } = this
    for (const { now, last, next } of this.pins) vec3.lerp(now, last, next, share)
    for (const { head, tail, axis } of this.capsules) vec3.subtract(axis, tail.now, head.now)
    quat.slerp(anchorNow, this.anchor.last, this.anchor.next, share)
    vec3.transformQuat(pull, [0, 0, 1], anchorNow)
    // A bone is pulled along its rest direction, turned with the anchor, plus this. So the rest pose is at rest,
    // and cloth on a body that has tipped over stays along it, and does not fall over its head.
    pull[2] -= 1
    vec3.scale(pull, pull, (1 - piece.stiffness) * (1 - tipped))
    // The floor gives way under a body that lies on it, and under one that hangs below it, as in water.
    const lowest = this.roots.reduce((least, { now }) => Math.min(least, now[2]), piece.floor)
    const floor = piece.floor + 10 * (lowest - piece.floor) - 0.3 * tipped
    const kept = Math.exp(-piece.drag * seconds)
    const chains = this.roots.length
    for (let first = 0; first < joints.length; first += chains) {
      for (let chain = 0; chain < chains; chain++) this.swing(joints[first + chain], tipped, kept, seconds)
      for (let chain = 0; chain < chains; chain++) {
        const { moved, data } = joints[first + chain]
        if (data.link === 0) continue
        const beside = joints[first + ((chain + 1) % chains)].moved
        const excess = 0.5 - (0.5 * data.link) / Math.max(data.link, vec3.length(vec3.subtract(gap, beside, moved)))
        vec3.scaleAndAdd(moved, moved, gap, excess)
        vec3.scaleAndAdd(beside, beside, gap, -excess)
      }
      for (let chain = 0; chain < chains; chain++) this.place(first + chain, floor, seconds)
    }
  }

  /** Finds where a bone would come to rest in this pose, and swings it towards that. */
  private swing(joint: Joint, tipped: number, kept: number, seconds: number): void {
    const { head, tail, velocity, restLength, aims, above, unstopped } = joint
    vec3.normalize(target, vec3.add(gap, vec3.transformQuat(gap, joint.restDirection, anchorNow), pull))
    vec3.transformQuat(hinge, joint.restHinge, anchorNow)
    joint.length = restLength
    joint.pinned = above ? above.pinned : tipped
    let held = 0
    let room = 1
    for (let index = 0; index < aims.length; index++) {
      const { strength, reach, scale } = joint.data.aims[index]
      const distance = vec3.length(vec3.subtract(direction, aims[index].now, head))
      let weight = reach > 0 ? strength * smoothStep((reach - distance) / 0.15) : strength
      vec3.normalize(direction, direction)
      // Cloth on a thigh that points up would fall through it, so all of its chain stays on the leg.
      if (!above && reach === 0) joint.pinned = Math.max(tipped, smoothStep((direction[2] - 0.35) / 0.3))
      // An aim straight behind the bone has no side, so it lets go.
      weight *= smoothStep((vec3.dot(direction, target) + 0.95) / 0.35)
      // The cosine is 1 where the bone hangs away from the leg, 0 where it hangs beside it, and -1 where it lies on it.
      const clear = vec3.dot(vec3.cross(gap, direction, target), hinge)
      const cosine = clear / (vec3.length(gap) + 0.03)
      const hold = Math.max(weight * smoothStep((0.6 - cosine) / 0.7), reach > 0 ? 0 : strength * joint.pinned)
      vec3.normalize(target, vec3.lerp(target, target, direction, hold))
      if (scale > 0)
        joint.length += (clamp(distance * scale, SHORTEST * restLength, LONGEST * restLength) - joint.length) * hold
      room = Math.min(room, Math.max(0, clear) * (1 - hold) + 1 - weight)
      held = Math.max(held, hold)
    }
    vec3.scaleAndAdd(velocity, vec3.scale(velocity, velocity, kept), target, this.piece.gravity * seconds)
    vec3.normalize(unstopped, vec3.subtract(gap, vec3.scaleAndAdd(gap, tail, velocity, seconds), head))
    const sway = this.piece.sway * (1 - HELD_SWAY * held)
    vec3.scale(gap, gap, sway / Math.max(sway, vec3.length(vec3.subtract(gap, unstopped, target))))
    vec3.cross(outward, hinge, target)
    vec3.scaleAndAdd(gap, gap, outward, Math.max(0, -vec3.dot(gap, outward) - room))
    vec3.scaleAndAdd(joint.moved, head, vec3.normalize(gap, vec3.add(gap, gap, target)), joint.length)
  }

  /** Turns a bone towards where its tail is going, then out of the capsules and the floor. */
  private place(index: number, floor: number, seconds: number): void {
    const { data, head, tail, moved, velocity, restDirection, restOutward, length, turn, above, unstopped } =
      this.joints[index]
    const parent = above?.turn ?? anchorNow
    vec3.normalize(direction, vec3.subtract(direction, moved, head))
    vec3.transformQuat(target, restDirection, parent)
    vec3.transformQuat(outward, restOutward, quat.multiply(turn, shortestArc(target, direction), parent))
    for (let contact = 0; contact < data.contacts.length; contact++) {
      const { capsule, radii, wrap } = data.contacts[contact]
      const { head: start, axis, inverseSquare } = this.capsules[capsule]
      vec3.subtract(nearest, start.now, head)
      const along = clamp(
        vec3.dot(vec3.subtract(gap, vec3.scale(gap, direction, length), nearest), axis) * inverseSquare,
        0,
        1,
      )
      vec3.scaleAndAdd(nearest, nearest, axis, along)
      const lever = clamp(vec3.dot(nearest, direction), LEAST_LEVER * length, length)
      vec3.scaleAndAdd(gap, vec3.subtract(gap, vec3.scale(gap, direction, lever), nearest), outward, wrap)
      const depth = radii[0] + (radii[1] - radii[0]) * along + wrap - vec3.length(gap)
      this.watch?.(index, contact, depth)
      if (depth > 0)
        vec3.normalize(direction, vec3.scaleAndAdd(direction, direction, vec3.normalize(gap, gap), depth / lever))
    }
    const rise = Math.min(1, (floor + data.clearance - head[2]) / length)
    if (direction[2] < rise) {
      vec3.scaleAndAdd(direction, direction, outward, Math.min(FLOOR_SPREAD, rise - direction[2]))
      direction[2] = 0
      vec3.scale(direction, vec3.normalize(direction, direction), Math.sqrt(1 - rise * rise))
      direction[2] = rise
    }
    quat.multiply(turn, shortestArc(target, direction), parent)
    vec3.subtract(velocity, vec3.scaleAndAdd(moved, head, direction, length), tail)
    vec3.copy(tail, moved)
    // A push stops a bone, but hardly throws it.
    const pushed = vec3.length(vec3.subtract(gap, direction, unstopped))
    vec3.normalize(gap, gap)
    vec3.scaleAndAdd(velocity, velocity, gap, (BOUNCE - 1) * clamp(vec3.dot(velocity, gap), 0, pushed * length))
    vec3.scale(velocity, velocity, TOP_SPEED / Math.max(TOP_SPEED * seconds, vec3.length(velocity)))
  }
}

/** The least turn from one unit vector to another. Unlike gl-matrix's, it has no dead zone about no turn. */
function shortestArc(from: vec3, to: vec3): quat {
  vec3.cross(arc, from, to)
  arc[3] = 1.000001 + vec3.dot(from, to)
  return quat.normalize(arc, arc)
}
