/** Fits corrective shapes to cloth, from its clips alone. */
import type { Driver } from '../../../shared/driver'
import type { Clip, MorphTarget, Wearer } from '../../../shared/model'
import { gather } from '../../core/geometry/cloth'
import { withWorkerPool } from '../../core/threads/pool'
import { Dice } from '../hidden-skin/dice'
import { placeControlPoints, spreadOffsets } from './control-points'
import { designDriver, MOST_SHAPES } from './design-driver'
import { findRegions } from './regions'
import { ShapeSolver } from './shape-solver'
import { shapeTask, type Visit } from './shape-task'
import { type Sample, type TrainingSet, trainingSet } from './training-set'
import { type SkinnedCloth, wearCloth } from './worn-cloth'

export interface Shapes {
  driver: Driver
  targets: MorphTarget[]
}

export interface ShapeOptions {
  clips: Clip[]
  /** Told the share that is done. It may throw, to give up. */
  progress?(share: number): void
}

/** The frames that tell how much each region needs shapes, and those that keys are placed among. */
const PROBED_FRAMES = 36
const KEYED_FRAMES = 300

/**
 * `obstacle` is all that the cloth must stay over, wound outward: the body, and any garments under this one. Gives
 * nothing when no limb of the rig is recognised.
 */
export async function fitShapes(
  mesh: SkinnedCloth,
  isLocked: Uint8Array,
  obstacle: Wearer,
  { clips, progress }: ShapeOptions,
): Promise<Shapes | undefined> {
  const { rig } = obstacle
  const cloth = wearCloth(mesh, obstacle)
  const regions = findRegions(cloth, rig)
  if (regions.length === 0) return undefined
  const points = placeControlPoints(cloth, isLocked)
  const masks = regions.map(({ mask }) => gather(mask, 1, points.vertices))
  const dice = new Dice()
  const set = trainingSet(
    rig,
    clips,
    regions.flatMap(({ inputs }) => inputs),
    dice,
  )
  const size = points.vertices.length * 3
  const shapes = new Float32Array(new SharedArrayBuffer(MOST_SHAPES * size * Float32Array.BYTES_PER_ELEMENT))
  return withWorkerPool(shapeTask, { cloth, points, obstacle, poses: set.poses, shapes }, async (pool) => {
    const probes = [...set.frames.slice(1), ...set.variants]
      .slice(0, PROBED_FRAMES)
      .map(({ pose }): Visit => ({ pose, reach: 1, weights: new Float32Array(), kind: 'clear', settling: 0 }))
    const asked = (await pool.map([...probes.keys()], probes)).flatMap(({ step }) => step?.changes ?? [])
    const needs = masks.map((mask) =>
      asked.reduce(
        (sum, changes) => changes.reduce((total, change, i) => total + mask[(i / 3) | 0] * Math.abs(change), sum),
        0,
      ),
    )
    const driver = designDriver(regions, needs, [...set.frames.slice(0, KEYED_FRAMES), ...set.variants], rig)
    const solver = new ShapeSolver(pool, shapes, driver, masks, rig)
    await train(solver, set, dice, progress)
    const targets = solver.names.map((name, shape) => ({
      name,
      positions: spreadOffsets(points.shares, shapes.subarray(shape * size), new Float32Array(mesh.positions.length)),
    }))
    return { driver, targets }
  })
}

/** The body bends into its poses in this many stages, each of this many poses, so that no limb jumps through the cloth. */
const STAGES = { count: 6, poses: 60, firstReach: 0.4 }
/** The cloth settles in this many frames and variants. */
const SETTLED = { frames: 130, variants: 50 }
const SETTLING = { bending: 0.5, shaping: 0.25, clearing: 0.05 }
const CLEARED_FRAMES = 300
/** The gate's measure may look at this many poses in all. */
const MOST_CHECKS = 1500
const MOST_ALIKE = 3
const MENDINGS = 4
/** Less poke than this, in square metres, is not worth another look at a frame. */
const NEGLIGIBLE = 1e-5

async function train(
  solver: ShapeSolver,
  { frames, variants }: TrainingSet,
  dice: Dice,
  progress?: (share: number) => void,
): Promise<void> {
  const shuffled = (samples: Sample[]): Sample[] =>
    samples
      .map((sample) => ({ sample, key: dice.roll() }))
      .sort((a, b) => a.key - b.key)
      .map(({ sample }) => sample)
  const settled = [...frames.slice(0, SETTLED.frames), ...variants.slice(0, SETTLED.variants)]
  for (let stage = 0; stage < STAGES.count; stage++) {
    const reach = STAGES.firstReach + ((1 - STAGES.firstReach) * stage) / STAGES.count
    await solver.visit(shuffled(settled).slice(0, STAGES.poses), 'settle', SETTLING.bending, reach)
    progress?.((0.2 * (stage + 1)) / STAGES.count)
  }
  await solver.visit(shuffled(settled), 'settle', SETTLING.shaping)
  progress?.(0.3)
  await solver.visit(shuffled([...frames.slice(0, CLEARED_FRAMES), ...variants]), 'clear', SETTLING.clearing)

  let checksLeft = MOST_CHECKS
  const hard = new Set<Sample>()
  /** Mends the frames that poke, and gives them. */
  const check = async (samples: Sample[]): Promise<Sample[]> => {
    progress?.(1 - (0.5 * checksLeft) / MOST_CHECKS)
    const looked = shuffled(samples.slice(0, checksLeft))
    checksLeft -= looked.length
    const faults = await solver.visit(looked, 'check', 0)
    const poking = looked.filter((_, index) => faults[index] > NEGLIGIBLE)
    for (const sample of poking) hard.add(sample)
    return poking
  }
  const mend = async (samples: Sample[]): Promise<boolean> => {
    let poking = await check(samples)
    const wasClean = poking.length === 0
    for (let again = 0; again < MENDINGS && poking.length > 0; again++) poking = await check(poking)
    return wasClean
  }
  await mend(frames)
  await mend(
    [...hard].flatMap(({ alike }) => alike.filter((_, index) => index % Math.ceil(alike.length / MOST_ALIKE) === 0)),
  )
  while (checksLeft > 0 && !(await mend([...hard])));
}
