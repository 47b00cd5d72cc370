/** Shares the shapes among a garment's regions, and places each region's keys among the poses that it will meet. */
import { vec3 } from 'gl-matrix'
import { DRIVER_VERSION, type Driver, type DriverGroup, type DriverInput, SHAPE_PREFIX } from '../../../shared/driver'
import type { Rig, Vec3 } from '../../../shared/model'
import { inputDirections } from '../../core/geometry/drive'
import { pointAt } from '../../core/geometry/mesh'
import { clusterCentres, posePoint, squaredGap } from './pose-space'
import type { ShapeRegion, Zone } from './regions'
import type { Sample } from './training-set'

export const MOST_SHAPES = 48
/** This many of the shapes are kept for touch-ups. A pose says less of where swinging cloth is, so that needs more. */
export const TOUCH_UPS = { skinned: 12, swinging: 22 }
/** A touch-up has half its weight this many radians from its pose, over its zone's inputs. */
export const TOUCH_UP_REACH = 0.5
/** A key's Gaussian falls to e to the minus this at its nearest neighbour, on average. */
const SHARPNESS = 2
export const CUTOFF = 0.03
/** A region's share of the shapes grows as this power of its need. */
const NEED_POWER = 0.5
/** A pose that no clip has counts for this much of one that a clip has. */
const VARIANT_WEIGHT = 0.4

/** `needs` has a figure for each region, in any unit. The driver has a group for each region. The first sample is the rest pose. */
export function designDriver(
  regions: ShapeRegion[],
  needs: number[],
  samples: Sample[],
  rig: Rig,
  shapes: number,
): Driver {
  const counts = regions.map(() => 0)
  for (let shape = 0; shape < shapes; shape++) {
    const claims = needs.map((need, region) =>
      counts[region] < regions[region].mostShapes ? (need + 1e-9) ** NEED_POWER / (counts[region] + 0.5) : 0,
    )
    if (Math.max(...claims) === 0) break
    counts[claims.indexOf(Math.max(...claims))]++
  }
  return {
    version: DRIVER_VERSION,
    cutoff: CUTOFF,
    groups: regions.map((region, index) => groupOf(region, counts[index], samples, rig)),
  }
}

function groupOf({ name, inputs }: ShapeRegion, shapes: number, samples: Sample[], rig: Rig): DriverGroup {
  const points = samples.map(({ world }) => posePoint(inputs, rig, world))
  // Skinning goes wrong as a joint bends, so the keys crowd among the poses that are far from rest.
  const weights = samples.map(
    ({ isFrame }, index) => (isFrame ? 1 : VARIANT_WEIGHT) * squaredGap(points[index], points[0]),
  )
  const centres = clusterCentres(points, weights, shapes + 1)
  const gaps = centres.map((centre) =>
    Math.min(4, ...centres.filter((other) => other !== centre).map((other) => squaredGap(centre, other))),
  )
  const scale = (SHARPNESS * gaps.length) / gaps.reduce((sum, gap) => sum + gap)
  return {
    inputs: scaled(inputs, scale),
    keys: centres.map((centre, key) => ({
      ...(key > 0 && { target: `${SHAPE_PREFIX}${name}_${key}` }),
      directions: inputs.map((_, input) => rounded(vec3.normalize([0, 0, 0], pointAt(centre, input)) as Vec3)),
    })),
  }
}

/**
 * A group whose shapes are each on near one pose, and all off elsewhere. Its first key has no target and zero
 * directions, so it is equally far from every pose. The others' directions are lengthened until it wins past the reach.
 */
export function touchUpGroup({ name, inputs }: Zone, samples: Pick<Sample, 'world'>[], rig: Rig): DriverGroup {
  const length = 2 - TOUCH_UP_REACH ** 2 / inputs.reduce((sum, { weight }) => sum + weight, 0)
  const keys = samples.map(({ world }, key) => ({
    target: `${SHAPE_PREFIX}${name}_pose_${key + 1}`,
    directions: (inputDirections(inputs, rig, world) ?? []).map((way) => rounded(vec3.scale(way, way, length) as Vec3)),
  }))
  return {
    inputs: scaled(inputs, -Math.log(CUTOFF) / (length * TOUCH_UP_REACH ** 2)),
    keys: [{ directions: inputs.map(() => [0, 0, 0]) }, ...keys],
  }
}

const scaled = (inputs: DriverInput[], scale: number): DriverInput[] =>
  inputs.map((input) => ({
    ...input,
    ...(input.axis && { axis: rounded(input.axis) }),
    weight: short(input.weight * scale),
  }))
const short = (value: number): number => Number(value.toFixed(4)) + 0
const rounded = ([x, y, z]: Vec3): Vec3 => [short(x), short(y), short(z)]
