/** What one step of `swing-solver.ts` does to the bones. The Godot add-on's `swing/chains.gd` is this file's twin. */
import { quat, vec3 } from 'gl-matrix'
import type { SwingJoint, SwingPiece } from '../../../shared/swing'
import { smoothStep } from './smooth-step'

/** The share of its root's movement that a chain makes at once, without swinging. */
const CARRY = 0.4
/** The farthest that a tail coasts in a step, in metres, apart from that share. */
const MOST_TRAVEL = 0.067
/** The share of a push from the body that a bone keeps as speed. */
const BOUNCE = 0.2
/** A bone that an aim holds loses this share of its sway. */
const HELD_SWAY = 0.7
/** An aim may change a bone's length to between these shares of it. */
const SHORTEST = 0.55
const LONGEST = 1.2
/** A link may draw a bone through this share of the room between it and a leg. */
const LINK_ROOM = 0.3
/**
 * Limits for firm cloth: the most slant across it and the most bend down it, in radians, and the share of its length to
 * which a link may shrink.
 */
const MOST_SHEAR = 0.17
const MOST_BEND = 0.8
const LEAST_LINK = 0.6
/** The share of the way that a linked bone twists towards the line between the tails beside it. */
const TWIST = 0.3
/** A bone is lifted about its hinge by up to a right angle as it turns back, between these cosines. */
const LIFTED = { from: 0.3, to: 0.9 }
/** A bone touches capsules no nearer to its head than this share of its length, since it cannot move its head. */
const LEAST_LEVER = 0.4
/** A tail that has been pushed this many metres gives way to a link half as readily. With less, neighbours shiver. */
const LINK_GIVE = 0.02
/**
 * A bone that is pressed on the floor slides outward by `FLOOR_SPREAD` times its depth, up to `MOST_SPREAD`. Friction
 * holds it `FLOOR_GRIP` times as hard to the way that it lay, since a bone that stands upright could fall any way.
 */
const FLOOR_SPREAD = 3
const MOST_SPREAD = 0.6
const FLOOR_GRIP = 3

export type Vector = Float64Array
export const vector = (from: ArrayLike<number> = [0, 0, 0]): Vector => Float64Array.from(from)
export const clamp = (value: number, least: number, most: number): number => Math.min(most, Math.max(least, value))

export interface JointState {
  data: SwingJoint
  restHead: Vector
  restDirection: Vector
  /** The axis about which the bone lifts away from the body. */
  restHinge: Vector
  restLength: number
  above?: JointState
  /** The joints of its row that cloth joins it to. */
  left?: JointState
  right?: JointState
  /** Points that the body carries, in this step. */
  root: Vector
  aims: Vector[]
  /** The root, or the tail of the joint above. */
  head: Vector
  tail: Vector
  /** From the rest pose to this step's. */
  turn: Vector
  /**
   * The tail after the last step, and where its speed alone would take it in that step and in the next. Each is stored
   * with `CARRY` times the root's position subtracted.
   */
  stepped: Vector
  coasted: Vector
  coasting: Vector
  /** This and the fields below it last only for a step. */
  length: number
  direction: Vector
  /** The direction in which the bone would come to rest, and its direction if nothing stopped it. */
  target: Vector
  unstopped: Vector
  /** The direction away from the legs, and how far the bone may swing against it, in radians. */
  away: Vector
  room: number
  /** From 0 to 1: how far an aim holds the bone, and how far the chain lies along its leg whichever way gravity pulls. */
  held: number
  pinned: number
  /** How many metres the body and the links have pushed the tail. Of two linked tails, the less pushed gives way. */
  pushed: number
}

/** What all the joints of a piece share in a step. */
export interface Step {
  piece: SwingPiece
  capsules: { head: Vector; axis: Vector; inverseSquare: number }[]
  /** The anchor's turn from rest. */
  anchor: Vector
  /** A bone is pulled along its rest direction, turned with the anchor, plus this. */
  pull: Vector
  /** How far that pull moves a tail, in metres. */
  fall: number
  /** From 0, for a body that stands, sits or crouches, to 1, for one that lies, swims or rolls. */
  tipped: number
  floor: number
  /** The farthest that a link draws a bone from where it would come to rest, in radians. */
  mostDrawn: number
  /**
   * The share of a step to solve. It is under 1 for a frame between steps, whose tails start that share of the way from
   * `coasted` to `coasting`.
   */
  share: number
  /** Told of each contact, with how deep the bone is in the capsule, or how far out if negative. */
  watch?: (joint: SwingJoint, contact: number, depth: number) => void
}

