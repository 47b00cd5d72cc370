/** Fits corrective shapes to cloth, from its clips alone. */
import type { Driver } from '../../../shared/driver'
import type { Clip, MorphTarget, Wearer } from '../../../shared/model'
import { gather } from '../../core/geometry/cloth'
import { driveTargets } from '../../core/geometry/drive'
import { Random } from '../../core/random'
import { withWorkerPool } from '../../core/threads/pool'
import { type SkinnedCloth, wearCloth } from '../contact/worn-cloth'
import { placeControlPoints, spreadOffsets } from './control-points'
import { designDriver, MOST_SHAPES, TOUCH_UPS } from './design-driver'
import { NUMBERS, type PointConstraints } from './point-constraints'
import { posePoint, squaredGap } from './pose-space'
import { findRegions } from './regions'
import { train } from './schedule'
import { ShapeSolver } from './shape-solver'
import { shapeTask, type Visit } from './shape-task'
import { TRIALS } from './strokes'
import { touchUp } from './touch-up'
import { type Sample, trainingSet } from './training-set'

export interface Shapes {
  driver: Driver
  targets: MorphTarget[]
}

export interface ShapeOptions {
  clips: Clip[]
  /** The config's `clip_aliases`, which say which clips are the everyday ones. */
  aliases?: Record<string, string>
  /** The body alone, if the obstacle has garments that this one may be worn without. */
  bare?: Wearer
  /** Told the share that is done. It may throw, to give up. */
  progress?(share: number): void
}

/**
 * Each region's need for shapes is estimated from `PROBED` frames and as many variants. The driver's keys are chosen
 * from the first `KEYED_FRAMES` frames, and from the variants.
 */
const PROBED = 20
const KEYED_FRAMES = 300
/** A contact's depth counts towards a region's need only up to this many metres. */
const MOST_NEED = 0.008
/** The share of the time that passes before the touch-ups. */
const TRAINING_SHARE = 0.7

/**
 * `obstacle` is all that the cloth must stay over, wound outward: the body, and any garments under this one. Gives
 * nothing when no limb of the rig is recognised.
 */
export async function fitShapes(
  mesh: SkinnedCloth,
  isLocked: Uint8Array,
  obstacle: Wearer,
  { clips, aliases, bare, progress }: ShapeOptions,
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
    aliases,
  )
  const size = points.vertices.length * 3
  const shapes = new Float32Array(new SharedArrayBuffer((MOST_SHAPES + TRIALS) * size * Float32Array.BYTES_PER_ELEMENT))
  return withWorkerPool(shapeTask, { cloth, points, obstacle, bare, poses: set.poses, shapes }, async (pool) => {
    const probed = [...set.frames.slice(1, PROBED), ...set.variants.slice(0, PROBED)]
    const probes = probed.map(
      ({ pose }): Visit => ({ pose, reach: 1, weights: new Float32Array(), hasFloor: false, finds: 'constraints' }),
    )
    const needs = regions.map(() => 0)
    for (const [index, { found }] of (await pool.map([...probes.keys()], probes)).entries()) {
      const bends = regions.map(({ inputs }) =>
        squaredGap(posePoint(inputs, rig, probed[index].world), posePoint(inputs, rig, set.frames[0].world)),
      )
      if (found) addNeeds(found.constraints, masks, bends, needs)
    }
    const swings = mesh.swing !== undefined
    const keyed = [...set.frames.slice(0, KEYED_FRAMES), ...set.variants]
    const driver = designDriver(regions, needs, keyed, rig, MOST_SHAPES - TOUCH_UPS[swings ? 'swinging' : 'skinned'])
    const shapeKeys = driver.groups.flatMap(({ keys }, group) =>
      keys.flatMap(({ target }) => (target ? { name: target, mask: masks[group] } : [])),
    )
    const solver = new ShapeSolver(
      cloth,
      points,
      shapes,
      shapeKeys.map(({ mask }) => mask),
      random,
    )
    const weightsOf = ({ world }: Sample): Float32Array => {
      const driven = driveTargets(driver, rig, world)
      return Float32Array.from(shapeKeys, ({ name }) => driven.get(name) ?? 0)
    }
    await train({ pool, solver, weightsOf, swings, progress: (share) => progress?.(share * TRAINING_SHARE) }, set)
    const later = (share: number): void => progress?.(TRAINING_SHARE + share * (1 - TRAINING_SHARE))
    const studio = { pool, cloth, points, shapes, random, progress: later }
    const groups = await touchUp(studio, regions, set.played, weightsOf)
    const whole = { ...driver, groups: [...driver.groups, ...groups] }
    const names = whole.groups.flatMap(({ keys }) => keys.flatMap(({ target }) => target ?? []))
    const targets = names.map((name, shape) => ({
      name,
      positions: spreadOffsets(points.shares, shapes.subarray(shape * size), new Float32Array(mesh.positions.length)),
    }))
    return { driver: whole, targets }
  })
}

/**
 * Adds a pose's unmet constraints to `needs`. Each is split among the regions that can move its cloth, in proportion to
 * how far each region is bent from rest.
 */
function addNeeds(constraints: PointConstraints, masks: Float32Array[], bends: number[], needs: number[]): void {
  const { starts, points, numbers } = constraints
  for (let index = 0; index * NUMBERS < numbers.length; index++) {
    const need = Math.min(MOST_NEED, numbers[index * NUMBERS + 3]) * numbers[index * NUMBERS + 4] ** 2
    if (need <= 0) continue
    const claims = masks.map((mask, region) => mask[points[starts[index]]] * bends[region])
    const total = claims.reduce((sum, claim) => sum + claim, 1e-9)
    for (const [region, claim] of claims.entries()) needs[region] += (need * claim) / total
  }
}
