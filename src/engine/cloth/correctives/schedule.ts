/**
 * The schedule for fitting shapes. It bends the body gradually into its poses and clears the cloth of the skin in all
 * of them. Then it mends the poke that G5's measure still finds.
 */
import type { WorkerPool } from '../../core/threads/pool'
import type { Descent, Example, ShapeSolver } from './shape-solver'
import type { Visit, VisitResult } from './shape-task'
import type { Sample, TrainingSet } from './training-set'

/**
 * Each stage finds the constraints of this many frames and variants, and then solves those of all poses so far. The body
 * bends into its poses bit by bit at first, so that no limb jumps through the cloth. The first `measured` variants are
 * measured as G5 would, which teaches the shapes the places where contacts alone miss poke.
 */
const STAGES = [
  { reach: 0.55, frames: 40, variants: 40, measured: 0, descent: { visits: 500, from: 0.002, to: 0.001 } },
  { reach: 0.78, frames: 40, variants: 40, measured: 0, descent: { visits: 500, from: 0.002, to: 0.001 } },
  { reach: 1, frames: 40, variants: 40, measured: 0, descent: { visits: 500, from: 0.002, to: 0.001 } },
  { reach: 1, frames: 100, variants: 160, measured: 0, descent: { visits: 1800, from: 0.0015, to: 0.0007 } },
  { reach: 1, frames: 300, variants: 320, measured: 100, descent: { visits: 2600, from: 0.001, to: 0.0002 } },
]
/**
 * `frames` is how many of the worst frames each round of mending takes, of the first `checked` and of those like them.
 * Each round's steps are `slowing` times the last one's, so that the frames settle.
 */
const MENDING = {
  frames: [70, 60, 50],
  checked: 240,
  slowing: 0.9,
  descent: { visits: 900, from: 0.0006, to: 0.0001 },
}
/** A frame that pokes is visited once more for each `width` metres across its poke. A limb takes many steps to cover. */
const VISITS = { width: 0.0033, least: 2, most: 16 }
/** A pose's importance is multiplied by `growth` each time that it shows more than `area` square metres of poke. */
const STUBBORN = { growth: 1.2, area: 1e-4 }
/** A frame keeps the constraints of its last few pokes, so that a step for another frame does not open it again. */
const POKES_KEPT = 3
/** A frame that pokes brings in this many of the frames that are like it. */
const MOST_ALIKE = 2
/** Less poke than this, in square metres, is not worth another look at a frame. */
const NEGLIGIBLE = 2e-5
/** A pose that no clip has counts for this much of one that a clip has. */
const VARIANT_IMPORTANCE = 0.5
/** During mending, a variant's constraint is ignored if it is missed by more than this many metres. */
const VARIANT_LACK = 0.012
/**
 * How firmly each kind of pose holds the cloth to its uncorrected shape. A frame's hold grows with the number of frames
 * that are like it.
 */
const HOLD = { rest: 120, frame: 6, variant: 0.5 }

export interface Fitting {
  pool: WorkerPool<Visit[], VisitResult>
  solver: ShapeSolver
  weightsOf(sample: Sample): Float32Array
  /** Swinging cloth lies differently in frames whose poses are alike, so every frame is measured. */
  swings: boolean
  /** Told the share that is done. It may throw, to give up. */
  progress?(share: number): void
}

