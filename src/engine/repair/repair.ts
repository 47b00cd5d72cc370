/**
 * Repair in motion: changes rest positions and weights so that the skin stays under the cloth in a set of poses.
 * Each round poses the cloth, lists what every pose demands, and solves a linear model of those demands.
 */
import { type Body, type Clip, INFLUENCES, type Mesh, type SkinnedMesh } from '../../shared/model'
import type { Transfer } from '../skinning/transfer'
import { FrameMeter } from '../sweep/frame-meter'
import { PosedScene } from '../sweep/posed-scene'
import { Demands } from './demands'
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
const STRETCH = { least: 1.3, most: 2.2, mostInOnePose: 4 }

export interface RepairSettings {
  clips: Clip[]
  maxShiftMm: number
  afterRound?: (done: number, total: number) => void
}

export interface RepairLimits {
  isLocked(vertex: number): boolean
  allows(vertex: number, bone: number): boolean
}

/** Changes the transfer's field in place. */
export function repairCloth(
  mesh: Mesh,
  { field, graph }: Transfer,
  body: Body,
  { clips, maxShiftMm, afterRound }: RepairSettings,
  limits: RepairLimits,
): SkinnedMesh {
  const cloth: SkinnedMesh = { positions: mesh.positions.slice(), indices: mesh.indices, skin: field.limit() }
  const isLocked = new Uint8Array(field.count).map((_, vertex) => +limits.isLocked(vertex))
  if (!isLocked.includes(0)) return cloth
  const subject = new Subject(cloth, graph.edges, body)
  const { poses, reserve } = chooseTraining(body.rig, clips, field)
  const probes = poses.map((pose, index) => new PoseProbe(index, pose, subject))
  const allowedStretch = stretchAllowance(probes)
  const solver = new Solver(field, graph, isLocked, maxShiftMm)
  const demands = new Demands()
  for (let round = 0; round < ROUNDS; round++) {
    if (SCREENING_ROUNDS.includes(round)) {
      for (const pose of takeWorst(reserve, cloth, body)) probes.push(new PoseProbe(probes.length, pose, subject))
    }
    demands.count = 0
    for (const probe of probes) probe.collect(demands, allowedStretch(probe))
    const slots = chooseSlots(
      field,
      graph,
      demands,
      round < ROUNDS - SETTLING_ROUNDS ? SLOTS : INFLUENCES,
      limits.allows,
    )
    const matrices = probes.map((probe) => probe.matrices)
    solver.solve(linearise(demands, cloth.positions, field, slots, matrices), PASSES)
    for (let i = 0; i < cloth.positions.length; i++)
      cloth.positions[i] = mesh.positions[i] + solver.totalShifts[i] / 1000
    cloth.skin = field.limit()
    subject.update()
    afterRound?.(round + 1, ROUNDS)
  }
  return cloth
}

function stretchAllowance(probes: PoseProbe[]): (probe: PoseProbe) => number {
  const worst = Math.max(
    0,
    ...probes.filter(({ training }) => training.limitsStretch).map((probe) => probe.firstStretch),
  )
  const shared = Math.min(STRETCH.most, Math.max(STRETCH.least, worst * 0.9))
  return ({ firstStretch }) => Math.max(shared, Math.min(STRETCH.mostInOnePose, firstStretch))
}

/** Takes out of the reserve the poses in which the cloth, as it now is, pokes most. */
function takeWorst(reserve: TrainingPose[], cloth: SkinnedMesh, body: Body): TrainingPose[] {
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
