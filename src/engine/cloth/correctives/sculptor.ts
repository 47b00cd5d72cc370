/**
 * Sculpts touch-ups by trial. Contacts cannot say which way to push cloth that a joint pinches or wrings, so a stroke is
 * kept only if G5's measure then finds less poke in the frames that it moves.
 */
import { vec3 } from 'gl-matrix'
import { pointAt } from '../../core/geometry/mesh'
import type { Random } from '../../core/random'
import type { WorkerPool } from '../../core/threads/pool'
import type { WornCloth } from '../contact/worn-cloth'
import type { ControlPoints } from './control-points'
import { MOST_SHAPES } from './design-driver'
import { findHems, type Hems } from './hems'
import type { Spot } from './poke-constraints'
import { blendShapes, type Visit, type VisitResult } from './shape-task'
import { strokesFor, worstSpots } from './strokes'
import type { Sample } from './training-set'

/** A frame with less poke than this, in square metres, is left as it is. */
const ALLOWED = 0.7e-4
/** Poke in an everyday clip counts this many times. */
const EVERYDAY_WORTH = 4
/** Each pass has this many rounds of strokes, and ends by measuring every frame that its strokes moved. */
const PASSES = [45, 30, 20, 15]
/** A touch-up is sculpted only in frames where it has more than this weight. */
const LEAST_WEIGHT = 0.25
/** A stroke is checked in this many other frames before it is kept. */
const WITNESSES = 5
/** A stroke must take this share off its frame's poke. */
const LEAST_GAIN = 0.08
/**
 * A round that gains nothing multiplies the hope of its `own` frame, and of `others` that its touch-up holds. A frame is
 * given up below the `least`.
 */
const HOPE = { own: 0.6, others: 0.9, least: 0.01 }
/**
 * The square metres of poke that a stroke must cover for each metre that it adds to a control point's offset, and for
 * each metre that it draws a point of a hem back. Baring skin would otherwise be the easiest way to end its poke.
 */
const PRICE = { move: 2e-4, retreat: 40e-4 }
/** Past this many square metres of poke in one place, strokes grow bolder as they fail. */
const DEEP = 2e-4
/** No touch-up moves cloth farther than this many metres. */
const MOST_OFFSET = 0.06

export interface Studio {
  pool: WorkerPool<Visit[], VisitResult>
  cloth: WornCloth
  points: ControlPoints
  /** A slot for each shape, and past `MOST_SHAPES` one for each stroke that is tried. */
  shapes: Float32Array
  random: Random
  /** Told the share that is done. It may throw, to give up. */
  progress(share: number): void
}

export interface Frame {
  sample: Sample
  /** The weight of each slot. */
  weights: Float32Array
  spots: Spot[]
  /** How much of its claim to a round of strokes the frame has left. */
  hope: number
}

const areaOf = (spots: Spot[]): number => spots.reduce((sum, { area }) => sum + area, 0)
export const fails = ({ spots }: Frame): boolean => areaOf(spots) > ALLOWED
/** Poke under half of what is allowed costs nothing. */
export const costOf = (spots: Spot[]): number => Math.max(0, areaOf(spots) - ALLOWED / 2)
const totalCost = (frames: Spot[][]): number => frames.reduce((sum, spots) => sum + costOf(spots), 0)

export class Sculptor {
  private readonly size: number
  private readonly hems: Hems
  /** The frames that a kept stroke has moved since they were measured. */
  private readonly stale = new Set<Frame>()
  private passes = 0

  constructor(
    private readonly studio: Studio,
    private readonly frames: Frame[],
  ) {
    this.size = studio.points.vertices.length * 3
    this.hems = findHems(studio.cloth, studio.points)
  }

  async measureAgain(frames: Frame[]): Promise<void> {
    for (const [index, spots] of (await this.measure(frames)).entries()) frames[index].spots = spots
    for (const frame of frames) this.stale.delete(frame)
  }

  /** `slotsAt` gives the slots of the touch-ups that may move a vertex. A pass that adds poke is taken back. */
  async sculpt(slotsAt: (vertex: number) => number[]): Promise<void> {
    const { frames } = this
    const { shapes } = this.studio
    for (const rounds of PASSES) {
      const before = { shapes: shapes.slice(), spots: frames.map(({ spots }) => spots) }
      for (let round = 0; round < rounds; round++) {
        let task = this.nextTask(slotsAt)
        for (; task && this.stale.has(task.frame); task = this.nextTask(slotsAt)) await this.measureAgain([task.frame])
        if (!task) break
        const { frame, spots, slot } = task
        if (await this.tryStrokes(frame, spots, slot)) continue
        for (const other of frames) other.hope *= other === frame ? HOPE.own : HOPE.others ** other.weights[slot]
      }
      await this.measureAgain([...this.stale])
      if (totalCost(frames.map(({ spots }) => spots)) > totalCost(before.spots)) {
        shapes.set(before.shapes)
        for (const [index, frame] of frames.entries()) frame.spots = before.spots[index]
      }
      this.passes++
    }
  }