const [toAim, straight, hinge, outward, nearest, gap, offset] = Array.from({ length: 7 }, () => vector())
const [arc, parent] = [vector([0, 0, 0, 1]), vector([0, 0, 0, 1])]

/** Places the joints of one row, whose heads are placed already. */
export function solveRow(row: JointState[], step: Step): void {
  const linkAll = (): void => {
    for (const joint of row) link(joint, step)
    for (let chain = row.length - 1; chain >= 0; chain--) link(row[chain], step)
  }
  for (const joint of row) swing(joint, step)
  if (step.piece.firm) {
    for (const joint of row) {
      limitShear(joint)
      collide(joint, step)
      limitBend(joint)
    }
    for (let turn = 0; turn < 2; turn++) {
      for (const joint of row) land(joint, step)
      linkAll()
    }
  } else {
    linkAll()
    for (const joint of row) collide(joint, step)
  }
  for (const joint of row) land(joint, step)
  for (const joint of row) place(joint, step)
}

/** Finds where a bone would come to rest in this pose, and swings it towards that. */
function swing(joint: JointState, { piece, anchor, pull, fall, tipped, share }: Step): void {
  const { head, restLength, aims, above, target, unstopped, direction, away } = joint
  vec3.normalize(target, vec3.add(gap, vec3.transformQuat(gap, joint.restDirection, anchor), pull))
  vec3.transformQuat(hinge, joint.restHinge, anchor)
  joint.length = restLength
  joint.pinned = above ? above.pinned : tipped
  joint.held = 0
  joint.pushed = 0
  joint.room = 4
  for (let index = 0; index < aims.length; index++) {
    const { strength, reach, scale } = joint.data.aims[index]
    const distance = vec3.length(vec3.subtract(toAim, aims[index], head))
    if (reach > 0 && distance >= reach) continue
    let weight = reach > 0 ? strength * smoothStep((reach - distance) / 0.15) : strength
    vec3.normalize(toAim, toAim)
    // Cloth on a thigh that points up would fall through it, so all of its chain stays on the leg.
    if (!above && reach === 0) joint.pinned = Math.max(tipped, smoothStep((toAim[2] - 0.35) / 0.3))
    // An aim straight behind the bone gives no direction to turn in, so its weight fades to zero there.
    weight *= smoothStep((vec3.dot(toAim, target) + 0.95) / 0.35)
    // The cosine is 1 where the bone hangs away from the leg, 0 where it hangs beside it, and -1 where it lies on it.
    const clear = vec3.dot(vec3.cross(gap, toAim, target), hinge)
    const cosine = clear / (vec3.length(gap) + 0.03)
    const hold = Math.max(weight * smoothStep((0.6 - cosine) / 0.7), reach > 0 ? 0 : strength * joint.pinned)
    vec3.normalize(target, vec3.lerp(target, target, toAim, hold))
    if (scale > 0)
      joint.length += (clamp(distance * scale, SHORTEST * restLength, LONGEST * restLength) - joint.length) * hold
    joint.room = Math.min(joint.room, Math.max(0, clear) * (1 - hold) + 1 - weight)
    joint.held = Math.max(joint.held, hold)
  }
  vec3.scaleAndAdd(gap, vec3.lerp(gap, joint.coasted, joint.coasting, share), joint.root, CARRY)
  vec3.normalize(unstopped, vec3.subtract(gap, vec3.scaleAndAdd(gap, gap, target, fall), head))
  const sway = piece.sway * (1 - HELD_SWAY * joint.held)
  vec3.scale(gap, gap, sway / Math.max(sway, vec3.length(vec3.subtract(gap, unstopped, target))))
  vec3.cross(away, hinge, target)
  vec3.scaleAndAdd(gap, gap, away, Math.max(0, -vec3.dot(gap, away) - joint.room))
  vec3.normalize(direction, vec3.add(gap, gap, target))
}

