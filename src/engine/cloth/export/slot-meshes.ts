import { isDeepStrictEqual } from 'node:util'
import { mat3, mat4 } from 'gl-matrix'
import { DRIVER_KEY } from '../../../shared/driver'
import type { Part, Rig, Skin } from '../../../shared/model'
import { SWING_KEY } from '../../../shared/swing'
import { nodeOfPart } from '../../core/names/node-names'
import { joinCloths, joinSkins } from '../../io/gltf/assemble'
import type { GlbMesh } from '../../io/gltf/write-glb'

export type SkinnedPart = Part & { skin: Skin }

/**
 * Renames baked parts so that they export as one mesh, which is one draw call since a slot's parts share a material.
 * Each takes the name of the first part that it can join. Parts with different drivers or extras stay apart, since a
 * mesh has only one of each.
 */
export function namedAsOneMesh<T extends Part>(parts: T[]): T[] {
  const meshes: T[][] = []
  return parts.map((part) => {
    const canJoin = (other: T): boolean =>
      other.slot === part.slot &&
      other.kind === part.kind &&
      isDeepStrictEqual(other.extras, part.extras) &&
      (!other.driver || !part.driver || isDeepStrictEqual(other.driver, part.driver))
    const mesh = meshes.find((held) => held.every(canJoin)) ?? []
    if (mesh.push(part) === 1) meshes.push(mesh)
    return { ...part, name: mesh[0].name }
  })
}

/** The nodes of one slot's file. */
export function slotMeshes(parts: SkinnedPart[], slot: string, { toEngine }: Pick<Rig, 'toEngine'> = {}): GlbMesh[] {
  // Swing is stored in engine space, so the add-on needs the way from there to a body's own.
  const space = toEngine && { to_mesh: [...mat3.fromMat4([], mat4.invert([], toEngine) ?? toEngine)] }
  const inSlot = parts.filter((part) => part.slot === slot)
  return [...new Set(inSlot.map(nodeOfPart))].map((name) => {
    const held = inSlot.filter((part) => nodeOfPart(part) === name)
    return {
      name,
      mesh: joinCloths(held.map((part) => part.mesh)),
      skin: joinSkins(held.map((part) => part.skin)),
      extras: Object.assign(
        {},
        ...held.map(({ extras, driver, swing }) => ({
          ...extras,
          ...(driver && { [DRIVER_KEY]: driver }),
          ...(swing && { [SWING_KEY]: { version: swing.version, pieces: swing.pieces, ...space } }),
        })),
      ),
    }
  })
}
