/** Fits corrective shapes to cloth, from its clips alone. */
import type { Driver } from '../../../shared/driver'
import type { Clip, MorphTarget, Wearer } from '../../../shared/model'
import { gather } from '../../core/geometry/cloth'
import { Random } from '../../core/random'
import { withWorkerPool } from '../../core/threads/pool'
import { placeControlPoints, spreadOffsets } from './control-points'
import { designDriver, MOST_SHAPES } from './design-driver'
import { findRegions } from './regions'
import { train } from './schedule'
import { ShapeSolver } from './shape-solver'
import { shapeTask, type Visit } from './shape-task'
import { trainingSet } from './training-set'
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
  const random = new Random()
  const set = trainingSet(
    rig,
    clips,
    regions.flatMap(({ inputs }) => inputs),
    random,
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
    await train(solver, set, random, progress)
    const targets = solver.names.map((name, shape) => ({
      name,
      positions: spreadOffsets(points.shares, shapes.subarray(shape * size), new Float32Array(mesh.positions.length)),
    }))
    return { driver, targets }
  })
}
