import type { Rig } from '../../../shared/model'
import { skinMatrices } from '../../core/geometry/rig'
import { noOwners, type WorkerPool } from '../../core/threads/pool'
import type { ClothGraph } from '../skin/cloth-graph'
import { type ConstraintList, joinConstraints } from './constraints'
import type { PosePoke, PoseQuestion } from './pose-task'
import type { RepairSolver } from './repair-solver'
import type { TrainingPose } from './training-poses'

/** This many rings of vertices round a fault may move. */
const FREE_RINGS = 2

/** Runs the rounds of one layer's repair. Poses are named by their number. */
export class Trainer {
  /** The thread of each pose. A pose stays with one thread, whose probe remembers where the cloth was clear. */
  private readonly owners: Int32Array
  private readonly matrices: Float64Array[] = []
  private readonly isFaulty: Uint8Array
  private region?: Uint8Array
  private isHeld: Uint8Array

  constructor(
    private readonly pool: WorkerPool<PoseQuestion, ConstraintList | PosePoke>,
    readonly solver: RepairSolver,
    private readonly rig: Rig,
    private readonly poses: TrainingPose[],
    private readonly isLocked: Uint8Array,
  ) {
    this.owners = noOwners(poses.length)
    this.isFaulty = new Uint8Array(isLocked.length)
    this.isHeld = isLocked
  }

  /** Limits further repair and measuring to the cloth round these and earlier faults, so that the rest stays clean. */
  narrowTo(faults: PosePoke[]): void {
    const { graph } = this.solver.transfer
    for (const { vertices } of faults) for (const vertex of vertices) this.isFaulty[vertex] = 1
    let isFree = this.isFaulty
    for (let ring = 0; ring < FREE_RINGS; ring++) isFree = withNeighbours(isFree, graph)
    this.region = withNeighbours(isFree, graph)
    this.isHeld = this.isLocked.map((isLocked, vertex) => +(isLocked || !isFree[vertex]))
  }

  /** Runs one round of repair on these poses. A vertex may use this many `bones` within the round. */
  async round(poses: number[], bones: number): Promise<void> {
    const lists = await this.pool.map(poses, this.question('constraints'), { owners: this.owners })
    for (const pose of poses) this.matrices[pose] ??= skinMatrices(this.rig, this.poses[pose].pose)
    this.solver.meet(joinConstraints(lists as ConstraintList[]), this.matrices, this.isHeld, bones)
  }

  /** Measures these poses, and returns the pokes that were found. */
  async faultsIn(poses: number[]): Promise<PosePoke[]> {
    const pokes = (await this.pool.map(poses, this.question('poke'))) as PosePoke[]
    return pokes.filter(({ vertices }) => vertices.size > 0)
  }

  private question(wanted: PoseQuestion['wanted']): PoseQuestion {
    return { wanted, ...this.solver.cloth, region: this.region }
  }
}

function withNeighbours(marks: Uint8Array, { starts, neighbours }: ClothGraph): Uint8Array {
  const grown = marks.slice()
  for (let vertex = 0; vertex < marks.length; vertex++) {
    if (marks[vertex]) for (let link = starts[vertex]; link < starts[vertex + 1]; link++) grown[neighbours[link]] = 1
  }
  return grown
}
