/** The order of a layer's repair: shape all of the cloth, then check it as the gate would and mend what pokes. */
import { INFLUENCES } from '../../../shared/model'
import { SLOTS } from './linear-model'
import type { PosePoke } from './pose-task'
import type { Trainer } from './trainer'
import type { Training } from './training-poses'

const SHAPING_ROUNDS = 5
const MOST_MENDINGS = 4
const ROUNDS_A_MENDING = 2
/** Each attempt to mend adds at most this many of the worst frames to the training poses. */
const FRAMES_ADDED = 6
/** A vertex that pokes can fail the gate with no area at all, so each counts as this many square metres. */
const AREA_A_VERTEX = 1e-5

/** Repairs one layer. `progress` is told the share that is done. */
export async function train(trainer: Trainer, training: Training, progress: (share: number) => void): Promise<void> {
  const { poses, first, extremes, strides, reserve, between } = training
  const sizeOf = ({ pose, area, vertices }: PosePoke): number =>
    (area + vertices.size * AREA_A_VERTEX) * poses[pose].importance
  const trained = [...first, ...extremes, ...strides]
  const runRounds = async (count: number): Promise<void> => {
    // The last round brings in no fifth bone, so that the cut to four undoes nothing.
    for (let left = count; left > 0; left--) await trainer.round(trained, left > 1 ? SLOTS : INFLUENCES)
  }
  let mendings = 0
  /**
   * Mends the cloth, and returns whether these frames came clean. If not, the cloth is left as it was when they poked
   * least.
   */
  const mend = async (found: PosePoke[], checked: number[]): Promise<boolean> => {
    let best = { size: Infinity, restore: (): void => {} }
    for (let faults = found; faults.length > 0; faults = await trainer.faultsIn(checked)) {
      const size = faults.reduce((sum, fault) => sum + sizeOf(fault), 0)
      if (size < best.size) best = { size, restore: trainer.solver.save() }
      if (mendings === MOST_MENDINGS) {
        best.restore()
        return false
      }
      progress(0.6 + (0.4 * mendings++) / MOST_MENDINGS)
      const untrained = faults.filter(({ pose }) => !trained.includes(pose)).sort((a, b) => sizeOf(b) - sizeOf(a))
      trained.push(...untrained.slice(0, FRAMES_ADDED).map(({ pose }) => pose))
      trainer.narrowTo(faults)
      await runRounds(ROUNDS_A_MENDING)
    }
    return true
  }

  progress(0)
  await runRounds(SHAPING_ROUNDS)
  const checked = [...first, ...extremes, ...reserve]
  const isClean = await mend(await trainer.faultsIn(checked), checked)
  // A place that poked in some frames tends to flicker in others, and looking at that place alone is quick.
  if (isClean && mendings > 0) {
    const faults = await trainer.faultsIn(between)
    await mend(faults, [...checked, ...faults.map(({ pose }) => pose)])
  }
  progress(1)
}
