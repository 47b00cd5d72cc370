/** Passes the thighs' weights on strands to the helper bones of `core/geometry/hip-bone.ts`. */
import { vec3 } from 'gl-matrix'
import { INFLUENCES, type Rig, type SkinnedMesh } from '../../../shared/model'
import type { SwingHipBone } from '../../../shared/swing'
import { subtreeMask } from '../../core/geometry/limbs'
import { pointAt } from '../../core/geometry/mesh'
import { smoothStep } from '../../core/geometry/smooth-step'
import { WeightField } from '../skin/weight-field'
import { withBone } from './chain-bones'
import type { FreeCloth } from './free-cloth'

/**
 * Cloth passes from the front hip bone to the back one `SIDE` behind the hip joint, over a width of `SIDE_BLEND`.
 * Lengths are metres on an adult.
 */
const SIDE = 0.02
const SIDE_BLEND = 0.12
/** In front, cloth passes from the thigh to the front hip bone over this height. */
const FRONT_BLEND = 0.1

/** The rig with a bone for the front and for the back of each hip, and the cloth's weights on it. */
export function addHipBones(
  cloth: SkinnedMesh,
  { legs, isLoose, size }: FreeCloth,
  plainRig: Rig,
  prefix: string,
): { cloth: SkinnedMesh; rig: Rig; hipBones: SwingHipBone[] } {
  const { positions, skin } = cloth
  const hipBones = legs.legs.flatMap(({ thigh, joints }, leg) =>
    ([-1, 1] as const).map((side) => ({
      bone: `${prefix}_hip_${leg}_${side < 0 ? 'front' : 'back'}`,
      thigh: plainRig.names[thigh],
      at: joints[0],
      side,
    })),
  )
  const rig = hipBones.reduce((extended, { bone, at }) => withBone(extended, bone, legs.hips, at), plainRig)
  const isOnLeg = legs.legs.map(({ thigh }) => subtreeMask(plainRig, [thigh]))
  const field = WeightField.overRig(rig.names.length, isLoose.length)
  for (const [slot, node] of skin.joints.entries()) {
    const vertex = Math.floor(slot / INFLUENCES)
    const row = field.row(vertex)
    const leg = isLoose[vertex] ? isOnLeg.findIndex((mask) => mask[node]) : -1
    if (leg < 0) {
      row[node] += skin.weights[slot]
      continue
    }
    const [, y, z] = vec3.subtract([0, 0, 0], pointAt(positions, vertex), hipBones[2 * leg].at)
    const behind = smoothStep((y / size - SIDE) / SIDE_BLEND + 0.5)
    // Above the joint, a thigh that swings back pushes the front of the hip forward, so cloth there goes with it.
    const below = smoothStep(0.5 - z / (FRONT_BLEND * size))
    row[node] += skin.weights[slot] * (1 - behind) * (1 - below)
    row[plainRig.names.length + 2 * leg] += skin.weights[slot] * (1 - behind) * below
    row[plainRig.names.length + 2 * leg + 1] += skin.weights[slot] * behind
  }
  return { cloth: { ...cloth, skin: field.limit() }, rig, hipBones }
}