/** Keeps a bone of firm cloth nearly square to the line between the heads beside it, as it is at rest. */
function limitShear(joint: JointState): void {
  const { left = joint, right = joint, direction } = joint
  const span = vec3.length(vec3.subtract(gap, right.restHead, left.restHead)) + 1e-6
  const atRest = vec3.dot(gap, joint.restDirection) / span
  vec3.scale(gap, vec3.subtract(gap, right.head, left.head), 1 / span)
  const slant = vec3.dot(gap, direction) - atRest
  vec3.normalize(direction, vec3.scaleAndAdd(direction, direction, gap, clamp(slant, -MOST_SHEAR, MOST_SHEAR) - slant))
}

function limitBend({ above, direction }: JointState): void {
  const bend = above ? vec3.length(vec3.subtract(gap, direction, above.direction)) : 0
  if (above && bend > MOST_BEND)
    vec3.normalize(direction, vec3.scaleAndAdd(direction, above.direction, gap, MOST_BEND / bend))
}

/** Turns a bone out of the capsules. A limb cannot pass between linked chains, so it lifts them more than it parts them. */
function collide(joint: JointState, { capsules, anchor, watch }: Step): void {
  const { data, head, direction, length } = joint
  const lift = joint.left === joint.right ? 0 : 1
  vec3.cross(outward, vec3.transformQuat(hinge, joint.restHinge, joint.above?.turn ?? anchor), direction)
  for (let contact = 0; contact < data.contacts.length; contact++) {
    const { capsule, radii, wrap } = data.contacts[contact]
    const { head: start, axis, inverseSquare } = capsules[capsule]
    // The nearest points of the two are found from the bone's tail: to the capsule, to the bone, and to the capsule.
    const rate = vec3.dot(direction, axis) * inverseSquare
    const atHead = -vec3.dot(vec3.subtract(offset, start, head), axis) * inverseSquare
    vec3.scaleAndAdd(nearest, offset, axis, clamp(atHead + rate * length, 0, 1))
    const lever = clamp(vec3.dot(nearest, direction), LEAST_LEVER * length, length)
    const along = clamp(atHead + rate * lever, 0, 1)
    vec3.scaleAndAdd(nearest, offset, axis, along)
    vec3.scaleAndAdd(gap, vec3.subtract(gap, vec3.scale(gap, direction, lever), nearest), outward, wrap)
    const depth = radii[0] + (radii[1] - radii[0]) * along + wrap - vec3.length(gap)
    watch?.(data, contact, depth)
    if (depth <= 0) continue
    vec3.normalize(gap, gap)
    vec3.scaleAndAdd(offset, gap, direction, -vec3.dot(gap, direction))
    vec3.scaleAndAdd(offset, offset, outward, lift)
    const gain = Math.max(0.5 * (1 + lift), vec3.dot(gap, offset))
    vec3.normalize(direction, vec3.scaleAndAdd(direction, direction, offset, depth / (lever * gain)))
    joint.pushed += depth
  }
}

/** Draws a tail and the one to its right together if the cloth between them is taut, or apart if firm cloth is bunched. */
function link(joint: JointState, { piece, mostDrawn }: Step): void {
  const { right, data } = joint
  if (!right) return
  vec3.scaleAndAdd(offset, vec3.subtract(offset, right.head, joint.head), right.direction, right.length)
  const apart = vec3.length(vec3.scaleAndAdd(offset, offset, joint.direction, -joint.length))
  const excess = apart - clamp(apart, piece.firm ? LEAST_LINK * data.link : 0, data.link)
  if (excess === 0) return
  vec3.normalize(offset, offset)
  const own = (1 - joint.held) / (joint.pushed + LINK_GIVE)
  const share = own / (own + (1 - right.held) / (right.pushed + LINK_GIVE) + 1)
  draw(joint, excess * share * (1 - joint.held), mostDrawn)
  draw(right, -excess * (1 - share) * (1 - right.held), mostDrawn)
}

