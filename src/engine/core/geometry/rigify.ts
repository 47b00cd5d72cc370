/**
 * Rigify moves its deform bones by constraints, so an export has the thighs, the arms and the spine side by side, or
 * under control bones. The engine hangs them from each other as a body's are. No bone moves in the world.
 */
import { mat4, quat, vec3 } from 'gl-matrix'
import type { Clip, Pose, Rig, Track } from '../../../shared/model'
import { isBelow } from './ancestry'
import { keyTimes, samplePose } from './clip'
import { gather } from './cloth'
import { clonePose, fileToEngine, matrixAt, worldMatrices } from './rig'
import { jointPosition } from './turn-bones'

const SIZES = { translation: 3, rotation: 4, scale: 3 }
const LIMB_ABOVE = new Map([
  ['upper_arm', 'shoulder'],
  ['forearm', 'upper_arm'],
  ['hand', 'forearm'],
  ['shin', 'thigh'],
  ['foot', 'shin'],
  ['toe', 'foot'],
])
const CARRIERS = /^ORG-(spine|upper_arm|forearm|hand|thigh|shin|foot)(\.|$)/

export const isDeformBone = (name: string | undefined): boolean => name?.startsWith('DEF-') === true

export interface Rehung {
  rig: Rig
  /** The new index of each of the given rig's nodes. */
  indices: number[]
}

/** Any rig but a Rigify export with loose deform bones is returned as it is. */
export function rehang(given: Rig): Rehung {
  const wanted = given.humanoid ? undefined : anatomicalParents(given)
  if (!wanted) return { rig: given, indices: [...given.names.keys()] }
  // Both hierarchies must have parents before their children.
  const placed = new Set<number>()
  const place = (node: number): void => {
    if (node < 0 || placed.has(node)) return
    place(given.parents[node])
    place(wanted[node])
    placed.add(node)
  }
  for (const node of given.names.keys()) place(node)
  const order = [...placed]
  const indices = given.names.map((_, node) => order.indexOf(node))
  const renumbered = (parents: Int32Array): Int32Array => Int32Array.from(order, (node) => indices[parents[node]] ?? -1)
  const { translations, rotations, scales } = poseUnder(wanted, given, given.rest)
  const rig = {
    ...given,
    names: order.map((node) => given.names[node]),
    parents: renumbered(wanted),
    fileParents: renumbered(given.parents),
    joints: given.joints.map((node) => indices[node]),
    rest: {
      translations: gather(translations, 3, order),
      rotations: gather(rotations, 4, order),
      scales: gather(scales, 3, order),
    },
  }
  return { rig, indices }
}

/** A pose as the skeleton in the body's file, and so in the game, takes it. */
export const poseInFile = (rig: Rig, pose: Pose): Pose =>
  rig.fileParents ? poseUnder(parentsInFile(rig), rig, pose) : pose

/** The rig as the body's file has it, which is how a file for the game must. */
export function rigInFile(rig: Rig): Rig {
  if (!rig.fileParents) return rig
  return { ...rig, parents: parentsInFile(rig), fileParents: undefined, rest: poseInFile(rig, rig.rest) }
}

/** A garment's extra bones come after the body's, and keep their parents. */
const parentsInFile = ({ parents, fileParents }: Rig): Int32Array =>
  parents.map((parent, node) => fileParents?.[node] ?? parent)

/** A clip of the rig that `rehang` was given, for its result. The bones that have new parents get a key a frame. */
export function rehangClip(clip: Clip, { rig, indices }: Rehung): Clip {
  const { fileParents } = rig
  if (!fileParents) return clip
  const inFile = rigInFile(rig)
  const own = { ...clip, tracks: clip.tracks.map((track) => ({ ...track, node: indices[track.node] })) }
  const times = keyTimes(clip)
  const poses = Array.from(times, (time) => poseUnder(rig.parents, inFile, samplePose(inFile, own, time)))
  const moved = [...rig.names.keys()].filter((node) => rig.parents[node] !== fileParents[node])
  const baked = moved.flatMap((node) =>
    (['translation', 'rotation', 'scale'] as const).map((path): Track => {
      const size = SIZES[path]
      const values = poses.flatMap((pose) => [...pose[`${path}s`].subarray(node * size, (node + 1) * size)])
      return { node, path, interpolation: 'LINEAR', times, values: Float32Array.from(values) }
    }),
  )
  return { ...own, tracks: [...own.tracks.filter(({ node }) => !moved.includes(node)), ...baked] }
}

