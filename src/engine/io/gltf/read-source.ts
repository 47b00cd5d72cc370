import type { Property } from '@gltf-transform/core'
import { mat4 } from 'gl-matrix'
import { type Cloth, INFLUENCES, type SourceMesh } from '../../../shared/model'
import { concat, gather, mergeVertices } from '../../core/geometry/cloth'
import { matrixAt, worldMatrices } from '../../core/geometry/rig'
import { withSourceSkin } from '../../core/geometry/source-skin'
import { weldPositions } from '../../core/geometry/weld'
import type { ReadHooks } from '../files/read-hooks'
import { joinCloths } from './assemble'
import { bindMatrices, checkedBones } from './bind-pose'
import { someNames } from './bone-names'
import { checkPlaced } from './document'
import { damaged, type GltfFile, withGltf } from './file'
import { renumberBones } from './influences'
import { readMaterials } from './materials'
import { type FileRig, rigOf } from './nodes'
import type { PrimitiveMesh } from './primitive'
import { GltfScene, type SceneMesh } from './scene'
import { placedCloth, skinnedCloth } from './surfaces'

/** Every mesh of the file's scene where a viewer would show it, turned to Z up. */
export function readGltfSource(path: string, { dependOn, note }: ReadHooks): Promise<SourceMesh> {
  return withGltf(path, dependOn, async (file) => {
    const scene = await GltfScene.of(file)
    const meshes = scene.meshNodes.map((node) => scene.read(node))
    const nodes = meshes.flatMap(({ node, skin }) => [node, ...(skin?.joints ?? [])])
    const { rig, indexOf } = rigOf(file, scene.order, nodes)
    const world = worldMatrices(rig)
    const groups = new Map([...new Set(meshes.map((mesh) => mesh.name))].map((name, group) => [name, group]))
    const pieces = meshes.flatMap((mesh) =>
      mesh.groups
        .flatMap((surfaces) => placeSurfaces(file, mesh, surfaces, world, indexOf))
        .map((cloth) => ({ cloth: checkedCloth(file, mesh, cloth), group: groups.get(mesh.name) as number })),
    )
    if (pieces.every(({ cloth }) => cloth.indices.length === 0)) throw damaged(file, undefined, 'It has no faces.')
    if (meshes.some((mesh) => !mesh.indexed)) {
      note('The file lists the corners of its faces one by one, so corners at one position were joined.')
    }
    for (const message of scene.notKept) note(message, 'not_kept')
    const annotated = meshes.filter(({ node }) => [node, node.getMesh()].some(hasOwnExtras)).map(({ name }) => name)
    if (annotated.length > 0) note(`The custom properties (extras) of ${someNames(annotated)} are left out.`)
    if (file.json.animations?.length)
      note("The file's clips are left out: the garment moves with the body's.", 'not_kept')
    return {
      ...joinCloths(pieces.map((piece) => piece.cloth)),
      materials: await readMaterials(file, scene.materials, note),
      groups: [...groups.keys()],
      faceGroups: concat(pieces.map(({ cloth, group }) => new Uint32Array(cloth.faceMaterials.length).fill(group))),
      ...(meshes.some((mesh) => mesh.skin) && { bones: rig.names }),
    }
  })
}

/** Whether `extras` holds anything but morph target names, which are kept. */
function hasOwnExtras(property: Property | null): boolean {
  return Object.keys(property?.getExtras() ?? {}).some((key) => key !== 'targetNames')
}

function checkedCloth(file: GltfFile, { name, indexed }: SceneMesh, cloth: Cloth): Cloth {
  checkPlaced(file, `mesh ${name}`, cloth.positions, ...(cloth.targets ?? []).map((target) => target.positions))
  if (indexed) return cloth
  // A mesh without indices is welded, or each face would be an island.
  const { positions, remap } = weldPositions(cloth.positions, 0)
  return mergeVertices(cloth, { positions, indices: gather(remap, 1, cloth.indices) }).cloth
}

function placeSurfaces(
  file: GltfFile,
  mesh: SceneMesh,
  surfaces: PrimitiveMesh[],
  world: Float64Array,
  indexOf: FileRig['indexOf'],
): Cloth[] {
  const { skin } = surfaces[0]
  if (!mesh.skin || !skin) {
    const toWorld = matrixAt(world, indexOf(mesh.node))
    return mesh.instances.map((instance) =>
      placedCloth(surfaces, mat4.multiply(new Float64Array(16), toWorld, instance)),
    )
  }
  const nodes = mesh.skin.joints.map(indexOf)
  const bones = checkedBones(file, mesh.name, mesh.skin, skin)
  const first = bones[0] ?? 0
  const own = renumberBones(skin, nodes)
  // A vertex with no weight need only stay near its neighbours, since its part will be skinned afresh.
  const posing = { joints: own.joints.slice(), weights: own.weights.slice() }
  for (let slot = 0; slot < own.weights.length; slot += INFLUENCES) {
    if (own.weights[slot] > 0) continue
    posing.joints[slot] = nodes[first]
    posing.weights[slot] = 1
  }
  const matrices = bindMatrices(mesh.skin, [first, ...bones], nodes, world)
  return [
    withSourceSkin(
      skinnedCloth(
        surfaces,
        posing,
        matrices,
        [first, ...bones].map((bone) => nodes[bone]),
      ),
      own,
    ),
  ]
}