export async function train(fitting: Fitting, { frames, variants }: TrainingSet): Promise<void> {
  const examples = new Examples(fitting, frames[0], STAGES.length + MENDING.frames.length)
  for (const stage of STAGES) {
    await examples.look(
      [...frames.slice(0, stage.frames), ...variants.slice(stage.measured, stage.variants)],
      stage.reach,
    )
    await examples.look(variants.slice(0, stage.measured), 1, true)
    examples.solve(stage.descent)
  }
  examples.favourFrames()
  const poked = new Set<Sample>()
  let checked = fitting.swings ? frames.flatMap((frame) => [frame, ...frame.alike]) : frames.slice(0, MENDING.checked)
  for (const [round, most] of MENDING.frames.entries()) {
    const found = (await examples.look(checked, 1, true))
      .map(({ poke }, index) => ({ sample: checked[index], area: poke?.area ?? 0 }))
      .filter(({ area }) => area > NEGLIGIBLE)
      .sort((a, b) => b.area - a.area)
      .slice(0, most)
    if (found.length === 0) break
    const worst = found.map(({ sample }) => sample)
    const alike = worst.flatMap((sample) => (poked.has(sample) ? [] : spreadOver(sample.alike, MOST_ALIKE)))
    for (const sample of worst) poked.add(sample)
    const stressed = found.flatMap(({ sample, area }) => new Array<Sample>(visitsFor(area)).fill(sample))
    const from = MENDING.descent.from * MENDING.slowing ** round
    examples.solve({ ...MENDING.descent, from }, [...poked, ...stressed])
    checked = [...new Set([...poked, ...alike])]
  }
}

const visitsFor = (area: number): number =>
  Math.min(VISITS.most, Math.max(VISITS.least, Math.round(Math.sqrt(area) / VISITS.width)))

const spreadOver = (samples: Sample[], most: number): Sample[] =>
  samples.filter((_, index) => index % Math.ceil(samples.length / most) === 0)

/** The latest constraints of every pose that has been looked at. */
class Examples {
  private readonly bySample = new Map<Sample, Example>()
  private solves = 0

  constructor(
    private readonly fitting: Fitting,
    private readonly rest: Sample,
    private readonly mostSolves: number,
  ) {}

  /** Finds and stores the samples' constraints with the present shapes. `Visit` describes `reach`. */
  async look(samples: Sample[], reach: number, isMeasured = false): Promise<VisitResult[]> {
    const { pool, weightsOf, progress } = this.fitting
    const visits = samples.map(
      (sample): Visit => ({
        pose: sample.pose,
        reach,
        weights: this.bySample.get(sample)?.weights ?? weightsOf(sample),
        hasFloor: sample.isFrame && reach === 1,
        finds: isMeasured ? 'poke' : 'constraints',
      }),
    )
    const results = await pool.map([...visits.keys()], visits, {
      progress: () => progress?.(this.solves / this.mostSolves),
    })
    for (const [index, { found, poke }] of results.entries()) {
      if (!found) continue
      const sample = samples[index]
      const known = this.bySample.get(sample)
      const importance = known?.importance ?? (sample.isFrame ? 1 : VARIANT_IMPORTANCE)
      const pokes = [...(known?.constraints.slice(1) ?? []), ...(poke ? [poke.constraints] : [])]
      const hold = sample.isFrame ? HOLD.frame * Math.sqrt(1 + sample.alike.length) : HOLD.variant
      this.bySample.set(sample, {
        weights: visits[index].weights,
        constraints: [found.constraints, ...pokes.slice(-POKES_KEPT)],
        goals: found.goals,
        mostLack: Infinity,
        importance: importance * (poke && poke.area > STUBBORN.area ? STUBBORN.growth : 1),
        hold: sample === this.rest ? HOLD.rest : hold,
      })
    }
    return results
  }

  /**
   * Makes the solver ignore the variants' deepest constraints. Some variants fold the body into itself, and their
   * constraints would spoil the frames that share their shapes.
   */
  favourFrames(): void {
    for (const [sample, example] of this.bySample) if (!sample.isFrame) example.mostLack = VARIANT_LACK
  }

  /** A sample is visited once more for each time that it is in `stressed`. */
  solve(descent: Descent, stressed: Sample[] = []): void {
    const again = stressed.flatMap((sample) => this.bySample.get(sample) ?? [])
    this.fitting.solver.descend([...this.bySample.values(), ...again], descent)
    this.solves++
  }
}
