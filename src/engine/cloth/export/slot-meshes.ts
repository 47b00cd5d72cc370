import { DRIVER_KEY } from '../../../shared/driver'
import type { Part, Skin } from '../../../shared/model'
import { SWING_KEY } from '../../../shared/swing'
import { nodeOfPart } from '../../core/names/node-names'
import { joinCloths, joinSkins } from '../../io/gltf/assemble'
import type { GlbMesh } from '../../io/gltf/write-glb'

export type SkinnedPart = Part & { skin: Skin }

/** The nodes of one slot's file. */
export function slotMeshes(parts: SkinnedPart[], slot: string): GlbMesh[] {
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
          ...(swing && { [SWING_KEY]: { version: swing.version, pieces: swing.pieces } }),
        })),
      ),
    }
  })
}
