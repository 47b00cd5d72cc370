/** The regions of a garment that get shapes of their own, each with the joints whose angles drive them. */
import { mat3, vec3 } from 'gl-matrix'
import type { DriverInput } from '../../../shared/driver'
import { INFLUENCES, type Rig, type Vec3 } from '../../../shared/model'
import { findLimbs, SIDES, type Side, subtreeMask } from '../../core/geometry/limbs'
import { matrixAt, worldMatrices } from '../../core/geometry/rig'
import { smoothStep } from '../../core/geometry/smooth-step'
import { distanceBetween } from '../../core/geometry/topology'
import { jointPosition } from '../../core/geometry/turn-bones'
import type { WornCloth } from '../contact/worn-cloth'

export interface ShapeRegion {
  name: string
  /** Each input's `weight` is its importance among the others. */
  inputs: DriverInput[]
  /** For each vertex, how freely the region's shapes move it, from 0 to 1. */
  mask: Float32Array
  /** The most shapes that the region may have. A hinge, such as a knee, needs only a few. */
  mostShapes: number
  /** The zone whose touch-ups this region's inputs help to drive. */
  zone?: string
}

/** The trunk with the legs, one shoulder or one elbow. */
export interface Zone {
  name: string
  inputs: DriverInput[]
}

/** A vertex belongs to the bones that have this much of its weight, and a region fades out over this many metres. */
const OWNED = 0.1
const FADE = 0.12
const TRUNK = 'trunk'
/** An input with less weight than this in all of its regions is left out of their zone. */
const LEAST_ZONE_WEIGHT = 0.5
const SIDEWAYS: Vec3 = [1, 0, 0]
const FORWARD: Vec3 = [0, -1, 0]
const UP: Vec3 = [0, 0, 1]

/** A rig whose limbs cannot be recognised has none. */
export function findRegions(cloth: WornCloth, rig: Rig): ShapeRegion[] {
  const limbs = findLimbs(rig)
  const { hips } = limbs
  const chest = limbs.spine.at(-1) ?? hips
  const world = worldMatrices(rig)
  const shareOn = (isCounted: (node: number) => unknown): Float32Array => weightShares(cloth, isCounted)
  const below = (node?: number): Float32Array => {
    const isBelow = subtreeMask(rig, [node])
    return shareOn((bone) => isBelow[bone])
  }
  /** Marks the cloth that a bone or one below it moves or can touch. */
  const near = (node?: number): Float32Array => {
    const isBelow = subtreeMask(rig, [node])
    const { starts, segments, skinSegments } = cloth
    return below(node).map(
      (share, vertex) =>
        share + +segments.subarray(starts[vertex], starts[vertex + 1]).some((own) => isBelow[skinSegments[own].bone]),
    )
  }
  const reached = new Set(Array.from(cloth.segments, (segment) => cloth.skinSegments[segment].bone))
  const isReached = (node: number): boolean =>
    subtreeMask(rig, [node]).some((isBelow, bone) => isBelow && reached.has(bone))

  /** `direction` is in engine space at rest. A bone that touches no cloth drives nothing. */
  const input = (
    bone: number | undefined,
    frame: number | undefined,
    direction: Vec3 | undefined,
    weight: number,
  ): DriverInput[] => {
    if (bone === undefined || frame === undefined || bone === frame || !direction || !isReached(bone)) return []
    const toBone = mat3.fromMat4(mat3.create(), matrixAt(world, bone))
    const axis: Vec3 = [0, 0, 0]
    vec3.normalize(axis, vec3.transformMat3(axis, direction, mat3.transpose(toBone, toBone)))
    return [{ bone: rig.names[bone], axis, frame: rig.names[frame], weight }]
  }
  const along = (from?: number, to?: number): Vec3 | undefined =>
    from === undefined || to === undefined
      ? undefined
      : (vec3.subtract([0, 0, 0], jointPosition(world, to), jointPosition(world, from)) as Vec3)
  const thigh = (side: Side, weight: number): DriverInput[] => input(limbs[side].thigh, hips, UP, weight)
  const shin = (side: Side, weight: number): DriverInput[] => input(limbs[side].shin, limbs[side].thigh, UP, weight)
  const upperArm = (side: Side, weight: number): DriverInput[] =>
    input(limbs[side].upperArm, chest, along(limbs[side].upperArm, limbs[side].forearm), weight)
  const gravity = (frame: number | undefined, weight: number): DriverInput[] =>
    frame === undefined ? [] : [{ frame: rig.names[frame], weight }]

  const legs = SIDES.map((side) => below(limbs[side].thigh))
  // Swinging cloth has bones of its own, past the rig's, and goes with the bone that they hang from.
  const { swing } = cloth.mesh
  const pieces = swing?.pieces ?? []
  const anchors = [
    ...pieces.flatMap(({ anchor, joints }) => joints.map(() => rig.names.indexOf(anchor))),
    ...pieces.flatMap(({ hipBones }) => hipBones.map(() => hips)),
  ]
  const isOnHips = (bone: number): boolean => (anchors[swing?.nodes.indexOf(bone) ?? -1] ?? bone) === hips
  const onHips = shareOn(isOnHips)
  const onLimbs = subtreeMask(
    rig,
    SIDES.flatMap((side) => [limbs[side].thigh, limbs[side].upperArm]),
  )
  const neck = rig.joints.find((node) => rig.parents[node] === chest && Math.abs(jointPosition(world, node)[0]) < 0.005)
  const regions: (Omit<ShapeRegion, 'mask' | 'mostShapes'> & { shares: Float32Array; mostShapes?: number })[] = [
    ...SIDES.flatMap((side, index) => {
      const limb = limbs[side]
      const shoulder = limb.upperArm === undefined ? undefined : rig.parents[limb.upperArm]
      return [
        {
          name: `leg_${side}`,
          zone: TRUNK,
          shares: legs[index],
          inputs: [...thigh(side, 1), ...input(limb.thigh, hips, SIDEWAYS, 0.5), ...shin(side, 0.3)],
        },
        {
          name: `knee_${side}`,
          zone: TRUNK,
          shares: near(limb.shin),
          inputs: shin(side, 1),
          mostShapes: 3,
        },
        {
          name: `ankle_${side}`,
          shares: near(limb.foot),
          inputs: input(limb.foot, limb.shin, FORWARD, 1),
          mostShapes: 3,
        },
        {
          name: `arm_${side}`,
          zone: `arm_${side}`,
          shares: below(shoulder === chest ? limb.upperArm : shoulder),
          inputs: [
            ...upperArm(side, 1),
            ...input(limb.upperArm, chest, FORWARD, 0.6),
            ...input(shoulder, chest, SIDEWAYS, 1.5),
          ],
        },
        {
          name: `elbow_${side}`,
          zone: `elbow_${side}`,
          shares: near(limb.forearm),
          inputs: [
            ...input(limb.forearm, limb.upperArm, along(limb.forearm, limb.hand), 1),
            ...input(limb.forearm, limb.upperArm, UP, 0.5),
          ],
          mostShapes: 4,
        },
        {
          name: `wrist_${side}`,
          shares: near(limb.hand),
          inputs: [
            ...input(limb.hand, limb.forearm, UP, 1),
            ...input(limb.hand, limb.forearm, along(limb.forearm, limb.hand), 0.5),
          ],
          mostShapes: 4,
        },
      ]
    }),
    {
      name: 'hips',
      zone: TRUNK,
      shares: onHips.map((share, vertex) => share + 2 * Math.min(legs[0][vertex], legs[1][vertex])),
      inputs: [
        ...SIDES.flatMap((side) => [...thigh(side, 1), ...shin(side, 0.15)]),
        ...input(chest, hips, UP, 0.5),
        ...gravity(hips, 0.2),
      ],
    },
    {
      name: 'spine',
      zone: TRUNK,
      mostShapes: 8,
      shares: shareOn((bone) => !isOnHips(bone) && !onLimbs[bone]),
      inputs: [
        ...input(chest, hips, UP, 1),
        ...input(chest, hips, SIDEWAYS, 0.7),
        ...input(neck, chest, FORWARD, 0.4),
        ...SIDES.flatMap((side) => upperArm(side, 0.08)),
        ...gravity(chest, 0.05),
      ],
    },
  ]
  return regions
    .filter(({ shares, inputs }) => inputs.some(({ bone }) => bone) && shares.some((share) => share >= OWNED))
    .map(({ shares, mostShapes = Infinity, ...region }) => ({
      ...region,
      mostShapes,
      mask: fadeOut(cloth, shares),
    }))
}

