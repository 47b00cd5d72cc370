/** Poses and camera framings, in the form that the add-on's `test_bed/stage.gd` takes. */
import type { Pose, Rig } from '../../../shared/model'
import { boundsOf } from '../../core/geometry/mesh'
import { worldMatrices } from '../../core/geometry/rig'

/** Flesh, hair and cloth reach this far beyond the joints, as a share of the skeleton's height. */
const MARGIN = 0.16

/** Ten 32-bit floats for each node of each pose: its position, rotation and scale. */
export function packPoses(poses: Pose[]): Uint8Array {
  const values = poses.flatMap(({ translations, rotations, scales }) =>
    Array.from({ length: rotations.length / 4 }, (_, node) => [
      ...translations.subarray(node * 3, node * 3 + 3),
      ...rotations.subarray(node * 4, node * 4 + 4),
      ...scales.subarray(node * 3, node * 3 + 3),
    ]).flat(),
  )
  return new Uint8Array(Float32Array.from(values).buffer)
}

/**
 * The centre of a view in Godot's space, then the height that it shows in metres.
 * The framing follows the skeleton alone, so a changed garment cannot move the camera.
 */
export function framingOf(rig: Rig, pose: Pose, aspect: number): [number, number, number, number] {
  const rest = jointBounds(rig, rig.rest)
  const margin = MARGIN * (rest.max[2] - rest.min[2])
  const { min, max } = jointBounds(rig, pose)
  const [x, y, z] = min.map((low, axis) => (low + max[axis]) / 2)
  const width = Math.max(max[0] - min[0], max[1] - min[1]) + 2 * margin
  return [x, z + margin / 4, -y, Math.max(max[2] - min[2] + 2 * margin, width / aspect)]
}

function jointBounds(rig: Rig, pose: Pose): ReturnType<typeof boundsOf> {
  const world = worldMatrices(rig, pose)
  return boundsOf(
    Float32Array.from(rig.joints.flatMap((joint) => [...world.subarray(joint * 16 + 12, joint * 16 + 15)])),
  )
}
