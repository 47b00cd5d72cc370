import { DRIVER_KEY, driverSchema } from '../../../shared/driver'
import { InputError } from '../../../shared/errors'
import type { Body, Garment, GltfJson, Part, Rig } from '../../../shared/model'
import { SWING_KEY } from '../../../shared/swing'
import { partOfNode } from '../../core/names/node-names'
import { type RestMesh, restMesh, weldRestMesh } from './bind-pose'
import { letterCaseNote, matchBones } from './bone-names'
import { damaged, type GltfFile, withGltf } from './file'
import { type Note, readMaterials } from './materials'
import { withExtraBones } from './nodes'
import { swingOn } from './read-swing'
import { GltfScene } from './scene'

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
    const scene = await GltfScene.of(file)
    const rig = withExtraBones(file, scene.document, body.rig)
    const worn = wearMeshes(file, scene, rig, note)
    const names = new Set<string>()
    const parts = worn.map((node): Part => {
      const { skin, binding, ...mesh } = weldRestMesh(node.mesh)
      if (mesh.indices.length === 0) throw damaged(file, `mesh ${node.name}`, 'It has no face with any area.')
      const { name: wanted, kind } = partOfNode(node.name)
      let name = wanted
      for (let copy = 2; names.has(name); copy++) name = `${wanted}_${copy}`
      names.add(name)
      const stored = node.extras?.[DRIVER_KEY]
      const driver = stored === undefined ? undefined : driverSchema.safeParse(stored).data
      if (stored !== undefined && !driver)
        note(
          `${path}: the pose driver of ${node.name} is damaged or from a newer version, so its corrective shapes stay at zero.`,
        )
      const swing = node.extras?.[SWING_KEY] === undefined ? undefined : swingOn(node.extras[SWING_KEY], rig)
      if (node.extras?.[SWING_KEY] !== undefined && !swing) {
        throw new InputError({
          file: path,
          place: `mesh ${node.name}`,
          message: 'Its swinging cloth is damaged, from a newer version, or rigged for bones that this body lacks.',
          fix: 'Export it again for this body.',
        })
      }
      return {
        name,
        slot: 'Body',
        kind,
        layer: 0,
        mesh,
        skin,
        ...(binding && { binding }),
        ...(driver && { driver }),
        ...(swing && { swing }),
        ...(node.extras && { extras: node.extras }),
      }
    })
    const { extras, extensions } = file.json
    const garment = {
      parts,
      materials: await readMaterials(file, scene.materials, note),
      ...(rig !== body.rig && { rig }),
      ...(extras && { extras }),
      ...(extensions && { extensions }),
    }
    return { garment, unwelded: worn.map((node) => node.mesh) }
  })
}

/** Each mesh node of a file on another file's rig, not yet welded. */
export function wearMeshes(
  file: GltfFile,
  scene: GltfScene,
  rig: Rig,
  note: Note,
): { name: string; mesh: RestMesh; extras?: GltfJson }[] {
  const recased = new Set<string>()
  const worn = scene.meshNodes.map((node) => {
    const mesh = scene.read(node)
    const names = mesh.skin?.joints.map((joint) => joint.getName()) ?? []
    const nodes = matchBones(names, rig)
    nodes.forEach((bone, joint) => {
      if (bone >= 0 && rig.names[bone] !== names[joint]) recased.add(names[joint])
    })
    return {
      name: mesh.name,
      mesh: restMesh(file, [mesh], rig, () => nodes),
      extras: Object.keys(node.getExtras()).length > 0 ? node.getExtras() : undefined,
    }
  })
  if (recased.size > 0) note(letterCaseNote(file.path, [...recased]))
  return worn
}
