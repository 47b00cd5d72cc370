/** Plays a pack's tracks on a body's bones of the same names: rotations as they are, translations as offsets from the pack's rest pose. */
import { basename } from 'node:path'
import { mat4, quat, vec3 } from 'gl-matrix'
import { InputError } from '../../../shared/errors'
import type { Body, Rig, Track } from '../../../shared/model'
import { isHumanoid } from '../../core/geometry/limbs'
import { fileToEngine, matrixAt, worldMatrices } from '../../core/geometry/rig'
import { letterCaseNote, matchBones, someNames } from './bone-names'
import { weightedBones } from './influences'

/** A bone of the body and its namesake in the pack. */
export interface BoneLink {
  node: number
  packNode: number
  /** The pack's units to the body's: 100 for a body in centimetres under an armature scaled 0.01. */
  unitScale: number
  /** Undoes the plain nodes directly above the bone, such as a turned armature, where the two files' differ. */
  turn?: quat
}

/** Links the bones by name. Nodes above the skeleton stay at rest: they hold each file's own units and axes. */
export function linkBones(pack: Rig, rig: Rig): BoneLink[] {
  const joints = new Set(rig.joints)
  const bones = new Set(rig.joints)
  for (const node of rig.names.keys()) if (bones.has(rig.parents[node])) bones.add(node)
  const matches = matchBones(
    [...bones].map((node) => rig.names[node]),
    pack,
  )
  const packNodes = new Map([...bones].flatMap((node, i) => (matches[i] < 0 ? [] : [[node, matches[i]] as const])))

  const [bodyWorld, packWorld] = [worldMatrices(rig), worldMatrices(pack)]
  const linked = new Set(packNodes.values())
  return [...packNodes].map(([node, packNode]): BoneLink => {
    const unitScale = parentScale(pack, packWorld, packNode) / parentScale(rig, bodyWorld, node)
    if (joints.has(rig.parents[node])) return { node, packNode, unitScale }
    const turn = rotationAbove(rig, node, (above) => joints.has(above) || packNodes.has(above))
    quat.multiply(
      turn,
      quat.invert(turn, turn),
      rotationAbove(pack, packNode, (above) => linked.has(above)),
    )
    const [bodyRest, packRest] = [restRotation(rig, node), restRotation(pack, packNode)]
    const turned = quat.multiply(quat.create(), turn, packRest)
    const agreesBetter = Math.abs(quat.dot(turned, bodyRest)) > Math.abs(quat.dot(packRest, bodyRest)) + 1e-6
    return { node, packNode, unitScale, ...(agreesBetter && { turn }) }
  })
}

/** Says which bones are linked loosely or not at all. It throws if most of those that carry skin are not. */
export function unlinkedNotes(path: string, links: BoneLink[], pack: Rig, { rig, mesh }: Body): string[] {
  const weighted = weightedBones(mesh.skin)
  const missing = weighted.filter((node) => !links.some((link) => link.node === node)).map((node) => rig.names[node])
  if (missing.length * 2 > weighted.length) {
    throw new InputError({
      file: path,
      message: `Its skeleton lacks ${missing.length} of the body's ${weighted.length} weighted bones: ${someNames(missing)}.`,
      fix: isHumanoid(rig)
        ? "Use clips made for a humanoid, or for this body's skeleton."
        : 'Use clips made for this skeleton. If the body is a humanoid, name its bones in "character.bones".',
    })
  }

  const notes: string[] = []
  const recased = links.filter(({ node, packNode }) => rig.names[node] !== pack.names[packNode])
  if (recased.length > 0)
    notes.push(
      letterCaseNote(
        path,
        recased.map(({ packNode }) => pack.names[packNode]),
      ),
    )
  if (missing.length > 0) {
    notes.push(`${basename(path)} lacks these bones of the body, so they follow their parents: ${someNames(missing)}.`)
  }
  return notes
}

/** A track's values for the body. The tangents of a cubic track are turned and scaled, but not moved. */
export function linkedValues(track: Omit<Track, 'node'>, link: BoneLink, pack: Rig, rig: Rig): Float32Array {
  const { node, packNode, unitScale, turn } = link
  if (track.path === 'rotation' && !turn) return track.values
  const values = track.values.slice()
  if (track.path === 'rotation') {
    for (let i = 0; turn && i < values.length; i += 4) {
      const key = values.subarray(i, i + 4)
      quat.multiply(key, turn, key)
    }
  } else if (track.path === 'scale') {
    for (let i = 0; i < values.length; i++) {
      values[i] *= rig.rest.scales[node * 3 + (i % 3)] / (pack.rest.scales[packNode * 3 + (i % 3)] || 1)
    }
  } else {
    const offset = [0, 0, 0]
    for (let key = 0; key * 3 < values.length; key++) {
      const share = track.interpolation === 'CUBICSPLINE' && key % 3 !== 1 ? 0 : 1
      for (let axis = 0; axis < 3; axis++) {
        offset[axis] = (values[key * 3 + axis] - share * pack.rest.translations[packNode * 3 + axis]) * unitScale
      }
      if (turn) vec3.transformQuat(offset, offset, turn)
      for (let axis = 0; axis < 3; axis++) {
        values[key * 3 + axis] = offset[axis] + share * rig.rest.translations[node * 3 + axis]
      }
    }
  }
  return values
}

function restRotation(rig: Rig, node: number): quat {
  return rig.rest.rotations.subarray(node * 4, node * 4 + 4)
}

function rotationAbove(rig: Rig, node: number, stopsAt: (node: number) => boolean): quat {
  const rotation = quat.create()
  for (let above = rig.parents[node]; above >= 0 && !stopsAt(above); above = rig.parents[above]) {
    quat.multiply(rotation, restRotation(rig, above), rotation)
  }
  return rotation
}

function parentScale(rig: Rig, world: Float64Array, node: number): number {
  const parent = rig.parents[node]
  return Math.cbrt(Math.abs(mat4.determinant(parent < 0 ? fileToEngine(rig) : matrixAt(world, parent)))) || 1
}