/** The same pose in the world, for a rig with other parents. */
function poseUnder(parents: Int32Array, rig: Rig, pose: Pose): Pose {
  const world = worldMatrices(rig, pose)
  const result = clonePose(pose)
  for (const [node, parent] of parents.entries()) {
    if (parent === rig.parents[node]) continue
    const local = new Float64Array(16)
    mat4.invert(local, parent < 0 ? fileToEngine(rig) : matrixAt(world, parent))
    const rotation = result.rotations.subarray(node * 4, node * 4 + 4)
    const [translation, scale] = [result.translations, result.scales].map((all) => all.subarray(node * 3, node * 3 + 3))
    mat4.decompose(rotation, translation, scale, mat4.multiply(local, local, matrixAt(world, node)))
    quat.normalize(rotation, rotation)
  }
  return result
}

/** Each node's parent in a body, if Rigify's thighs do not hang from its spine already. */
function anatomicalParents(rig: Rig): Int32Array | undefined {
  const { names, parents } = rig
  /** The pieces into which Rigify has cut a bone, from its root. */
  const piecesOf = (name: string): number[] =>
    [...names.keys()]
      .filter((node) => names[node].replace(/\.\d+$/, '') === `DEF-${name}`)
      .sort((a, b) => names[a].localeCompare(names[b]))
  const isLoose = (node: number): boolean => isDeformBone(names[node]) && !isDeformBone(names[parents[node]])
  const [spine, [thigh], [arm]] = ['spine', 'thigh.L', 'upper_arm.L'].map(piecesOf)
  if (spine.length < 2 || arm === undefined || !isLoose(thigh)) return undefined
  const hips = /^DEF-(hips?|pelvis)$/i.test(names[parents[spine[0]]] ?? '') ? parents[spine[0]] : spine[0]
  const world = worldMatrices(rig)
  const [base, top] = [spine[0], spine[spine.length - 1]].map((node) => jointPosition(world, node))
  const heightOf = (node: number): number => vec3.dot(jointPosition(world, node), vec3.subtract([], top, base))
  const spineAt = (node: number): number => spine.findLast((other) => heightOf(other) <= heightOf(node)) ?? hips
  const chest = spineAt(arm)
  /** The deform bone of the limb or spine whose original bone is above a node in the file. */
  const carrierOf = (node: number): number | undefined => {
    if (node < 0) return undefined
    const twin = CARRIERS.test(names[node]) ? names.indexOf(names[node].replace('ORG-', 'DEF-')) : -1
    return twin < 0 ? carrierOf(parents[node]) : twin
  }
  return parents.map((parent, node) => {
    if (!isLoose(node) || isBelow(rig, spine[0], node)) return parent
    const pieces = piecesOf(names[node].slice('DEF-'.length).replace(/\.\d+$/, ''))
    if (CARRIERS.test(names[node].replace('DEF-', 'ORG-')) && pieces[0] !== node)
      return pieces[pieces.indexOf(node) - 1]
    const [, stem, side] = /^DEF-([^.]*)(?:.*?\.([LR])\b)?/.exec(names[node]) ?? []
    if (stem === 'thigh' || stem === 'pelvis') return hips
    if (stem === 'shoulder' || stem === 'breast') return chest
    const above = /^(palm|thumb|f_)/.test(stem) ? 'hand' : LIMB_ABOVE.get(stem)
    // Any other bone, such as one of the face or of a skirt, goes with the part of the spine at its height.
    const level = spine.indexOf(spineAt(node)) > spine.indexOf(chest) ? spine[spine.length - 1] : spineAt(node)
    return above ? (piecesOf(`${above}.${side}`).at(-1) ?? chest) : (carrierOf(parent) ?? level)
  })
}
