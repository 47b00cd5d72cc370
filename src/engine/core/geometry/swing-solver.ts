/**
 * Moves the chains of swinging cloth. Each bone is a damped pendulum, solved once a step from the roots down, after
 * Müller, Kim and Chentanez 2012, "Fast Simulation of Inextensible Hair and Fur". The pose alone says where a bone would
 * come to rest, and the bone only sways about that, so a leg cannot end up on the wrong side of a skirt.
 *
 * Steps have one length at every frame rate. A frame between two steps is solved against its own pose, and leaves
 * nothing behind. So a frame costs one step, and 60 frames a second pass through the same shapes as 30. The Godot
 * add-on's `swing/piece.gd` is this file's twin.
 */
import { mat4, quat, vec3 } from 'gl-matrix'
import type { Rig } from '../../../shared/model'
import type { Swing, SwingPiece, SwingPin } from '../../../shared/swing'
import { hipBoneMatrix } from './hip-bone'
import { matrixAt } from './rig'
import { clamp, type JointState, keep, type Step, solveRow, type Vector, vector } from './swing-joint'

export const STEP_SECONDS = 1 / 30
/** In a frame of more steps than this, the cloth's time slows down. */
const MOST_STEPS = 3
/** A frame that ends within this share of a step from the step's end is taken to end there. */
const SNAP = 0.1
/** A root that jumps this many metres in a step's time has been cut to another pose. */
const CUT_DISTANCE = 0.4
/** After a cut, the chains are hung in steps that carry no speed, with gravity scaled by these. */
const SETTLING = [5, 5, 5, 5, 5, 5, 1, 1]

/** A point that the body carries: at rest, in the last frame, in this frame, and in this step. */
interface Pin {
  rest: Vector
  /** Nodes of the rig. A hip bone is stored as `~index`, where `index` is its place in the piece's `hipBones`. */
  bones: number[]
  weights: number[]
  last: Vector
  next: Vector
  now: Vector
}

const [middle, gap] = [vector(), vector()]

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

  /** Writes each bone's matrix, from the rest pose to this frame's. `nodes` are in the order of `swingBoneNames`. */
  writeMatrices(matrices: Float64Array, nodes: number[]): void {
    let next = 0
    for (const joint of this.pieces.flatMap(({ joints }) => joints)) {
      // The bone's middle is what stays in place, so that a change of length is shared by its two ends.
      vec3.transformQuat(gap, vec3.lerp(gap, joint.restHead, joint.data.tail, 0.5), joint.turn)
      vec3.subtract(gap, vec3.lerp(middle, joint.head, joint.tail, 0.5), gap)
      mat4.fromRotationTranslation(matrixAt(matrices, nodes[next++]), joint.turn, gap)
    }
    for (const matrix of this.pieces.flatMap(({ hipMatrices }) => hipMatrices)) matrices.set(matrix, nodes[next++] * 16)
  }
}

export class PieceSolver {
  /** Everything that one frame hands to the next. A copy of it, written back, returns the solver to that frame. */
  readonly state: Float64Array
  readonly joints: JointState[] = []
  readonly hipMatrices: Float64Array[]
  private readonly rows: JointState[][] = []
  private readonly step: Step
  private readonly roots: Pin[]
  private readonly capsuleTails: Pin[]
  private readonly pins: Pin[] = []
  private readonly anchor: { last: Vector; next: Vector }
  /** Its one number is the time since the last step, in steps. */
  private readonly clock: Vector

  constructor(
    private readonly piece: SwingPiece,
    private readonly rig: Pick<Rig, 'names'>,
    watch?: Step['watch'],
  ) {
    const { roots, capsules, hipBones, joints } = piece
    const pins = roots.length + 2 * capsules.length + joints.flatMap(({ aims }) => aims).length
    this.state = new Float64Array(5 + 16 * hipBones.length + 3 * (pins + roots.length) + 16 * joints.length)
    let used = 0
    const kept = (size: number): Vector => {
      used += size
      return this.state.subarray(used - size, used)
    }
    const pin = ({ at, bones, weights }: SwingPin, now = vector()): Pin => {
      const indices = bones.map((name) => {
        const own = hipBones.findIndex(({ bone }) => bone === name)
        return own < 0 ? rig.names.indexOf(name) : ~own
      })
      this.pins.push({ rest: vector(at), bones: indices, weights, last: vector(), next: kept(3), now })
      return this.pins[this.pins.length - 1]
    }
    this.clock = kept(1)
    this.anchor = { last: vector([0, 0, 0, 1]), next: kept(4) }
    this.hipMatrices = hipBones.map(() => kept(16))
    this.roots = roots.map((root) => pin(root, kept(3)))
    this.capsuleTails = capsules.map(({ bone, tail }) => pin({ at: tail, bones: [bone], weights: [1] }))
    this.step = {
      piece,
      watch,
      capsules: capsules.map(({ bone, head, tail }) => ({
        head: pin({ at: head, bones: [bone], weights: [1] }).now,
        axis: vector(),
        inverseSquare: 1 / vec3.squaredDistance(head, tail),
      })),
      anchor: vector([0, 0, 0, 1]),
      pull: vector(),
      fall: 0,
      tipped: 0,
      floor: 0,
      mostDrawn: 0,
      share: 1,
    }
    for (const [index, data] of joints.entries()) {
      const above: JointState | undefined = this.joints[index - roots.length]
      const root = this.roots[index % roots.length]
      const restHead = vector(above ? above.data.tail : root.rest)
      const restDirection = vec3.normalize(vector(), vec3.subtract(gap, data.tail, restHead)) as Vector
      this.joints.push({
        data,
        restHead,
        restDirection,
        restHinge: vec3.cross(vector(), restDirection, data.outward) as Vector,
        restLength: vec3.length(gap),
        above,
        left: undefined,
        right: undefined,
        root: root.now,
        aims: data.aims.map((aim) => pin(aim.pin).now),
        head: above?.tail ?? root.now,
        tail: kept(3),
        turn: kept(4),
        stepped: kept(3),
        coasted: kept(3),
        coasting: kept(3),
        length: vec3.length(gap),
        direction: vector(),
        target: vector(),
        unstopped: vector(),
        away: vector(),
        room: 0,
        held: 0,
        pinned: 0,
        pushed: 0,
      })
    }
    for (let first = 0; first < joints.length; first += roots.length) {
      const row = this.joints.slice(first, first + roots.length)
      this.rows.push(row)
      for (const [chain, joint] of row.entries()) {
        if (joint.data.link === 0) continue
        joint.right = row[(chain + 1) % row.length]
        joint.right.left = joint
      }
    }
  }

