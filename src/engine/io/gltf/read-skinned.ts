import type { Body, Garment, JsonObject, Part, Rig } from '../../../shared/model'
import { partOfNode } from '../../core/names/node-names'
import { type RestMesh, restMesh, weldRestMesh } from './bind-pose'
import { letterCaseNote, matchBones } from './bone-names'
import { damaged, entry, type GltfFile, withGltf } from './file'
import { type Note, readMaterials } from './materials'
import { nodeName, nodeTree, withExtraBones } from './nodes'
import { meshNodes, readScene, type Scene } from './scene'

/** A garment that is already skinned, as a game would wear it: its own bind matrices on the body's bones, by name. */
export async function readSkinnedGarment(path: string, body: Body, note: Note = () => {}): Promise<Garment> {
  return (await readSkinnedFile(path, body, note)).garment
}

/** The garment, and its meshes before welding gave both sides of each seam the same weights. */
export function readSkinnedFile(
  path: string,
  body: Body,
  note: Note,
): Promise<{ garment: Garment; unwelded: RestMesh[] }> {
  return withGltf(path, undefined, async (file) => {
    const rig = withExtraBones(file, nodeTree(file), body.rig)
    const { worn, materials } = await wearMeshes(file, rig, note)
    const names = new Set<string>()
    const parts = worn.map((node): Part => {
      const { skin, binding, ...mesh } = weldRestMesh(node.mesh)
      if (mesh.indices.length === 0) throw damaged(file, `mesh ${node.name}`, 'It has no face with any area.')
      const { name: wanted, kind } = partOfNode(node.name)
      let name = wanted
      for (let copy = 2; names.has(name); copy++) name = `${wanted}_${copy}`
      names.add(name)
      return {
        name,
        slot: 'Body',
        kind,
        layer: 0,
        mesh,
        skin,
        ...(binding && { binding }),
        ...(node.extras && { extras: node.extras }),
      }
    })
    const { extras, extensions } = file.json
    const garment = {
      parts,
      materials: await readMaterials(file, materials, note),
      ...(rig !== body.rig && { rig }),
      ...(extras && { extras }),
      ...(extensions && { extensions }),
    }
    return { garment, unwelded: worn.map((node) => node.mesh) }
  })
}

/** Each mesh node of a file on another file's rig, not yet welded. */
export async function wearMeshes(
  file: GltfFile,
  rig: Rig,
  note: Note,
): Promise<{ worn: { name: string; mesh: RestMesh; extras?: JsonObject }[]; materials: Scene['materials'] }> {
  const { meshes, materials } = await readScene(file, meshNodes(file, nodeTree(file)))
  const recased = new Set<string>()
  const worn = meshes.map((mesh) => {
    const names = mesh.skin?.joints.map((joint) => nodeName(file, joint)) ?? []
    const nodes = matchBones(names, rig)
    nodes.forEach((node, joint) => {
      if (node >= 0 && rig.names[node] !== names[joint]) recased.add(names[joint])
    })
    return {
      name: mesh.name,
      mesh: restMesh(file, [mesh], rig, () => nodes),
      extras: entry(file, 'nodes', mesh.node).extras,
    }
  })
  if (recased.size > 0) note(letterCaseNote(file.path, [...recased]))
  return { worn, materials }
}