/** Gives a vertex's zone: its elbow's or shoulder's if it is on an arm, and otherwise the trunk's. */
export function zoneFinder(regions: ShapeRegion[]): (vertex: number) => Zone | undefined {
  const zones = new Map<string, Zone>()
  for (const { zone: name, inputs } of regions) {
    if (!name) continue
    const zone = zones.get(name) ?? { name, inputs: [] }
    const isNew = ({ bone, frame, axis }: DriverInput): boolean =>
      !zone.inputs.some((other) => other.bone === bone && other.frame === frame && `${other.axis}` === `${axis}`)
    zone.inputs.push(...inputs.filter((input) => input.weight >= LEAST_ZONE_WEIGHT && isNew(input)))
    if (zone.inputs.length > 0) zones.set(name, zone)
  }
  return (vertex) =>
    zones.get(regions.findLast(({ zone, mask }) => zone && zone !== TRUNK && mask[vertex] === 1)?.zone ?? TRUNK)
}

function weightShares({ mesh: { skin } }: WornCloth, isCounted: (node: number) => unknown): Float32Array {
  const shares = new Float32Array(skin.joints.length / INFLUENCES)
  for (let slot = 0; slot < skin.joints.length; slot++)
    if (isCounted(skin.joints[slot])) shares[(slot / INFLUENCES) | 0] += skin.weights[slot]
  return shares
}

/** 1 on the vertices that are owned, falling to 0 with the distance from them along the cloth. */
function fadeOut({ mesh, graph }: WornCloth, shares: Float32Array): Float32Array {
  const distances = new Float64Array(shares.length).map((_, vertex) => (shares[vertex] >= OWNED ? 0 : FADE))
  const queue = [...distances.keys()].filter((vertex) => distances[vertex] === 0)
  for (const vertex of queue) {
    for (let link = graph.starts[vertex]; link < graph.starts[vertex + 1]; link++) {
      const other = graph.neighbours[link]
      const distance = distances[vertex] + distanceBetween(mesh.positions, vertex, other)
      if (distance >= distances[other]) continue
      distances[other] = distance
      queue.push(other)
    }
  }
  return Float32Array.from(distances, (distance) => smoothStep(1 - distance / FADE))
}
