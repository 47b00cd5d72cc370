/**
 * Repair in motion: changes rest positions and weights so that the skin stays under the cloth in a set of poses.
 * Each round poses the cloth, lists what every pose demands, and solves a linear model of those demands.
 */
import { type Clip, INFLUENCES, type Mesh, type SkinnedMesh, type Wearer } from '../../shared/model'
import type { Transfer } from '../skinning/transfer'
import { FrameMeter } from '../sweep/frame-meter'
import { PosedScene } from '../sweep/posed-scene'
import { Demands } from './demands'
import { splitLayers, wearing } from './layers'
import { chooseSlots, linearise, SLOTS } from './linear-model'
import { PoseProbe, Subject } from './pose-probe'
import { Solver } from './solver'
import { chooseTraining, type TrainingPose } from './training-poses'

const ROUNDS = 7
/** The last rounds bring in no new bone, so that the cut to four undoes nothing. */
const SETTLING_ROUNDS = 2
const PASSES = 16
/** Before these rounds the reserve frames are measured, and the worst few join the training. */
const SCREENING_ROUNDS = [2, 4]
const FRAMES_ADDED = 4
/** An edge may stretch as far as the plain weights' worst clip frame did, held within these ratios. */
const STRETCH = { least: 1.3, most: 2.1 }

export interface RepairSettings {
  clips: Clip[]
  maxShiftMm: number
  afterRound?: (done: number, total: number) => void
}

export interface RepairLimits {
  isLocked(vertex: number): boolean
  allows(vertex: number, bone: number): boolean
  layerOf(vertex: number): number
}

/** Changes the transfer's field in place. Layers are repaired from the inside out, each over those below it. */
export function repairCloth(
  mesh: Mesh,
  { field, graph }: Transfer,
  body: Wearer,
  { clips, maxShiftMm, afterRound }: RepairSettings,
  limits: RepairLimits,
): SkinnedMesh {
  const { positions, indices } = mesh
  const moved = positions.slice()
  const solver = new Solver(field, graph, maxShiftMm)
  const demands = new Demands()
  const layers = splitLayers(mesh, limits.layerOf)
  for (const [index, { layer, own, below }] of layers.entries()) {
    // Layers above stay free, so that they give way as this one moves.
    const isLocked = new Uint8Array(field.count).map(
      (_, vertex) => +(limits.isLocked(vertex) || limits.layerOf(vertex) < layer),
    )
    if (own.every((vertex) => isLocked[vertex])) continue
    const cloth: SkinnedMesh = { positions: moved, indices: own, skin: field.limit() }
    const subject = new Subject(cloth, graph.edges, wearing(body, { ...cloth, indices: below }))
    const { poses, reserve } = chooseTraining(body.rig, clips, field)
    const probes = poses.map((pose, number) => new PoseProbe(number, pose, subject))
    const allowedStretch = stretchAllowance(probes)
    for (let round = 0; round < ROUNDS; round++) {
      if (SCREENING_ROUNDS.includes(round)) {
        for (const pose of takeWorst(reserve, subject)) probes.push(new PoseProbe(probes.length, pose, subject))
      }
      demands.count = 0
      for (const probe of probes) probe.collect(demands, allowedStretch(probe))
      const bones = round < ROUNDS - SETTLING_ROUNDS ? SLOTS : INFLUENCES
      const slots = chooseSlots(field, graph, demands, bones, limits.allows)
      const matrices = probes.map((probe) => probe.matrices)
      solver.solve(linearise(demands, moved, field, slots, matrices), isLocked, PASSES)
      for (let i = 0; i < moved.length; i++) moved[i] = positions[i] + solver.totalShifts[i] / 1000
      cloth.skin = field.limit()
      subject.update()
      afterRound?.(index * ROUNDS + round + 1, layers.length * ROUNDS)
    }
  }
  return { positions: moved, indices, skin: field.limit() }
}

function stretchAllowance(probes: PoseProbe[]): (probe: PoseProbe) => number {
  const worst = Math.max(
    0,
    ...probes.filter(({ training }) => training.limitsStretch).map((probe) => probe.firstStretch),
  )
  const shared = Math.min(STRETCH.most, Math.max(STRETCH.least, worst))
  return ({ firstStretch }) => Math.max(shared, firstStretch)
}

/** Takes out of the reserve the poses in which the cloth, as it now is, pokes most. */
function takeWorst(reserve: TrainingPose[], { cloth, body }: Subject): TrainingPose[] {
  const scene = new PosedScene(body, [{ mesh: cloth, skin: cloth.skin }])
  const meter = new FrameMeter(scene, 0)
  const pokes = reserve.map((training) => {
    scene.setPose(training.pose)
    return { training, area: meter.measure().total.pokeArea }
  })
  const worst = pokes
    .filter(({ area }) => area > 0)
    .sort((a, b) => b.area - a.area)
    .slice(0, FRAMES_ADDED)
  for (const { training } of worst) reserve.splice(reserve.indexOf(training), 1)
  return worst.map(({ training }) => training)
}