  /** The frame with the best claim to a round, its worst spots that a touch-up serves, and that touch-up's slot. */
  private nextTask(slotsAt: (vertex: number) => number[]): { frame: Frame; spots: Spot[]; slot: number } | undefined {
    const claim = ({ spots, hope }: Frame): number => Math.sqrt(costOf(spots)) * hope
    const open = this.frames.filter((frame) => frame.hope > HOPE.least && fails(frame))
    for (const frame of open.sort((a, b) => claim(b) - claim(a))) {
      const { weights } = frame
      const served = frame.spots.filter(({ vertex }) => slotsAt(vertex).some((slot) => weights[slot] > LEAST_WEIGHT))
      if (costOf(served) === 0) continue
      const spots = worstSpots(served, this.studio.cloth)
      return { frame, spots, slot: slotsAt(spots[0].vertex).reduce((a, b) => (weights[b] > weights[a] ? b : a)) }
    }
    return undefined
  }

  private async tryStrokes(frame: Frame, spots: Spot[], slot: number): Promise<boolean> {
    const { shapes, cloth, points, random } = this.studio
    const offsets = blendShapes(shapes, frame.weights, new Float32Array(this.size))
    // Cloth that is sunk deep gains nothing from small strokes.
    const boldness = areaOf(spots) > DEEP ? 1 - frame.hope : 0
    const trials = strokesFor(spots, offsets, cloth, points, random, boldness).map((stroke, index) => {
      addWithinLimit(this.shape(slot), stroke, this.shape(MOST_SHAPES + index))
      return MOST_SHAPES + index
    })
    const withTrial = ({ sample, weights }: Frame, trial: number): Pick<Frame, 'sample' | 'weights'> => ({
      sample,
      weights: weights.map((weight, index) => (index === trial ? weights[slot] : index === slot ? 0 : weight)),
    })
    const results = await this.measure(trials.map((trial) => withTrial(frame, trial)))
    const isEveryday = this.frames.some(({ sample, weights }) => sample.isEveryday && weights[slot] > LEAST_WEIGHT)
    const prices = trials.map((trial) => (this.priceOf(trial) - this.priceOf(slot)) * (isEveryday ? EVERYDAY_WORTH : 1))
    const costs = results.map((result, index) => costOf(result) + prices[index])
    const best = costs.indexOf(Math.min(...costs))
    if (costs[best] > costOf(frame.spots) * (1 - LEAST_GAIN)) return false
    const moved = this.frames.filter((other) => other !== frame && other.weights[slot] > 0)
    const witnesses = moved
      .map((other) => ({ other, rank: other.weights[slot] * (ALLOWED + areaOf(other.spots)) * random.next() }))
      .sort((a, b) => b.rank - a.rank)
      .slice(0, WITNESSES)
      .map(({ other }) => other)
    await this.measureAgain(witnesses.filter((other) => this.stale.has(other)))
    const seen = [frame, ...witnesses]
    const after = [results[best], ...(await this.measure(witnesses.map((other) => withTrial(other, trials[best]))))]
    if (totalCost(after) + prices[best] >= totalCost(seen.map((other) => other.spots))) return false
    this.shape(slot).set(this.shape(trials[best]))
    for (const other of moved) if (!witnesses.includes(other)) this.stale.add(other)
    for (const [index, other] of seen.entries()) other.spots = after[index]
    return true
  }

  private priceOf(slot: number): number {
    const shape = this.shape(slot)
    const { points, ways } = this.hems
    let price = 0
    for (let point = 0; point * 3 < shape.length; point++) price += PRICE.move * vec3.length(pointAt(shape, point))
    for (const [hem, point] of points.entries())
      price += PRICE.retreat * Math.max(0, -vec3.dot(pointAt(shape, point), pointAt(ways, hem)))
    return price
  }

  private shape(slot: number): Float32Array {
    return this.studio.shapes.subarray(slot * this.size, (slot + 1) * this.size)
  }

  private async measure(frames: Pick<Frame, 'sample' | 'weights'>[]): Promise<Spot[][]> {
    const { pool, progress } = this.studio
    const visits = frames.map(
      ({ sample, weights }): Visit => ({ pose: sample.pose, reach: 1, weights, hasFloor: false, finds: 'spots' }),
    )
    const results = await pool.map([...visits.keys()], visits, {
      progress: () => progress(this.passes / PASSES.length),
    })
    return results.map(({ spots = [] }, index) =>
      frames[index].sample.isEveryday ? spots.map((spot) => ({ ...spot, area: spot.area * EVERYDAY_WORTH })) : spots,
    )
  }
}

function addWithinLimit(shape: Float32Array, stroke: Float32Array, target: Float32Array): void {
  for (let at = 0; at < shape.length; at += 3) {
    let squared = 0
    for (let i = at; i < at + 3; i++) {
      target[i] = shape[i] + stroke[i]
      squared += target[i] ** 2
    }
    if (squared > MOST_OFFSET ** 2) for (let i = at; i < at + 3; i++) target[i] *= MOST_OFFSET / Math.sqrt(squared)
  }
}
