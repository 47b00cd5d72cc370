/** Carries a clip to another humanoid skeleton: each paired bone turns in the world as its partner does. */
import { mat4, quat, vec3 } from 'gl-matrix'
import type { Clip, Rig, Track } from '../../../shared/model'
import { isBelow } from './ancestry'
import { keyTimes, samplePose } from './clip'
import { type BonePair, inverse, pairBones, product, RestingRig, rotationOf } from './humanoid-pairs'
import { findLimbs } from './limbs'
import { clonePose, fileToEngine, matrixAt, worldMatrices } from './rig'
import { jointPosition } from './turn-bones'

/** On one skeleton the hips travel as the clip has them, unless the legs differ in length by more than this share. */
const SAME_LEGS = 0.15
/** A bone is at rest while its rotation is within about 0.2° of that: this is the cosine of half the angle. */
const AT_REST = 1 - 2e-6

export class Retargeter {
  readonly pairs: BonePair[]
  readonly isOneSkeleton: boolean
  readonly body: RestingRig
  readonly pack: RestingRig
  /** How far the body's hips move for each metre of the pack's. */
  private readonly stride: number

  /** Both rigs must be humanoids. */
  constructor(bodyRig: Rig, packRig: Rig) {
    this.body = new RestingRig(bodyRig)
    this.pack = new RestingRig(packRig)
    const { pairs, isOneSkeleton } = pairBones(this.body, this.pack)
    const ratio = legLength(this.body) / legLength(this.pack)
    this.pairs = pairs
    this.isOneSkeleton = isOneSkeleton
    this.stride = isOneSkeleton && Math.abs(ratio - 1) < SAME_LEGS ? 1 : ratio
  }

  /** `clip` is bound to the pack's rig. The result has a key for every frame that the game shows. */
  retarget(clip: Clip): Clip {
    const { rig } = this.body
    const times = keyTimes(clip)
    const tracks: Track[] = []
    const addTrack = (node: number, path: Track['path'], size: number): Track => {
      tracks.push({ node, path, interpolation: 'LINEAR', times, values: new Float32Array(times.length * size) })
      return tracks[tracks.length - 1]
    }
    // A foot that hangs from the root, as an IK target does, has to be carried along by its shin.
    const isLoose = ({ node, above }: BonePair): boolean => !above || !isBelow(rig, node, above.node)
    const written = this.pairs.map((pair) => ({
      pair,
      turns: addTrack(pair.node, 'rotation', 4),
      moves: isLoose(pair) ? addTrack(pair.node, 'translation', 3) : undefined,
    }))
    const hasMoved = new Uint8Array(this.pack.rig.names.length)
    for (const [key, seconds] of times.entries()) {
      const source = samplePose(this.pack.rig, clip, seconds)
      const world = worldMatrices(this.pack.rig, source)
      const pose = clonePose(rig.rest)
      const turned = new Map<number, quat>()
      const turnOf = (node: number): quat => {
        if (node < 0) return rotationOf(fileToEngine(rig))
        return turned.get(node) ?? product(turnOf(rig.parents[node]), rotationAt(pose.rotations, node))
      }
      for (const { pair, turns } of written) {
        const { node, packNode, offset } = pair
        const turn = product(rotationOf(matrixAt(world, packNode)), offset)
        pose.rotations.set(product(inverse(turnOf(rig.parents[node])), turn), node * 4)
        turned.set(node, turn)
        turns.values.set(rotationAt(pose.rotations, node), key * 4)
        const cosine = quat.dot(
          rotationAt(source.rotations, packNode),
          rotationAt(this.pack.rig.rest.rotations, packNode),
        )
        if (Math.abs(cosine) < AT_REST) hasMoved[packNode] = 1
      }
      for (const { pair, moves } of written) {
        if (!moves) continue
        const posed = worldMatrices(rig, pose)
        const parent = rig.parents[pair.node]
        const toParent = mat4.invert([], parent < 0 ? fileToEngine(rig) : matrixAt(posed, parent)) ?? mat4.create()
        const local = vec3.transformMat4([], this.placeOf(pair, world, posed), toParent)
        pose.translations.set(local, pair.node * 3)
        moves.values.set(local, key * 3)
      }
    }
    for (const { pair, turns } of written) if (!hasMoved[pair.packNode]) turns.isStill = true
    return { name: clip.name, seconds: clip.seconds, tracks }
  }

  /** Where a bone belongs, given the pack's world matrices in a frame and the body's so far. */
  private placeOf({ node, packNode, above }: BonePair, packWorld: Float64Array, world: Float64Array): vec3 {
    const place = this.body.at(node)
    if (!above) {
      const travel = vec3.subtract([], jointPosition(packWorld, packNode), this.pack.at(packNode))
      return vec3.scaleAndAdd(place, place, travel, this.stride)
    }
    vec3.transformMat4(place, place, mat4.invert([], matrixAt(this.body.world, above.node)) ?? mat4.create())
    return vec3.transformMat4(place, place, matrixAt(world, above.node))
  }
}

const rotationAt = (rotations: Float32Array, node: number): quat => rotations.subarray(node * 4, node * 4 + 4)

function legLength(resting: RestingRig): number {
  const { thigh = 0, shin = 0, foot } = findLimbs(resting.rig).l
  const upper = vec3.distance(resting.at(thigh), resting.at(shin))
  return upper + (foot === undefined ? upper : vec3.distance(resting.at(shin), resting.at(foot)))
}
