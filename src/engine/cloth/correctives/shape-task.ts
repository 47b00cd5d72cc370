/** The part of fitting shapes that is done pose by pose, and so can be shared among threads. */
import { DRIVER_VERSION, type Driver } from '../../../shared/driver'
import type { Pose, Wearer } from '../../../shared/model'
import { Deformer } from '../../core/geometry/deformer'
import type { Task } from '../../core/threads/task'
import { ContactFinder } from '../../measure/penetration/contact-finder'
import type { Poke } from '../../measure/penetration/poke-finder'
import { PosedScene } from '../../measure/penetration/posed-scene'
import { Contacts, type Push } from './contacts'
import { type ControlPoints, spreadOffsets } from './control-points'
import { HalfSpaces } from './half-spaces'
import { blendPoses } from './pose-variants'
import { PosedCloth } from './posed-cloth'
import { PosedSkin } from './posed-skin'
import { Relaxation, type StepKind } from './relaxation'
import type { WornCloth } from './worn-cloth'

export interface ShapeSetup {
  cloth: WornCloth
  points: ControlPoints
  obstacle: Wearer
  poses: Pose[]
  /** The shapes, one after another, in memory that all threads share. They change only between rounds. */
  shapes: Float32Array
}

/** A pose to relax the cloth in, and the weight that each shape has there. */
export interface Visit {
  /** An index into the setup's `poses`. */
  pose: number
  /** The body goes this share of the way from rest to the pose, while the shapes keep the weights of the whole pose. */
  reach: number
  weights: Float32Array
  /** As for `Relaxation.step`. */
  settling: number
  kind: StepKind
}

/** The control points' offsets in a pose, and the change to them that the pose asks for. */
export interface Step {
  offsets: Float32Array
  changes: Float32Array
}

export interface VisitResult {
  /** After a `check`: the square metres of poke before the step, and how often the gate's measure was used. */
  fault?: number
  measures?: number
  step?: Step
}

const ALWAYS_ON: Driver = {
  version: DRIVER_VERSION,
  cutoff: 0,
  groups: [{ inputs: [], keys: [{ target: 'offsets', directions: [] }] }],
}
/** Half of the gate's usual depth, so that a frame which is mended has room to spare. */
const DEPTH_MM = 0.5

/**
 * In a fold the way out cannot be told beforehand, so these are tried in turn until one leaves less poke: out through
 * the skin, back the way that the cloth was pressed in, up the garment, and back towards plain skinning.
 */
const MENDINGS: (Push & { settling: number })[] = [
  { alongSkin: 1, outward: 0.5, upward: 0, most: 0.02, settling: 0.02 },
  { alongSkin: -1, outward: -0.5, upward: 0, most: 0.012, settling: 0.02 },
  { alongSkin: 0.3, outward: 0.3, upward: 1, most: 0.02, settling: 0.1 },
  { alongSkin: 0, outward: 1, upward: 0, most: -1, settling: 0.8 },
]
/** A mending must leave less than this share of the poke. Under this many square metres, the first is taken untried. */
const ENOUGH_GAIN = 0.97
const SLIGHT = 2e-5
/** Cloth with this many metres to spare is watched during a step, so that the step does not pull it into the skin. */
const WATCH = { settling: 0.005, mending: 0.001 }

/** An item is an index into the round's visits. */
export const shapeTask: Task<ShapeSetup, Visit[], VisitResult> = {
  name: 'shape',
  start({ cloth, points, obstacle, poses, shapes }) {
    const skin = new PosedSkin(cloth.skin, cloth.skinSegments)
    const posed = new PosedCloth(cloth)
    const halfSpaces = new HalfSpaces(points, posed)
    const contacts = new Contacts(cloth, skin, posed, halfSpaces)
    const relaxation = new Relaxation(cloth, points, posed, halfSpaces)
    const spread = new Float32Array(cloth.mesh.positions.length)
    const ground = lowest(obstacle.mesh.positions)
    const { positions, indices } = cloth.mesh
    const targets = [{ name: 'offsets', positions: spread }]
    const scene = new PosedScene(obstacle, [
      { mesh: { positions, indices, targets }, skin: cloth.mesh.skin, swing: cloth.mesh.swing, driver: ALWAYS_ON },
    ])
    const gate = new ContactFinder(scene, DEPTH_MM)
    const findContacts = (pose: Pose, offsets: Float32Array, isSettling: boolean): void => {
      const deformer = new Deformer(obstacle.rig, pose)
      skin.setPose(deformer)
      posed.setPose(deformer.matricesOf(cloth.mesh), spreadOffsets(points.shares, offsets, spread))
      // A clip may sink the body into the floor, and the cloth must then go with it.
      if (isSettling) contacts.find(WATCH.settling, Math.min(ground, lowest(skin.positions)))
      else contacts.find(WATCH.mending)
    }
    const isFree = (vertex: number): boolean => points.shares.starts[vertex + 1] > points.shares.starts[vertex]
    const measure = (pose: Pose, offsets: Float32Array): { pokes: Poke[]; area: number } => {
      spreadOffsets(points.shares, offsets, spread)
      scene.setPose(pose)
      const pokes = gate
        .find()
        .pokes.filter(({ clothFace }) => indices.subarray(clothFace * 3, clothFace * 3 + 3).some(isFree))
      return { pokes, area: pokes.reduce((sum, { area }) => sum + area, 0) }
    }
    const mend = (pose: Pose, offsets: Float32Array): VisitResult => {
      const { pokes, area } = measure(pose, offsets)
      if (area === 0) return { fault: 0, measures: 1 }
      for (const [tried, { settling, ...push }] of MENDINGS.entries()) {
        findContacts(pose, offsets, false)
        contacts.addPokes(pokes, push)
        const changes = relaxation.step(offsets, settling, 'check')
        const moved = offsets.map((offset, i) => offset + changes[i])
        if (area < SLIGHT || measure(pose, moved).area < area * ENOUGH_GAIN)
          return { fault: area, measures: 2 + tried, step: { offsets, changes } }
      }
      return { fault: area, measures: 1 + MENDINGS.length }
    }
    return (visits) => (item) => {
      const { pose, reach, weights, settling, kind } = visits[item]
      const offsets = blendShapes(shapes, weights, new Float32Array(points.vertices.length * 3))
      if (kind === 'check') return mend(poses[pose], offsets)
      findContacts(
        reach < 1 ? blendPoses(obstacle.rig.rest, poses[pose], () => reach) : poses[pose],
        offsets,
        kind === 'settle',
      )
      if (kind === 'clear' && !halfSpaces.isFaulty.includes(1)) return {}
      return { step: { offsets, changes: relaxation.step(offsets, settling, kind) } }
    }
  },
}

/** Adds the weighted shapes to `target`. */
export function blendShapes(shapes: Float32Array, weights: Float32Array, target: Float32Array): Float32Array {
  const { length } = target
  for (let shape = 0; shape < weights.length; shape++) {
    const weight = weights[shape]
    if (weight !== 0) for (let i = 0, from = shape * length; i < length; i++) target[i] += weight * shapes[from + i]
  }
  return target
}

function lowest(positions: Float32Array): number {
  let least = Infinity
  for (let i = 2; i < positions.length; i += 3) if (positions[i] < least) least = positions[i]
  return least
}
