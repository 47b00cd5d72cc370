/**
 * Solves for the shapes by block Kaczmarz steps: each pose asks for a change to the cloth, and the shapes that are
 * active in it take the least change that gives it. Poses go in fixed batches, so threads do not change the result.
 */
import type { Driver } from '../../../shared/driver'
import type { Rig } from '../../../shared/model'
import { driveTargets } from '../../core/geometry/drive'
import type { WorkerPool } from '../../core/threads/pool'
import { blendShapes, type Step, type Visit, type VisitResult } from './shape-task'
import type { Sample } from './training-set'

const BATCH = 12
/** Keeps a step small where a pose has little weight on any shape, as near the rest pose. */
const DAMPING = 0.03
/** A pose that no clip has gets this share of what it asks. */
const VARIANT_RATE = 0.6

export class ShapeSolver {
  readonly names: string[]
  private readonly groupOfShape: number[]
  private readonly weights = new Map<Sample, Float32Array>()
  private readonly current: Float32Array
  private readonly gains: Float32Array

  /** `masks` say, for each of the driver's groups, how freely its shapes move each control point. */
  constructor(
    private readonly pool: WorkerPool<Visit[], VisitResult>,
    private readonly shapes: Float32Array,
    private readonly driver: Driver,
    private readonly masks: Float32Array[],
    private readonly rig: Rig,
  ) {
    this.names = driver.groups.flatMap(({ keys }) => keys.flatMap(({ target }) => target ?? []))
    this.groupOfShape = driver.groups.flatMap(({ keys }, group) => keys.flatMap(({ target }) => (target ? group : [])))
    this.gains = new Float32Array(masks[0].length)
    this.current = new Float32Array(masks[0].length * 3)
  }

  /** Takes the step that each sample asks for. The other arguments are a `Visit`'s. */
  async visit(samples: Sample[], kind: Visit['kind'], settling: number, reach = 1): Promise<VisitResult[]> {
    const results: VisitResult[] = []
    for (let first = 0; first < samples.length; first += BATCH) {
      const batch = samples.slice(first, first + BATCH)
      const visits = batch.map((sample) => ({
        pose: sample.pose,
        reach,
        weights: this.weightsOf(sample),
        kind,
        settling,
      }))
      for (const [index, result] of (await this.pool.map([...visits.keys()], visits)).entries()) {
        results.push(result)
        if (result.step) this.take(result.step, visits[index].weights, batch[index].isFrame ? 1 : VARIANT_RATE)
      }
    }
    return results
  }

  private weightsOf(sample: Sample): Float32Array {
    const known = this.weights.get(sample)
    if (known) return known
    const driven = driveTargets(this.driver, this.rig, sample.world)
    const weights = Float32Array.from(this.names, (name) => driven.get(name) ?? 0)
    this.weights.set(sample, weights)
    return weights
  }

  private take({ offsets, changes }: Step, weights: Float32Array, rate: number): void {
    const { shapes, masks, gains, groupOfShape } = this
    const current = blendShapes(shapes, weights, this.current.fill(0))
    const norms = masks.map(() => 0)
    for (let shape = 0; shape < weights.length; shape++) norms[groupOfShape[shape]] += weights[shape] ** 2
    for (let point = 0; point < gains.length; point++) {
      let asked = 0
      // Earlier poses of the batch may have made some of this change already.
      let made = 0
      for (let i = point * 3; i < point * 3 + 3; i++) {
        asked += changes[i] * changes[i]
        made += (current[i] - offsets[i]) * changes[i]
      }
      let norm = DAMPING
      for (let group = 0; group < masks.length; group++) norm += norms[group] * masks[group][point]
      gains[point] = asked === 0 ? 0 : (rate * Math.max(0, Math.min(1, 1 - made / asked))) / norm
    }
    for (let shape = 0; shape < weights.length; shape++) {
      const mask = masks[groupOfShape[shape]]
      for (let point = 0; weights[shape] !== 0 && point < gains.length; point++) {
        const share = weights[shape] * mask[point] * gains[point]
        if (share !== 0)
          for (let i = point * 3; i < point * 3 + 3; i++) shapes[shape * changes.length + i] += share * changes[i]
      }
    }
  }
}
