import type { SkinnedMesh } from '../../../shared/model'
import type { Transfer } from '../skin/transfer'
import type { ConstraintList } from './constraints'
import { chooseSlots, linearise } from './linear-model'
import { LinearSolver } from './linear-solver'

const PASSES = 16

/** The cloth under repair, and the step that changes it to meet a list of constraints. */
export class RepairSolver {
  /** The cloth's current state. Each step replaces this object, and never changes it. */
  cloth: Pick<SkinnedMesh, 'positions' | 'skin'>
  private readonly solver: LinearSolver

  constructor(
    private readonly start: Float32Array,
    readonly transfer: Transfer,
    maxShiftMm: number,
    private readonly allows: (vertex: number, bone: number) => boolean,
  ) {
    this.solver = new LinearSolver(transfer.field, transfer.graph, maxShiftMm, transfer.isGiven)
    this.cloth = { positions: start, skin: transfer.field.limit() }
  }

  /**
   * Changes the cloth to meet the constraints. A vertex may use this many `bones` while solving, and `matrices` are
   * those of each pose that a constraint may name.
   */
  meet(constraints: ConstraintList, matrices: Float64Array[], isLocked: Uint8Array, bones: number): void {
    const { field, graph } = this.transfer
    const { totalShifts } = this.solver
    const slots = chooseSlots(field, graph, constraints, bones, this.allows)
    this.solver.solve(linearise(constraints, this.cloth.positions, field, slots, matrices), isLocked, PASSES)
    this.cloth = { positions: this.start.map((value, i) => value + totalShifts[i] / 1000), skin: field.limit() }
  }

  /** Gives a function that undoes every step from now on. */
  save(): () => void {
    const { cloth } = this
    const shifts = this.solver.totalShifts.slice()
    const weights = this.transfer.field.values.slice()
    return () => {
      this.cloth = cloth
      this.solver.totalShifts.set(shifts)
      this.transfer.field.values.set(weights)
    }
  }
}
