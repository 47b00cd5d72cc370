/**
 * Repair in motion: changes rest positions and weights so that the skin stays under the cloth in a set of poses.
 * Each round poses the cloth, lists the constraints of every pose, and solves a linear model of them.
 */
import type { Clip, Mesh, SkinnedMesh, Wearer } from '../../../shared/model'
import { dressed, type InnerCloth } from '../../core/geometry/dressed'
import { withWorkerPool } from '../../core/threads/pool'
import type { Transfer } from '../skin/transfer'
import { splitLayers } from './layers'
import { poseTask } from './pose-task'
import { RepairSolver } from './repair-solver'
import { train } from './schedule'
import { Trainer } from './trainer'
import { chooseTraining } from './training-poses'

export interface RepairSettings {
  clips: Clip[]
  maxShiftMm: number
  progress?: (done: number, total: number) => void
}

export interface RepairLimits {
  isLocked(vertex: number): boolean
  allows(vertex: number, bone: number): boolean
  layerOf(vertex: number): number
}

/** Changes the transfer's field in place. Layers are repaired from the inside out, each over those below it and `inner`. */
export async function repairCloth(
  mesh: Mesh,
  transfer: Transfer,
  body: Wearer,
  { clips, maxShiftMm, progress }: RepairSettings,
  limits: RepairLimits,
  inner: InnerCloth[] = [],
): Promise<SkinnedMesh> {
  const solver = new RepairSolver(mesh.positions, transfer, maxShiftMm, limits.allows)
  const layers = splitLayers(mesh, limits.layerOf)
  for (const [index, { layer, own, below }] of layers.entries()) {
    // Layers above stay free, so that they give way as this one moves.
    const isLocked = new Uint8Array(transfer.field.count).map(
      (_, vertex) => +(limits.isLocked(vertex) || limits.layerOf(vertex) < layer),
    )
    if (own.every((vertex) => isLocked[vertex])) continue
    const cloth: SkinnedMesh = { ...solver.cloth, indices: own }
    const training = chooseTraining(body.rig, clips, cloth, transfer.field)
    const setup = {
      cloth,
      edges: transfer.graph.edges,
      body: dressed({ rig: body.rig, mesh: body.mesh }, [
        ...inner,
        { mesh: { ...cloth, indices: below }, skin: cloth.skin },
      ]),
      poses: training.poses,
    }
    await withWorkerPool(poseTask, setup, (pool) =>
      train(new Trainer(pool, solver, body.rig, training.poses, isLocked), training, (share) =>
        progress?.(Math.round((index + share) * 100), layers.length * 100),
      ),
    )
  }
  return { ...solver.cloth, indices: mesh.indices }
}
