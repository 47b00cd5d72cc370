/**
 * Repair in motion: changes rest positions and weights so that the skin stays under the cloth in a set of poses.
 * Each round poses the cloth, lists what every pose demands, and solves a linear model of those demands.
 */
import { type Body, type Clip, INFLUENCES, type Mesh, type SkinnedMesh } from '../../shared/model'
import { Bvh } from '../geometry/bvh'
import { edgeLength } from '../geometry/topology'
import type { Transfer } from '../skinning/transfer'
import { poseMesh } from '../geometry/rig'
import { stretchMeter } from '../sweep/cloth-figures'
import { FrameMeter } from '../sweep/frame-meter'
import { PosedScene } from '../sweep/posed-scene'
import { BareArms } from '../sweep/contact-kinds'
import { Demands } from './demands'
import { chooseSlots, linearise, SLOTS } from './linear-model'
import { MARGIN, PoseProbe, WATCH } from './pose-probe'
import { Solver } from './solver'
import { chooseTraining, type TrainingPose } from './training-poses'
import { T } from './tune'

const ROUNDS = T('ROUNDS', 7)
/** The last rounds bring in no new bone, so that the cut to four undoes nothing. */
const SETTLING_ROUNDS = 2
const SCREENING_ROUNDS = [T('S1', 1), T('S2', 4)]
const PASSES = T('PASSES', 16)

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
  { field, graph, away }: Transfer,
  body: Body,
  { clips, maxShiftMm, afterRound }: RepairSettings,
  limits: RepairLimits,
): SkinnedMesh {
  const cloth: SkinnedMesh = { positions: mesh.positions.slice(), indices: mesh.indices, skin: field.limit() }
  const restCloth = new Bvh(cloth)
  const within = new Float32Array(field.count).fill(MARGIN + WATCH)
  const setting = { body, stretchOf: stretchMeter(cloth), restCloth, bareArms: new BareArms(body, () => restCloth), edges: graph.edges, away, within }
  const { poses, reserve } = chooseTraining(body.rig, clips, field)
  const probes = poses.map((pose, index) => new PoseProbe(index, pose, setting, cloth))
  const maxStretch = allowedStretch(cloth, probes.filter((_, index) => poses[index].limitsStretch))
  const isLocked = new Uint8Array(field.count).map((_, vertex) => +limits.isLocked(vertex))
  const solver = new Solver(field, graph, isLocked, maxShiftMm)
  const demands = new Demands()
  const restLengths = new Float32Array(graph.edges.length / 2)
  for (let round = 0; round < ROUNDS; round++) {
    for (let edge = 0; edge < restLengths.length; edge++)
      restLengths[edge] = edgeLength(cloth.positions, graph.edges, edge)
    if (SCREENING_ROUNDS.includes(round)) {
      for (const pose of takeWorst(reserve, cloth, body)) probes.push(new PoseProbe(probes.length, pose, setting, cloth))
    }
    demands.count = 0
    const t0 = performance.now()
    for (const probe of probes) probe.collect(cloth, restLengths, maxStretch, demands)
    const t1 = performance.now()
    const slots = chooseSlots(
      field,
      graph,
      demands,
      round < ROUNDS - SETTLING_ROUNDS ? SLOTS : INFLUENCES,
      limits.allows,
    )
    solver.solve(linearise(demands, cloth.positions, field, slots, probes.map((probe) => probe.matrices)), PASSES, T('RECALL', 0) * Math.max(0, 1 - round / (ROUNDS - 2)))
    for (let i = 0; i < cloth.positions.length; i++) cloth.positions[i] = mesh.positions[i] + (solver.anchors[i] + solver.shifts[i]) / 1000
    cloth.skin = field.limit()
    restCloth.refit()
    if (process.env.DBG) console.log(round, probes.length, demands.count, (t1 - t0) | 0, (performance.now() - t1) | 0)
    afterRound?.(round + 1, ROUNDS)
  }
  return cloth
}

/** Repair may not stretch cloth more than the plain weights did, and eases the worst of what they did. */
function allowedStretch(cloth: SkinnedMesh, probes: PoseProbe[]): number {
  const stretchOf = stretchMeter(cloth)
  const worst = Math.max(0, ...probes.map((probe) => stretchOf(poseMesh(cloth, probe.matrices))))
  return Math.min(T('SMAX', 2.2), Math.max(1.3, worst * T('SREL', 0.9)))
}

/** Takes out of the reserve the poses in which the cloth, as it now is, pokes most. */
function takeWorst(reserve: TrainingPose[], cloth: SkinnedMesh, body: Body): TrainingPose[] {
  const scene = new PosedScene(body, [{ mesh: cloth, skin: cloth.skin }])
  const meter = new FrameMeter(scene, 0)
  const pokes = reserve.map((training) => {
    scene.setPose(training.pose)
    return { training, area: meter.measure().total.pokeArea }
  })
  const worst = pokes.filter(({ area }) => area > 0).sort((a, b) => b.area - a.area).slice(0, T('ADD', 4))
  for (const { training } of worst) reserve.splice(reserve.indexOf(training), 1)
  return worst.map(({ training }) => training)
}
