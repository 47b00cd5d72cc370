/**
 * Touch-ups: shapes for the few poses that the fitted shapes still fail in, as an artist would add them. Each is on only
 * near its pose, so it cannot spoil the other clips.
 */
import { DRIVER_VERSION, type DriverGroup } from '../../../shared/driver'
import type { Rig } from '../../../shared/model'
import { driveTargets } from '../../core/geometry/drive'
import { CUTOFF, MOST_SHAPES, TOUCH_UP_REACH, touchUpGroup } from './design-driver'
import { posePoint, squaredGap } from './pose-space'
import { type ShapeRegion, type Zone, zoneFinder } from './regions'
import { costOf, type Frame, fails, Sculptor, type Studio } from './sculptor'
import { TRIALS } from './strokes'
import type { Sample } from './training-set'

/** A frame is not measured if it is within this many radians of the last one that was, over the regions' inputs. */
const SAME_POSE = 0.08
/** A touch-up serves the frames within this share of its reach. */
const SERVED = 0.75
/** When a pose is chosen, the poke in the frames near it counts for this much of its own. */
const NEIGHBOUR_WORTH = 0.1

/** Gives the driver's groups for the touch-ups, whose shapes follow the fitted ones in the order of their keys. */
export async function touchUp(
  studio: Studio,
  regions: ShapeRegion[],
  played: Sample[],
  weightsOf: (sample: Sample) => Float32Array,
): Promise<DriverGroup[]> {
  const { mesh, skin } = studio.cloth
  const first = weightsOf(played[0]).length
  // Swinging cloth lies differently in frames whose poses are alike.
  const frames = (mesh.swing ? played : thinned(played, regions, skin.rig)).map((sample): Frame => {
    const weights = new Float32Array(MOST_SHAPES + TRIALS)
    weights.set(weightsOf(sample))
    return { sample, weights, spots: [], hope: 1 }
  })
  const zoneAt = zoneFinder(regions)
  const sculptor = new Sculptor(studio, frames)
  await sculptor.measureAgain(frames)
  const chosen = [...choosePoses(frames.filter(fails), zoneAt, skin.rig, MOST_SHAPES - first)]
  const groups = chosen.map(([zone, samples]) => touchUpGroup(zone, samples, skin.rig))
  const names = groups.flatMap(({ keys }) => keys.flatMap(({ target }) => target ?? []))
  const driver = { version: DRIVER_VERSION, cutoff: CUTOFF, groups } as const
  for (const { sample, weights } of frames)
    for (const [name, weight] of driveTargets(driver, skin.rig, sample.world))
      weights[first + names.indexOf(name)] = weight
  const zones = chosen.flatMap(([zone, samples]) => samples.map(() => zone))
  await sculptor.sculpt((vertex) => {
    const own = zoneAt(vertex)
    return zones.flatMap((zone, index) => (zone === own ? first + index : []))
  })
  return groups
}

function thinned(played: Sample[], regions: ShapeRegion[], rig: Rig): Sample[] {
  const inputs = regions.flatMap((region) => region.inputs)
  let last: Float32Array | undefined
  return played.filter(({ world }) => {
    const point = posePoint(inputs, rig, world)
    if (last && squaredGap(point, last) < SAME_POSE ** 2) return false
    last = point
    return true
  })
}

/** Each touch-up goes to the worst poke that no earlier one serves. */
function choosePoses(
  failing: Frame[],
  zoneAt: (vertex: number) => Zone | undefined,
  rig: Rig,
  most: number,
): Map<Zone, Sample[]> {
  let faults = failing
    .flatMap(({ sample, spots }) =>
      [...new Set(spots.flatMap(({ vertex }) => zoneAt(vertex) ?? []))].map((zone) => ({
        sample,
        zone,
        point: posePoint(zone.inputs, rig, sample.world),
        cost: costOf(spots.filter(({ vertex }) => zoneAt(vertex) === zone)),
      })),
    )
    .filter(({ cost }) => cost > 0)
  const chosen = new Map<Zone, Sample[]>()
  for (let count = 0; count < most && faults.length > 0; count++) {
    const offers = faults.map((centre) => {
      const gaps = faults.map(({ zone, point }) =>
        zone === centre.zone ? squaredGap(point, centre.point) / TOUCH_UP_REACH ** 2 : Infinity,
      )
      const near = faults.reduce((sum, { cost }, index) => sum + cost * Math.max(0, 1 - gaps[index]), 0)
      return { centre, gaps, worth: centre.cost + NEIGHBOUR_WORTH * near }
    })
    const { centre, gaps } = offers.reduce((a, b) => (b.worth > a.worth ? b : a))
    chosen.set(centre.zone, [...(chosen.get(centre.zone) ?? []), centre.sample])
    faults = faults.filter((_, index) => gaps[index] > SERVED ** 2)
  }
  return chosen
}
