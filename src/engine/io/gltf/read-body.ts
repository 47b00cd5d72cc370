import { InputError } from '../../../shared/errors'
import type { Body } from '../../../shared/model'
import { restMesh, weldRestMesh } from './bind-pose'
import { type DependOn, damaged, entry, withGltf } from './file'
import { readMaterials } from './materials'
import { nodeTree, rigOf } from './nodes'
import { meshNodes, readScene } from './scene'

/** All of a character's skinned meshes as one welded mesh in the rest pose, with its skeleton. */
export function readBody(path: string, dependOn?: DependOn): Promise<Body> {
  return withGltf(path, dependOn, async (file) => {
    const tree = nodeTree(file)
    const skinned = meshNodes(file, tree).filter((node) => entry(file, 'nodes', node).skin !== undefined)
    if (skinned.length === 0) {
      throw new InputError({
        file: path,
        message: 'The body has no skin: none of its meshes is bound to a skeleton.',
        fix: 'Export the character with its armature and weights.',
      })
    }
    const { meshes, materials } = await readScene(file, skinned)
    const joints = meshes.flatMap((mesh) => mesh.skin?.joints ?? [])
    const { rig, ofFileNode } = rigOf(file, tree, joints)
    const mesh = weldRestMesh(restMesh(file, meshes, rig, (skin) => skin.joints.map((joint) => ofFileNode[joint])))
    if (mesh.indices.length === 0) throw damaged(file, undefined, 'It has no face with any area.')
    return { mesh, materials: await readMaterials(file, materials, () => {}), rig }
  })
}