function draw(joint: JointState, distance: number, mostDrawn: number): void {
  const { direction, target, length, away, room } = joint
  vec3.normalize(direction, vec3.scaleAndAdd(direction, direction, offset, distance / length))
  const swayed = vec3.length(vec3.subtract(gap, direction, target))
  if (swayed > mostDrawn) vec3.normalize(direction, vec3.scaleAndAdd(direction, target, gap, mostDrawn / swayed))
  const sunk = -vec3.dot(direction, away) - LINK_ROOM * room
  if (sunk > 0) vec3.normalize(direction, vec3.scaleAndAdd(direction, direction, away, sunk))
  joint.pushed += Math.abs(distance)
}

/** Turns a bone up off the floor. */
function land(joint: JointState, { anchor, floor }: Step): void {
  const { data, head, direction, length, restLength } = joint
  // The cloth of a shortened bone reaches past its tail.
  const rise = Math.min(1, (floor + data.clearance - head[2]) / Math.max(length, (length + restLength) / 2))
  if (direction[2] >= rise) return
  vec3.cross(outward, vec3.transformQuat(hinge, joint.restHinge, joint.above?.turn ?? anchor), direction)
  vec3.scaleAndAdd(outward, outward, joint.unstopped, FLOOR_GRIP)
  vec3.scaleAndAdd(direction, direction, outward, Math.min(MOST_SPREAD, FLOOR_SPREAD * (rise - direction[2])))
  direction[2] = 0
  vec3.scale(direction, vec3.normalize(direction, direction), Math.sqrt(1 - rise * rise))
  direction[2] = rise
}

/** Gives a bone its tail and its turn. */
function place(joint: JointState, { anchor }: Step): void {
  const { head, tail, direction, length, turn } = joint
  vec3.scaleAndAdd(tail, head, direction, length)
  // A bone that points straight back has no least turn, and would spin. So it is first lifted about its hinge.
  const above = joint.above?.turn ?? anchor
  const back = -vec3.dot(vec3.transformQuat(straight, joint.restDirection, above), direction)
  const lift = (Math.PI / 2) * smoothStep((back - LIFTED.from) / (LIFTED.to - LIFTED.from))
  quat.multiply(parent, above, quat.setAxisAngle(parent, vec3.normalize(hinge, joint.restHinge), lift))
  // The least turn from the parent's. gl-matrix's own has a dead zone about no turn, which would show as jitter.
  vec3.cross(arc, vec3.transformQuat(straight, joint.restDirection, parent), direction)
  arc[3] = 1.000001 + vec3.dot(straight, direction)
  const { left = joint, right = joint } = joint
  if (left !== right) {
    vec3.scaleAndAdd(gap, vec3.subtract(gap, right.head, left.head), right.direction, right.length)
    vec3.scaleAndAdd(gap, gap, left.direction, -left.length)
    vec3.cross(outward, vec3.transformQuat(hinge, joint.restHinge, parent), direction)
    const twist = vec3.dot(gap, outward) / (vec3.distance(left.data.tail, right.data.tail) + 1e-6)
    vec3.scaleAndAdd(arc, arc, direction, -TWIST * twist)
  }
  quat.multiply(turn, quat.normalize(arc, arc), parent)
}

/** Makes the placed tail the start of the next step, with the share `kept` of its speed. */
export function keep(joint: JointState, kept: number): void {
  const { tail, root, direction, unstopped, length, stepped, coasted, coasting } = joint
  const travel = vec3.subtract(offset, vec3.scaleAndAdd(nearest, tail, root, -CARRY), stepped)
  // Most of the speed that a push gave the tail is removed, so that the body stops a bone without throwing it.
  const pushed = vec3.length(vec3.subtract(gap, direction, unstopped)) * length
  vec3.normalize(gap, gap)
  vec3.scaleAndAdd(travel, travel, gap, (BOUNCE - 1) * clamp(vec3.dot(travel, gap), 0, pushed))
  vec3.copy(stepped, nearest)
  vec3.copy(coasted, coasting)
  vec3.scaleAndAdd(coasting, nearest, travel, (kept * MOST_TRAVEL) / Math.max(MOST_TRAVEL, vec3.length(travel)))
}