  advance(matrices: Float64Array, seconds: number): void {
    const { anchor, roots, clock, piece } = this
    const isHung = quat.squaredLength(anchor.next) > 0
    this.follow(matrices)
    const steps = Math.min(seconds / STEP_SECONDS, MOST_STEPS)
    if (!isHung || vec3.distance(roots[0].last, roots[0].next) > CUT_DISTANCE * Math.max(0.5, steps)) {
      this.hang()
      return
    }
    clock[0] += steps
    while (clock[0] >= 1 - SNAP) {
      clock[0] = clock[0] < 1 + SNAP ? 0 : clock[0] - 1
      this.solve(1 - clock[0] / steps, 1, 1)
      for (const joint of this.joints) keep(joint, Math.exp(-piece.drag * STEP_SECONDS))
    }
    if (clock[0] > 0) this.solve(1, clock[0], 1)
  }

  /** Reads a frame's pose into the hip bones, the pins and the anchor. */
  private follow(matrices: Float64Array): void {
    const { piece, anchor, hipMatrices } = this
    const matrixOf = (bone: string): Float64Array => matrixAt(matrices, this.rig.names.indexOf(bone))
    const hips = matrixOf(piece.hips)
    for (const [index, bone] of piece.hipBones.entries())
      hipBoneMatrix(hipMatrices[index], bone, hips, matrixOf(bone.thigh))
    for (const { rest, bones, weights, last, next } of this.pins) {
      vec3.copy(last, next)
      vec3.zero(next)
      for (let slot = 0; slot < bones.length; slot++) {
        const from = bones[slot] < 0 ? hipMatrices[~bones[slot]] : matrices
        const m = Math.max(0, bones[slot]) * 16
        for (let axis = 0; axis < 3; axis++) {
          const turned = from[m + axis] * rest[0] + from[m + 4 + axis] * rest[1]
          next[axis] += weights[slot] * (turned + from[m + 8 + axis] * rest[2] + from[m + 12 + axis])
        }
      }
    }
    quat.copy(anchor.last, anchor.next)
    quat.normalize(anchor.next, mat4.getRotation(anchor.next, matrixOf(piece.anchor)))
    this.step.tipped = clamp((0.45 - hips[10]) / 0.4, 0, 1)
    // Once both thighs are raised, a skirt stretches over the lap, and does not draw its back forward after its front.
    const lowerThigh = piece.thighs.reduce((most, bone) => Math.max(most, matrixOf(bone)[10]), -1)
    this.step.mostDrawn = piece.firm ? 2 : piece.sway + clamp(5 * (lowerThigh - 0.5), 0, 2)
  }

  private hang(): void {
    const { anchor, joints } = this
    this.clock[0] = 0
    quat.copy(anchor.last, anchor.next)
    for (const { now, next } of this.roots) vec3.copy(now, next)
    for (const joint of joints) {
      const { head, tail, restDirection, restLength } = joint
      vec3.scaleAndAdd(tail, head, vec3.transformQuat(gap, restDirection, anchor.next), restLength)
      keep(joint, 0)
    }
    for (const gravityScale of SETTLING) {
      this.solve(1, 1, gravityScale)
      for (const joint of joints) keep(joint, 0)
    }
  }

  /** The pose is `ofFrame` of the way through the frame, and the cloth `ofStep` of the way through a step. */
  private solve(ofFrame: number, ofStep: number, gravityScale: number): void {
    const { piece, step } = this
    for (const { now, last, next } of this.pins) vec3.lerp(now, last, next, ofFrame)
    for (const [index, { head, axis }] of step.capsules.entries())
      vec3.subtract(axis, this.capsuleTails[index].now, head)
    quat.slerp(step.anchor, this.anchor.last, this.anchor.next, ofFrame)
    // Gravity pulls along the rest direction in the rest pose, so nothing moves there. On a body that has tipped over,
    // it pulls along the body, so that cloth does not fall over the head.
    vec3.transformQuat(step.pull, [0, 0, 1], step.anchor)
    step.pull[2] -= 1
    vec3.scale(step.pull, step.pull, (1 - piece.stiffness) * (1 - step.tipped))
    // The floor gives way under a body that lies on it, and under one that hangs below it, as in water.
    const lowest = this.roots.reduce((least, { now }) => Math.min(least, now[2]), piece.floor)
    step.floor = piece.floor + 10 * (lowest - piece.floor) - step.tipped
    step.fall = piece.gravity * gravityScale * STEP_SECONDS ** 2
    step.share = ofStep
    for (const row of this.rows) solveRow(row, step)
  }
}
