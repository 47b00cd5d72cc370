import { mat4 } from 'gl-matrix'
import { type Cloth, INFLUENCES, type SourceMesh } from '../../../shared/model'
import { concat, gather } from '../../core/geometry/cloth'
import { matrixAt, poseMesh, worldMatrices } from '../../core/geometry/rig'
import { weldPositions } from '../../core/geometry/weld'
import { checkPlaced } from './accessors'
import { joinCloths, transformPoints } from './assemble'
import { bindMatrices, checkedBones } from './bind-pose'
import { type DependOn, damaged, type GltfFile, withGltf } from './file'
import { renumberBones } from './influences'
import { type Note, readMaterials } from './materials'
import { nodeTree, rigOf } from './nodes'
import { meshNodes, readScene, type SceneMesh, type Surface } from './scene'
import { clothOf, sharingVertices } from './surfaces'

interface Placement {
  world: Float64Array
  ofFileNode: Int32Array
}

/** Every mesh of the file's scene where a viewer would show it, turned to Z up. */
export function readGltfSource(
  path: string,
  { dependOn, note }: { dependOn: DependOn; note: Note },
): Promise<SourceMesh> {
  return withGltf(path, dependOn, async (file) => {
    const tree = nodeTree(file)
    const { meshes, materials } = await readScene(file, meshNodes(file, tree))
    const nodes = meshes.flatMap(({ node, skin }) => [node, ...(skin?.joints ?? [])])
    const { rig, ofFileNode } = rigOf(file, tree, nodes)
    const placement = { world: worldMatrices(rig), ofFileNode }
    const groups = new Map([...new Set(meshes.map((mesh) => mesh.name))].map((name, group) => [name, group]))
    const pieces = meshes.flatMap((mesh) =>
      sharingVertices(mesh.surfaces)
        .flatMap((surfaces) => placeSurfaces(file, mesh, surfaces, placement))
        .map((cloth) => ({ cloth, group: groups.get(mesh.name) as number })),
    )
    if (pieces.every(({ cloth }) => cloth.indices.length === 0)) throw damaged(file, undefined, 'It has no faces.')
    if (meshes.some((mesh) => mesh.surfaces.some((surface) => !surface.indexed))) {
      note('The file lists the corners of its faces one by one, so corners at one position were joined.')
    }
    if (file.json.meshes?.some((mesh) => mesh.primitives.some(({ attributes }) => 'COLOR_0' in attributes))) {
      note('Vertex colours are left out. If they give the cloth its colour, bake them into a texture.')
    }
    return {
      ...joinCloths(pieces.map((piece) => piece.cloth)),
      materials: await readMaterials(file, materials, note),
      groups: [...groups.keys()],
      faceGroups: concat(pieces.map(({ cloth, group }) => new Uint32Array(cloth.faceMaterials.length).fill(group))),
    }
  })
}

function placeSurfaces(
  file: GltfFile,
  mesh: SceneMesh,
  surfaces: Surface[],
  { world, ofFileNode }: Placement,
): Cloth[] {
  const { positions, skin, indexed } = surfaces[0]
  const place = (moved: Float32Array, matrix: mat4): Cloth => {
    const cloth = clothOf(surfaces, moved, matrix)
    checkPlaced(file, `mesh ${mesh.name}`, moved, cloth.uvs)
    if (indexed) return cloth
    // Otherwise each face would be an island.
    const welded = weldPositions(moved, 0)
    return { ...cloth, positions: welded.positions, indices: gather(welded.remap, 1, cloth.indices) }
  }
  if (mesh.skin && skin) {
    const nodes = mesh.skin.joints.map((joint) => ofFileNode[joint])
    const bones = checkedBones(file, mesh.name, mesh.skin, skin)
    const first = bones[0] ?? 0
    const matrices = bindMatrices(mesh.skin, [first, ...bones], nodes, world)
    const weights = renumberBones(skin, nodes)
    // A source is skinned afresh, so a vertex with no weight need only stay near its neighbours.
    for (let slot = 0; slot < weights.weights.length; slot += INFLUENCES) {
      if (weights.weights[slot] > 0) continue
      weights.joints[slot] = nodes[first]
      weights.weights[slot] = 1
    }
    return [place(poseMesh({ positions, skin: weights }, matrices), matrixAt(matrices, nodes[first]))]
  }
  return mesh.instances.map((instance) => {
    const matrix = mat4.multiply(new Float64Array(16), matrixAt(world, ofFileNode[mesh.node]), instance)
    return place(transformPoints(positions, matrix), matrix)
  })
}
