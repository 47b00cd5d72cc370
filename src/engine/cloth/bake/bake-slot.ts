/** Bakes the dense cloth of one slot onto its reduced cloth, with one atlas and as few materials as can be. */
import { isDeepStrictEqual } from 'node:util'
import { counted } from '../../../shared/counted'
import type { Cloth, Material, Texture } from '../../../shared/model'
import { mapAttributes } from '../../core/geometry/attributes'
import { gather, selectFaces } from '../../core/geometry/cloth'
import { withNormals } from '../../core/geometry/normals'
import { withCornerValues } from '../../core/geometry/wedges'
import type { MapOptions } from '../../core/threads/pool'
import { joinCloths } from '../../io/gltf/assemble'
import type { BakeLayout } from './atlas'
import { bakeMaps } from './bake-maps'
import { setUpBake } from './bake-setup-task'
import { denseSurface } from './dense-surface'
import { type BakeOptions, lostInMerge, mergedMaterial, neededSlots, planMaterials } from './plan-materials'
import { SourceMaps, textureUses } from './source-maps'
import { droppedTrims } from './trims'

export interface SlotCloth {
  /** Names the new materials and their maps. */
  name: string
  /** A mesh for each part. */
  dense: Cloth[]
  reduced: Cloth[]
  materials: Material[]
}

export interface BakedSlot {
  meshes: Cloth[]
  /** The given materials, with the new ones after them. */
  materials: Material[]
  /** Absent where every material was kept. */
  atlas?: { side: number; kind: BakeLayout['kind']; maps: Texture[] }
  /** The materials that were left as they are. */
  kept: { name: string; reason: string }[]
  /** A sentence on each thing that is lost. */
  notKept: string[]
}

export async function bakeSlot(
  slot: SlotCloth,
  options: BakeOptions = {},
  progress?: MapOptions['progress'],
): Promise<BakedSlot> {
  const { name, materials } = slot
  // The maps are relative to these normals, so from here on they turn with the cloth.
  const shaded = slot.reduced.map((mesh) => ({ ...withNormals(mesh), authoredPositions: mesh.positions }))
  const reduced = joinCloths(shaded)
  const dense = slot.dense.length > 1 ? joinCloths(slot.dense) : slot.dense[0]
  const sourceMaps = new SourceMaps()
  const uses = textureUses(dense, materials)
  const { side, texelsPerMetre, kept, groups } = await planMaterials(reduced, materials, uses, sourceMaps, options)
  const notes = [...kept].map(([material, reason]) => ({ name: materials[material].name, reason }))
  const dropped = kept.size > 0 ? droppedTrims(reduced, dense, (face) => kept.has(reduced.faceMaterials[face])) : 0
  const notKept =
    dropped > 0
      ? [`${name} lost ${counted(dropped, 'small piece')} from cloth that is not baked. Give it more triangles.`]
      : []
  const isAlike = (a: number, b: number): boolean =>
    isDeepStrictEqual({ ...materials[a], name: '' }, { ...materials[b], name: '' })
  const renumbered = materials.map((_, material) =>
    kept.has(material)
      ? ([...kept.keys()].find((other) => isAlike(material, other)) ?? material)
      : materials.length + groups.findIndex(({ members }) => members.includes(material)),
  )
  const uvs = gather(reduced.uvs, 2, reduced.wedges)
  const faces = [...reduced.faceMaterials.keys()].filter((face) => !kept.has(reduced.faceMaterials[face]))
  if (faces.length === 0)
    return { meshes: rebuilt(slot.reduced, renumbered, uvs, materials.length), materials, kept: notes, notKept }

  const baked = selectFaces(reduced, faces).cloth
  const clear = groups.find((group) => group.isSeeThrough)?.members ?? []
  const isSeeThrough = Uint8Array.from(baked.faceMaterials, (material) => +clear.includes(material))
  const { layout, cage, grid, hasTrim, shaded: source } = await setUpBake({ baked, reduced, dense, isSeeThrough })
  for (const [at, face] of faces.entries()) uvs.set(layout.uvs.subarray(at * 6, at * 6 + 6), face * 6)
  const surface = await denseSurface(source, materials, uses, sourceMaps, texelsPerMetre)
  const shown = materials.filter((_, material) => !kept.has(material) && dense.faceMaterials.includes(material))
  const maps = await bakeMaps(
    { cage: { ...cage, hasTrim }, dense: surface, grid },
    { name, side, slots: neededSlots(shown), progress },
  )

  const members = groups.map((group) => group.members.map((material) => materials[material]))
  const merged = groups.map(({ isSeeThrough }, at) =>
    mergedMaterial(isSeeThrough ? `${name}_transparent` : name, members[at], isSeeThrough, maps),
  )
  return {
    meshes: rebuilt(shaded, renumbered, uvs, materials.length),
    materials: [...materials, ...merged],
    atlas: { side, kind: layout.kind, maps: Object.values(maps) },
    kept: notes,
    notKept: [...notKept, ...members.flatMap(lostInMerge)],
  }
}

/** The meshes with their new materials and `uvs`, which run on from the corners of one mesh to those of the next. */
function rebuilt(meshes: Cloth[], renumbered: number[], uvs: Float32Array, firstBaked: number): Cloth[] {
  let used = 0
  return meshes.map((mesh) => {
    const faceMaterials = mesh.faceMaterials.map((material) => renumbered[material])
    // Authored tangents follow the old UVs. The writer works out MikkTSpace's for a material where they are zero.
    const attributes = mapAttributes(mesh.attributes, ({ values }, name) => {
      if (name !== 'TANGENT') return values
      const cleared = values.slice()
      for (const [corner, wedge] of mesh.wedges.entries())
        if (faceMaterials[(corner / 3) | 0] >= firstBaked) cleared.fill(0, wedge * 4, wedge * 4 + 4)
      return cleared
    })
    used += mesh.wedges.length * 2
    return withCornerValues(
      { ...mesh, faceMaterials, attributes },
      undefined,
      uvs.subarray(used - mesh.wedges.length * 2, used),
    )
  })
}
