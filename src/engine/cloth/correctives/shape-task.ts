/** The part of fitting shapes that is done pose by pose, and so can be shared among threads. */
import { DRIVER_VERSION, type Driver } from '../../../shared/driver'
import type { Pose, Wearer } from '../../../shared/model'
import { Deformer } from '../../core/geometry/deformer'
import type { Task } from '../../core/threads/task'
import { ContactFinder } from '../../measure/penetration/contact-finder'
import { POKE } from '../../measure/penetration/contact-kinds'
import type { Poke } from '../../measure/penetration/poke-finder'
import { PosedScene } from '../../measure/penetration/posed-scene'
import { Contacts } from '../contact/contacts'
import { PosedCloth } from '../contact/posed-cloth'
import { PosedSkin } from '../contact/posed-skin'
import type { WornCloth } from '../contact/worn-cloth'
import { type ControlPoints, spreadOffsets } from './control-points'
import { EdgeStrain } from './edge-strain'
import { ConstraintPacker, type PointConstraints } from './point-constraints'
import { askToCover, type Spot, spotOf } from './poke-constraints'
import { blendPoses } from './pose-variants'

export interface ShapeSetup {
  cloth: WornCloth
  points: ControlPoints
  obstacle: Wearer
  /** The body alone, if the obstacle has garments that this one may be worn without. */
  bare?: Wearer
  poses: Pose[]
  /** The shapes, one after another, in memory that all threads share. They change only between rounds. */
  shapes: Float32Array
}

/** A pose to look at the cloth in, and the weight that each shape has there. */
export interface Visit {
  /** An index into the setup's `poses`. */
  pose: number
  /** The body goes this share of the way from rest to the pose, while the shapes keep the weights of the whole pose. */
  reach: number
  weights: Float32Array
  hasFloor: boolean
  /**
   * `constraints` finds the pose's constraints. `poke` first measures the pose as G5 does, and goes on only if it pokes.
   * `spots` measures it, and finds no constraints.
   */
  finds: 'constraints' | 'poke' | 'spots'
}

export interface VisitResult {
  found?: { constraints: PointConstraints; goals: Float32Array }
  /** Square metres of poke, and the constraints that would cover it. */
  poke?: { area: number; constraints: PointConstraints }
  spots?: Spot[]
}

const ALWAYS_ON: Driver = {
  version: DRIVER_VERSION,
  cutoff: 0,
  groups: [{ inputs: [], keys: [{ target: 'offsets', directions: [] }] }],
}
/** Half of the gate's usual depth, so that a frame which is mended has room to spare. */
const DEPTH_MM = 0.5
/** A frame with a vertex under skin that shows counts as this many square metres worse. */
const VERTEX_AREA = 0.7e-4
/** In a touch-up, inner cloth that shows counts for this much of skin that does. */
const INNER_WORTH = 0.3
/**
 * The gap that cloth keeps from the skin is `least` metres plus `share` of its clearance at rest, up to `most`. Cloth
 * that is tighter than that at rest keeps its own clearance, but at least `tight`.
 */
const MARGIN = { least: 0.004, share: 0.15, most: 0.012, tight: 0.003 }
/** Loose cloth falls by this share of its clearance at rest beyond the first `SNUG` metres, unless it swings. */
const SAG = 0.5
const SNUG = 0.02

/** An item is an index into the round's visits. */
export const shapeTask: Task<ShapeSetup, Visit[], VisitResult> = {
  name: 'shape',
  start({ cloth, points, obstacle, bare, poses, shapes }) {
    const skin = new PosedSkin(cloth.skin, cloth.skinSegments)
    const posed = new PosedCloth(cloth)
    const packer = new ConstraintPacker(points, posed)
    const margins = cloth.clearances.map((clearance) =>
      Math.min(MARGIN.most, MARGIN.least + MARGIN.share * clearance, Math.max(MARGIN.tight, clearance)),
    )
    const contacts = new Contacts(cloth, skin, posed, margins, packer.add)
    const strain = new EdgeStrain(cloth, posed, packer.add)
    const offsets = new Float32Array(points.vertices.length * 3)
    const spread = new Float32Array(cloth.mesh.positions.length)
    const ground = lowest(obstacle.mesh.positions)
    const { positions, indices } = cloth.mesh
    const targets = [{ name: 'offsets', positions: spread }]
    const worn = {
      mesh: { positions, indices, targets },
      skin: cloth.mesh.skin,
      swing: cloth.mesh.swing,
      driver: ALWAYS_ON,
    }
    const measure = gateOn(new PosedScene(obstacle, [worn]))
    const measureBare = bare && gateOn(new PosedScene(bare, [worn]))
    /**
     * The sag of each control point, as an offset in the rest pose. It has no vertical part, since the cloth hangs
     * already and a hem should keep its height.
     */
    const findGoals = (): Float32Array => {
      const goals = new Float32Array(offsets.length)
      if (cloth.mesh.swing) return goals
      for (let point = 0; point < points.vertices.length; point++) {
        const vertex = points.vertices[point]
        const sag = SAG * Math.max(0, cloth.clearances[vertex] - SNUG)
        goals[point * 3] = -sag * posed.turns[vertex * 9 + 2]
        goals[point * 3 + 1] = -sag * posed.turns[vertex * 9 + 5]
      }
      return goals
    }
    return (visits) => (item) => {
      const { pose: index, reach, weights, hasFloor, finds } = visits[item]
      const isMeasured = finds !== 'constraints'
      const pose = reach < 1 ? blendPoses(obstacle.rig.rest, poses[index], () => reach) : poses[index]
      spreadOffsets(points.shares, blendShapes(shapes, weights, offsets.fill(0)), spread)
      const pokes = isMeasured ? measure(pose) : []
      if (finds === 'spots' && measureBare) {
        for (const poke of pokes) poke.area *= INNER_WORTH
        pokes.push(...measureBare(pose))
      }
      if (isMeasured && pokes.length === 0) return {}
      const deformer = new Deformer(obstacle.rig, pose)
      skin.setPose(deformer)
      posed.setPose(deformer.matricesOf(cloth.mesh), spread)
      const poked = { mesh: cloth.mesh, posed, skin }
      if (finds === 'spots') return { spots: pokes.map((poke) => spotOf(poke, poked)) }
      // A clip may sink the body into the floor, and the cloth must then go with it.
      contacts.find(hasFloor ? Math.min(ground, lowest(skin.positions)) : undefined)
      strain.find()
      const found = { constraints: packer.takeAll(offsets), goals: findGoals() }
      if (!isMeasured) return { found }
      for (const poke of pokes) packer.add(askToCover(poke, poked))
      return {
        found,
        poke: { area: pokes.reduce((sum, { area }) => sum + area, 0), constraints: packer.takeAll(offsets) },
      }
    }
  },
}

/** Gives a function that finds a pose's poke. A patch with a vertex under it counts for more, as G5 limits those too. */
function gateOn(scene: PosedScene): (pose: Pose) => Poke[] {
  const gate = new ContactFinder(scene, DEPTH_MM)
  return (pose) => {
    scene.setPose(pose)
    const { pokes, vertices } = gate.find()
    const sunk = vertices.find(({ kind, depth }) => kind === POKE && depth * 1000 > 1.5 * DEPTH_MM)
    const over = sunk && pokes.find(({ patch }) => patch === sunk.patch)
    if (over) over.area += VERTEX_AREA
    return pokes
  }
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
