/** Plays clips through the swing solver, so that any moment of a clip has one state, whatever was asked before it. */
import type { Clip, Part, Pose, Rig } from '../../../shared/model'
import type { Swing, SwingPiece } from '../../../shared/swing'
import { samplePose } from './clip'
import { skinMatrices } from './rig'
import { STEP_SECONDS, SwingSolver } from './swing-solver'

/** Before a clip starts, a loop has been playing for this many steps, and any other clip has held its first pose. */
export const LEAD_IN_STEPS = 30
/** A clip is a loop if no number in its last pose's matrices is this far from its first pose's. */
const LOOP_TOLERANCE = 0.15

/** The matrices that move a rig's bones through one clip, at each step from the start of the lead-in. */
export class ClipSteps {
  readonly count: number
  private readonly known: Float64Array[] = []
  private readonly period: number

  constructor(
    readonly rig: Rig,
    readonly clip: Clip,
  ) {
    const steps = Math.floor(clip.seconds / STEP_SECONDS + 1e-3)
    this.count = LEAD_IN_STEPS + steps + 1
    const [first, last] = [this.matricesAt(0), this.matricesAt(clip.seconds)]
    this.period = first.every((value, i) => Math.abs(value - last[i]) < LOOP_TOLERANCE) ? steps : 0
  }

  /** The time in the clip that a step shows. */
  secondsAt(step: number): number {
    const own = step - LEAD_IN_STEPS
    return STEP_SECONDS * (own >= 0 ? own : this.period && (own + this.period * LEAD_IN_STEPS) % this.period)
  }

  at(step: number): Float64Array {
    const seconds = this.secondsAt(step)
    const frame = Math.round(seconds / STEP_SECONDS)
    this.known[frame] ??= this.matricesAt(seconds)
    return this.known[frame]
  }

  matricesAt(seconds: number): Float64Array {
    return skinMatrices(this.rig, samplePose(this.rig, this.clip, seconds))
  }
}

/** The body's bones that move a piece. */
export function bonesReadBy({ anchor, hips, thighs, capsules, hipBones, roots, joints }: SwingPiece): string[] {
  const pins = [...roots, ...joints.flatMap(({ aims }) => aims.map(({ pin }) => pin))]
  const pinned = pins.flatMap(({ bones }) => bones).filter((name) => !hipBones.some(({ bone }) => bone === name))
  return [...new Set([anchor, hips, ...thighs, ...capsules.map(({ bone }) => bone), ...pinned])]
}

/** The part of a rig that a swing reads, so that playing a clip does not pose every finger. */
export function stepsFor(pieces: SwingPiece[], rig: Rig, clip: Clip): ClipSteps {
  const bones = pieces.flatMap(bonesReadBy)
  const isRead = rig.names.map((name) => bones.includes(name))
  for (let node = isRead.length - 1; node >= 0; node--) {
    if (isRead[node] && rig.parents[node] >= 0) isRead[rig.parents[node]] = true
  }
  const nodes = [...isRead.keys()].filter((node) => isRead[node])
  const picked = (values: Float32Array, size: number): Float32Array =>
    Float32Array.from(nodes.flatMap((node) => [...values.subarray(node * size, (node + 1) * size)]))
  const { translations, rotations, scales } = rig.rest
  const part: Rig = {
    names: nodes.map((node) => rig.names[node]),
    parents: Int32Array.from(nodes, (node) => nodes.indexOf(rig.parents[node])),
    joints: [...nodes.keys()],
    toEngine: rig.toEngine,
    rest: { translations: picked(translations, 3), rotations: picked(rotations, 4), scales: picked(scales, 3) },
  }
  const tracks = clip.tracks.filter(({ node }) => isRead[node])
  return new ClipSteps(part, {
    ...clip,
    tracks: tracks.map((track) => ({ ...track, node: nodes.indexOf(track.node) })),
  })
}

class SwingPlayback {
  private readonly solver: SwingSolver
  private readonly states: Float64Array[][] = []

  constructor(
    swing: Swing,
    private readonly steps: ClipSteps,
  ) {
    this.solver = new SwingSolver(swing, steps.rig)
  }

  /** The solver at a moment of the clip. It holds that state until the next call. */
  seek(seconds: number): SwingSolver {
    const { solver, states, steps } = this
    const step = Math.min(steps.count - 1, LEAD_IN_STEPS + Math.floor(Math.max(0, seconds) / STEP_SECONDS + 1e-3))
    for (const [piece, state] of states[Math.min(step, states.length - 1)]?.entries() ?? [])
      solver.pieces[piece].state.set(state)
    while (states.length <= step) {
      solver.advance(steps.at(states.length), STEP_SECONDS)
      states.push(solver.pieces.map(({ state }) => state.slice()))
    }
    const left = Math.min(seconds, steps.clip.seconds) - steps.secondsAt(step)
    if (left > STEP_SECONDS * 1e-3) solver.advance(steps.matricesAt(seconds), left)
    return solver
  }
}

const playbacks = new WeakMap<Swing, Map<Clip, SwingPlayback>>()
/** Each playback holds about half a megabyte for a second of its clip. */
const PLAYBACKS_KEPT = 64

/** The solver in a pose: after the frames before it if the pose is a clip's, and otherwise hanging still. */
export function swingIn(swing: Swing, rig: Rig, pose: Pose): SwingSolver {
  if (!pose.moment) {
    const solver = new SwingSolver(swing, rig)
    const matrices = skinMatrices(rig, pose)
    for (let step = 0; step < LEAD_IN_STEPS / 2; step++) solver.advance(matrices, STEP_SECONDS)
    return solver
  }
  const { clip, seconds } = pose.moment
  const known = playbacks.get(swing) ?? new Map<Clip, SwingPlayback>()
  const playback = known.get(clip) ?? new SwingPlayback(swing, stepsFor(swing.pieces, rig, clip))
  if (known.size >= PLAYBACKS_KEPT) known.clear()
  playbacks.set(swing, known.set(clip, playback))
  return playback.seek(seconds)
}

/** The bones of the body's own rig that the parts' chains move. */
export function swungBodyBones(parts: Part[], { names }: Rig): number[] {
  const moved = parts.flatMap(({ swing }) =>
    (swing?.pieces ?? []).flatMap(({ joints }) => joints.map(({ bone }) => names.indexOf(bone))),
  )
  return [...new Set(moved)].filter((node) => node >= 0)
}
