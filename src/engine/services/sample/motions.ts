/** The sample's looping clips. Limbs are described for the left side, and mirrored for the right. */
import { vec3 } from 'gl-matrix'
import type { Clip, Pose, Rig, Vec3 } from '../../../shared/model'
import { FRAMES_PER_SECOND } from '../../core/geometry/clip'
import { matrixAt, skinMatrices } from '../../core/geometry/rig'
import { curveThrough } from '../../core/mannequin/curves'
import { type BoneAngles, buildClip, buildPose } from '../../core/mannequin/rigging'
import { ANKLE, BALL, onRight } from '../../core/mannequin/skeleton'

/** A moment of a motion; `sway` moves the pelvis to the left, in metres. */
interface Stance {
  trunk: BoneAngles
  left: BoneAngles
  right: BoneAngles
  sway: number
}

/** `phase` runs from 0 to 1 over the loop. */
type Motion = (phase: number) => Stance

const wave = (phase: number): number => Math.sin(2 * Math.PI * phase)

/** A repeating curve through `[phase, degrees]` keys. */
function cycle(keys: number[][]): (phase: number) => number {
  const curve = curveThrough([-1, 0, 1].flatMap((lap) => keys.map(([phase, degrees]) => [phase + lap, degrees])))
  return (phase) => curve(phase % 1)
}

function arm(lowered: number, forward: number, elbow: number, curl = 14): BoneAngles {
  const angles: BoneAngles = {
    clavicle_l: [0, lowered * 0.12, 0],
    upperarm_l: [-forward, lowered * 0.88, 0],
    lowerarm_l: [0, 0, -elbow],
    hand_l: [0, 6, 0],
    thumb_01_l: [0, 12, 20],
  }
  for (const [order, finger] of ['index', 'middle', 'ring', 'pinky'].entries()) {
    for (const joint of [1, 2, 3])
      angles[`${finger}_0${joint}_l`] = [0, curl + order * 3, joint === 1 ? 10 - order * 8 : 0]
  }
  return angles
}

/** `heel` is the sole's angle to the floor, positive with the heel raised. */
function leg(forward: number, knee: number, heel: number, inward: number): BoneAngles {
  return {
    thigh_l: [-forward, inward, 4],
    calf_l: [knee, 0, 0],
    foot_l: [heel + forward - knee, 0, 0],
    ball_l: [-Math.min(25, Math.max(0, heel) * 0.7), 0, 0],
  }
}

const idle: Motion = (phase) => {
  const [shift, breath] = [wave(phase), wave(2 * phase)]
  const side = (lean: number): BoneAngles => ({
    ...arm(75 + breath * 0.6, -2 + lean, 15 + 2 * wave(phase + 0.2)),
    ...leg(3 - lean, 6 - 2.5 * lean, 0, 1 + 2.4 * lean),
  })
  return {
    trunk: {
      pelvis: [0, -1.4 * shift, 0],
      spine_01: [0, 1.2 * shift, 0],
      spine_03: [-0.8 * breath, 0.8 * shift, 0],
      Head: [2, 0, 5 * wave(phase + 0.15)],
    },
    left: side(shift),
    right: side(-shift),
    sway: 0.015 * shift,
  }
}

// A stride starts as the left heel lands.
// biome-ignore format: keys read best in a row
const STRIDE = {
  hip: cycle([[0, 22], [0.12, 19], [0.3, 3], [0.52, -15], [0.64, -4], [0.78, 18], [0.9, 24]]),
  knee: cycle([[0, 4], [0.14, 16], [0.38, 5], [0.52, 14], [0.62, 40], [0.73, 58], [0.86, 28]]),
  heel: cycle([[0, -16], [0.12, -1], [0.32, 1], [0.5, 18], [0.64, 52], [0.78, 26], [0.9, -4]]),
}

const walk: Motion = (phase) => {
  const [swing, weight] = [wave(phase + 0.25), wave(phase)]
  const side = (at: number): BoneAngles => ({
    ...arm(75, -2 - 17 * wave(at + 0.23), 20 - 10 * wave(at + 0.18)),
    ...leg(STRIDE.hip(at), STRIDE.knee(at), STRIDE.heel(at), 1.2 + 3 * wave(at)),
  })
  return {
    trunk: {
      pelvis: [0, -2.5 * weight, -4 * swing],
      spine_01: [1.5, 2 * weight, 3 * swing],
      spine_03: [0, weight, 5 * swing],
      Head: [1, 0, -4 * swing],
    },
    left: side(phase),
    right: side(phase + 0.5),
    sway: 0.012 * weight,
  }
}

const dance: Motion = (phase) => {
  const [lean, follow, bounce] = [wave(phase), wave(phase - 0.08), wave(2 * phase + 0.25)]
  const side = (at: number): BoneAngles => {
    const [loaded, lift] = [wave(at), wave(at + 0.45)]
    const bend = 13 + 5 * bounce - 7 * loaded
    return {
      ...arm(54 - 14 * lift, 24 + 30 * lift, 84 + 16 * wave(at + 0.35), 10),
      ...leg(bend, 1.9 * bend, 7 - 7 * loaded, -2.5 + 9 * loaded),
    }
  }
  return {
    trunk: {
      pelvis: [0, -6 * lean, 8 * follow],
      spine_01: [2, 5 * lean, -4 * follow],
      spine_02: [1 + bounce, 4 * follow, -5 * follow],
      spine_03: [-2, 2 * follow, -5 * follow],
      Head: [2 * bounce, -7 * wave(phase - 0.12), -4 * follow],
    },
    left: side(phase),
    right: side(phase + 0.5),
    sway: 0.045 * lean,
  }
}

/** The height of whichever heel or ball is lowest. */
function soleHeight(rig: Rig, pose: Pose): number {
  const matrices = skinMatrices(rig, pose)
  const heights = ['foot_l', 'foot_r'].flatMap((bone, side) =>
    [ANKLE, BALL].map(([x, y]) => {
      const sole: Vec3 = [side ? -x : x, y, 0]
      return vec3.transformMat4(sole, sole, matrixAt(matrices, rig.names.indexOf(bone)))[2]
    }),
  )
  return Math.min(...heights)
}

function standOnFloor(rig: Rig, { trunk, left, right, sway }: Stance): Pose {
  const angles = { ...trunk, ...left }
  for (const [bone, [x, y, z]] of Object.entries(right)) angles[onRight(bone)] = [x, -y, -z]
  return buildPose(rig, angles, { pelvis: [sway, 0, -soleHeight(rig, buildPose(rig, angles))] })
}

export function buildMotions(rig: Rig): Clip[] {
  const clip = (name: string, frames: number, motion: Motion): Clip => {
    const poses = Array.from({ length: frames }, (_, frame) => standOnFloor(rig, motion(frame / frames)))
    return buildClip(rig, name, frames / FRAMES_PER_SECOND, [...poses, poses[0]])
  }
  return [clip('Idle_Loop', 90, idle), clip('Walk_Loop', 34, walk), clip('Dance_Loop', 40, dance)]
}
