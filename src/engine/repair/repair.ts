/**
 * Repair in motion: changes rest positions and weights so that the skin stays under the cloth in a set of poses.
 * Each round poses the cloth, lists what every pose demands, and solves a linear model of those demands.
 */
import { type Body, type Clip, INFLUENCES, type Mesh, type SkinnedMesh } from '../../shared/model'
import { Bvh } from '../geometry/bvh'
import { edgeLength } from '../geometry/topology'
import type { Transfer } from '../skinning/transfer'
import { BareArms } from '../sweep/contact-kinds'
import { Demands } from './demands'
import { chooseSlots, linearise, SLOTS } from './linear-model'
import { MARGIN, PoseProbe, WATCH } from './pose-probe'
import { Solver } from './solver'
import { trainingPoses } from './training-poses'
import { T } from './tune'

const ROUNDS = T('ROUNDS', 7)
/** The last rounds bring in no new bone, so that the cut to four undoes nothing. */
const SETTLING_ROUNDS = 2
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
  const setting = { body, bareArms: new BareArms(body, () => restCloth), edges: graph.edges, away, within }
  const probes = trainingPoses(body.rig, clips, field).map((pose, index) => new PoseProbe(index, pose, setting, cloth))
  const matrices = probes.map((probe) => probe.matrices)
  const isLocked = new Uint8Array(field.count).map((_, vertex) => +limits.isLocked(vertex))
  const solver = new Solver(field, graph, isLocked, maxShiftMm)
  const demands = new Demands()
  const restLengths = new Float32Array(graph.edges.length / 2)
  for (let round = 0; round < ROUNDS; round++) {
    for (let edge = 0; edge < restLengths.length; edge++)
      restLengths[edge] = edgeLength(cloth.positions, graph.edges, edge)
    demands.count = 0
    const t0 = performance.now()
    for (const probe of probes) probe.collect(cloth, restLengths, demands)
    const t1 = performance.now()
    const slots = chooseSlots(
      field,
      graph,
      demands,
      round < ROUNDS - SETTLING_ROUNDS ? SLOTS : INFLUENCES,
      limits.allows,
    )
    solver.solve(linearise(demands, cloth.positions, field, slots, matrices), PASSES)
    for (let i = 0; i < cloth.positions.length; i++) cloth.positions[i] = mesh.positions[i] + solver.shifts[i] / 1000
    cloth.skin = field.limit()
    restCloth.refit()
    if (process.env.DBG) console.log(round, probes.length, demands.count, (t1 - t0) | 0, (performance.now() - t1) | 0)
    afterRound?.(round + 1, ROUNDS)
  }
  return cloth
}
