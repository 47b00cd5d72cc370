/**
 * Shifts weight between the bones of strands or a cape until no frame stretches an edge much. An edge's length is convex
 * in the weights of its ends, so each stretched edge in turn takes the least change that would mend it.
 */
import { type Clip, INFLUENCES, type Pose, type Rig, type Skin, type SkinnedMesh } from '../../../shared/model'
import { frameTimes, samplePose } from '../../core/geometry/clip'
import { poseMesh } from '../../core/geometry/rig'
import { adjacencyOf, edgeLength, edgesOf } from '../../core/geometry/topology'
import { WeightField } from '../skin/weight-field'

/** A round adds each edge's worst frame to those that its passes mend. */
const ROUNDS = 3
const PASSES = 50
/** One correction of an edge changes no weight by more than this. */
const MOST_CHANGE = 0.03
/** An edge past this share of its limit is watched too, since mending its neighbours will stretch it. */
const NEARLY = 0.9
const FRAME_RATE = 15
/** The most frames that are taken from one clip. */
const MOST_FRAMES = 16
/** Skinning stops at a vertex's first slot with no weight, so an empty slot holds this much. */
const LEAST_WEIGHT = 1e-7

/** The rest pose, and frames from all through the clips. */
export function easingPoses(rig: Rig, clips: Clip[]): Pose[] {
  const timesOf = (clip: Clip): number[] =>
    frameTimes(clip, Math.min(MOST_FRAMES, Math.ceil(clip.seconds * FRAME_RATE)))
  return [rig.rest, ...clips.flatMap((clip) => timesOf(clip).map((time) => samplePose(rig, clip, time)))]
}

/** `frames` are the matrices that skin the cloth. Only the vertices that `isEased` marks change. */
export function easeWeights(
  cloth: SkinnedMesh,
  isEased: Uint8Array,
  frames: Float64Array[],
  mostStretch: number,
): Skin {
  const { positions } = cloth
  const edges = edgesOf(adjacencyOf(cloth))
  const skin = withNeighboursBones(cloth.skin, edges)
  const { joints, weights } = skin
  const limits = Float64Array.from({ length: edges.length / 2 }, (_, edge) =>
    isEased[edges[edge * 2]] || isEased[edges[edge * 2 + 1]] ? mostStretch * edgeLength(positions, edges, edge) : 0,
  )
  /** For each slot of an edge's two ends: where its bone alone takes the end, and how its weight changes the length. */
  const places = new Float64Array(2 * INFLUENCES * 3)
  const slopes = new Float64Array(2 * INFLUENCES)
  const span = new Float64Array(3)
  const slotOf = (edge: number, own: number): number =>
    edges[edge * 2 + (own < INFLUENCES ? 0 : 1)] * INFLUENCES + (own % INFLUENCES)
  const mend = (edge: number, matrices: Float64Array): void => {
    span.fill(0)
    for (let own = 0; own < slopes.length; own++) {
      const slot = slotOf(edge, own)
      const at = Math.floor(slot / INFLUENCES) * 3
      for (let axis = 0, m = joints[slot] * 16; axis < 3; axis++, m++) {
        const turned = matrices[m] * positions[at] + matrices[m + 4] * positions[at + 1]
        const place = turned + matrices[m + 8] * positions[at + 2] + matrices[m + 12]
        places[own * 3 + axis] = own < INFLUENCES ? -place : place
        span[axis] += weights[slot] * places[own * 3 + axis]
      }
    }
    const length = Math.hypot(span[0], span[1], span[2])
    if (length <= limits[edge]) return
    for (let own = 0; own < slopes.length; own++)
      slopes[own] = (places[own * 3] * span[0] + places[own * 3 + 1] * span[1] + places[own * 3 + 2] * span[2]) / length
    // At each end, weight passes from the bone that lengthens the edge most to the one that shortens it most.
    const moves = [0, INFLUENCES].map((first) => {
      let [from, to] = [-1, first]
      for (let own = first; own < first + INFLUENCES; own++) {
        if (slopes[own] < slopes[to]) to = own
        if (weights[slotOf(edge, own)] > 2 * LEAST_WEIGHT && (from < 0 || slopes[own] > slopes[from])) from = own
      }
      return {
        from: slotOf(edge, from),
        to: slotOf(edge, to),
        gain: isEased[edges[edge * 2 + first / INFLUENCES]] * (slopes[from] - slopes[to]),
      }
    })
    const scale = (length - limits[edge]) / (moves[0].gain ** 2 + moves[1].gain ** 2 + 1e-5)
    for (const { from, to, gain } of moves) {
      const change = Math.min(weights[from] - LEAST_WEIGHT, MOST_CHANGE, scale * gain)
      weights[from] -= change
      weights[to] += change
    }
  }
  const posed = new Float32Array(positions.length)
  const stretched = new Set<number>()
  for (let round = 0; round < ROUNDS; round++) {
    const longest = limits.map((limit) => NEARLY * limit || Infinity)
    const worstFrames = new Int32Array(limits.length).fill(-1)
    for (const [frame, matrices] of frames.entries()) {
      poseMesh({ positions, skin }, matrices, posed)
      for (let edge = 0; edge < limits.length; edge++) {
        const length = edgeLength(posed, edges, edge)
        if (length <= longest[edge]) continue
        longest[edge] = length
        worstFrames[edge] = frame
      }
    }
    for (const [edge, frame] of worstFrames.entries()) if (frame >= 0) stretched.add(edge * frames.length + frame)
    for (let pass = 0; pass < PASSES; pass++)
      for (const pair of stretched) mend(Math.floor(pair / frames.length), frames[pair % frames.length])
  }
  return heaviestFirst(skin)
}

/** A copy whose empty slots name the bones of the vertices next to them, or else repeat the first, with no weight. */
function withNeighboursBones(skin: Skin, edges: Uint32Array): Skin {
  const { weights } = skin
  const joints = skin.joints.map((node, slot) => (weights[slot] > 0 ? node : skin.joints[slot - (slot % INFLUENCES)]))
  for (let rank = 0; rank < INFLUENCES; rank++) {
    for (let end = 0; end < edges.length; end++) {
      const own = joints.subarray(edges[end] * INFLUENCES, (edges[end] + 1) * INFLUENCES)
      const [other, empty] = [edges[end ^ 1] * INFLUENCES + rank, own.lastIndexOf(own[0])]
      if (empty > 0 && weights[other] > 0 && !own.includes(joints[other])) own[empty] = joints[other]
    }
  }
  return { joints, weights: weights.map((weight) => Math.max(weight, LEAST_WEIGHT)) }
}

function heaviestFirst({ joints, weights }: Skin): Skin {
  const field = WeightField.overRig(joints.reduce((most, node) => Math.max(most, node)) + 1, joints.length / INFLUENCES)
  for (const [slot, node] of joints.entries()) field.row(Math.floor(slot / INFLUENCES))[node] += weights[slot]
  return field.limit()
}
