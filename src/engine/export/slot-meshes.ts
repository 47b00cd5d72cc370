import type { Part, Skin } from '../../shared/model'
import { joinCloths, joinSkins } from '../formats/gltf/assemble'
import type { GlbMesh } from '../formats/gltf/write-glb'
import { nodeOfPart } from './node-names'

export type SkinnedPart = Part & { skin: Skin }

/** The nodes of one slot's file. */
export function slotMeshes(parts: SkinnedPart[], slot: string): GlbMesh[] {
  const inSlot = parts.filter((part) => part.slot === slot)
  return [...new Set(inSlot.map(nodeOfPart))].map((name) => {
    const held = inSlot.filter((part) => nodeOfPart(part) === name)
    return { name, mesh: joinCloths(held.map((part) => part.mesh)), skin: joinSkins(held.map((part) => part.skin)) }
  })
}
