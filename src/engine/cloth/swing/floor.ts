/** Keeps a hem off the floor. The solver holds up only the chains, and the cloth between and beside them hangs lower. */
import { type Clip, INFLUENCES, type Pose, type Rig, type SkinnedMesh } from '../../../shared/model'
import type { SwingPiece } from '../../../shared/swing'
import { frameTimes, samplePose } from '../../core/geometry/clip'
import { poseMesh } from '../../core/geometry/rig'

/** Metres that cloth should keep above the floor, and the most that is added to a bone's clearance for it. */
const GAP = 0.012
const MOST_LIFT = 0.05
/** The floor starts to give way once the pelvis leans past this cosine, so those poses say nothing. */
const UPRIGHT = 0.45
/** A bone is lifted for the cloth that it has this share of the weight of. */
const HELD = 0.2

/** The first and the middle pose of each clip, with the cloth hanging still. */
export function settledPoses(rig: Rig, clips: Clip[]): Pose[] {
  return clips.flatMap((clip) =>
    frameTimes(clip, 2).map((time) => ({ ...samplePose(rig, clip, time), moment: undefined })),
  )
}

/**
 * Raises each bone's clearance by as much as its cloth sinks. `nodes` has each joint's rig node, `hips` is the pelvis's,
 * and `frames` are the matrices that skin the cloth.
 */
export function liftOffFloor(
  piece: SwingPiece,
  cloth: SkinnedMesh,
  { nodes, hips }: { nodes: number[]; hips: number },
  frames: Float64Array[],
): SwingPiece {
  const { joints, weights } = cloth.skin
  const lifts = new Map<number, number>()
  const posed = new Float32Array(cloth.positions.length)
  for (const matrices of frames.filter((own) => own[hips * 16 + 10] > UPRIGHT)) {
    poseMesh(cloth, matrices, posed)
    for (let vertex = 0; vertex * 3 < posed.length; vertex++) {
      const depth = Math.min(piece.floor + GAP, cloth.positions[vertex * 3 + 2]) - posed[vertex * 3 + 2]
      // Deeper cloth belongs to a body that is itself under the floor, as in water.
      if (depth <= 0 || depth > MOST_LIFT) continue
      for (let slot = vertex * INFLUENCES; slot < (vertex + 1) * INFLUENCES; slot++)
        if (weights[slot] > HELD) lifts.set(joints[slot], Math.max(depth, lifts.get(joints[slot]) ?? 0))
    }
  }
  return {
    ...piece,
    joints: piece.joints.map((joint, index) => ({
      ...joint,
      // A hem that is drawn on the floor stays there.
      clearance: Math.min(joint.clearance + (lifts.get(nodes[index]) ?? 0), Math.max(0, joint.tail[2] - piece.floor)),
    })),
  }
}
