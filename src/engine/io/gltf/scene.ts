/** Finds the meshes that a file shows, and decodes them with nothing else. */
import { mat4 } from 'gl-matrix'
import { InputError } from '../../../shared/errors'
import { LIMITS } from '../../../shared/limits'
import { type Accessors, decodeAccessors } from './accessors'
import { damaged, entry, type GltfFile, givenName } from './file'
import { type NodeTree, nodeName, sceneNodes } from './nodes'
import { accessorsOf, faceCount, hasFaces, planPrimitive, readTriangles, type Triangles } from './primitive'

const MAX_MATERIALS = 2 ** 16

/** One primitive of a mesh node. */
export interface Surface extends Triangles {
  /** An index into the scene's `materials`. */
  material: number
  /** Surfaces of one mesh that name the same accessor share their vertices. */
  positionAccessor: number
  indexed: boolean
}

export interface FileSkin {
  /** Nodes of the file. */
  joints: number[]
  inverseBinds?: Float32Array
}

export interface SceneMesh {
  node: number
  name: string
  surfaces: Surface[]
  skin?: FileSkin
  /** The copies that EXT_mesh_gpu_instancing places, in the node's space. A plain node has one. */
  instances: mat4[]
}

export interface Scene {
  meshes: SceneMesh[]
  /** The file's index of each material in use. */
  materials: (number | undefined)[]
}

type InstanceAccessors = Partial<Record<'TRANSLATION' | 'ROTATION' | 'SCALE', number>>

/** The scene's nodes that have faces. */
export function meshNodes(file: GltfFile, tree: NodeTree): number[] {
  return sceneNodes(file, tree).filter((node) => {
    const { mesh } = entry(file, 'nodes', node)
    return mesh !== undefined && entry(file, 'meshes', mesh).primitives.some(hasFaces)
  })
}

export async function readScene(file: GltfFile, nodes: number[]): Promise<Scene> {
  if (nodes.length === 0) {
    throw new InputError({ file: file.path, message: 'It has no faces.', fix: 'Export it with its mesh.' })
  }
  const planned = planMeshes(file, nodes)
  const plans = planned.flatMap((mesh) => mesh.plans)
  const wanted = planned.flatMap(({ skin, instancing }) => [skin?.inverseBindMatrices, ...Object.values(instancing)])
  const accessors = await decodeAccessors(
    file,
    [...plans.flatMap(accessorsOf), ...wanted.filter((index) => index !== undefined)],
    [...new Set(plans.map((plan) => plan.source))],
  )
  const materials = [...new Set(plans.map((plan) => plan.source.material))]
  if (materials.length > MAX_MATERIALS) throw damaged(file, undefined, `It has over ${MAX_MATERIALS} materials.`)
  const slots = new Map(materials.map((material, slot) => [material, slot]))
  const meshes = planned.map(({ node, name, plans, skin, instancing }) => ({
    node,
    name,
    surfaces: plans.map((plan) => ({
      ...readTriangles(file, plan, accessors),
      material: slots.get(plan.source.material) as number,
      positionAccessor: plan.source.attributes.POSITION,
      indexed: plan.source.indices !== undefined,
    })),
    skin: skin && {
      joints: skin.joints,
      inverseBinds:
        skin.inverseBindMatrices === undefined
          ? undefined
          : accessors.floats(skin.inverseBindMatrices, 'MAT4', `mesh ${name}, bind matrix`),
    },
    instances: instanceMatrices(instancing, accessors, name),
  }))
  return { meshes, materials }
}

/** Sizes come from the JSON, so a file past the limit is refused before any of it is unpacked. */
function planMeshes(file: GltfFile, nodes: number[]) {
  const countOf = (accessor: number): number => entry(file, 'accessors', accessor).count
  let faces = 0
  let vertices = 0
  return nodes.map((node) => {
    const given = entry(file, 'nodes', node)
    const mesh = entry(file, 'meshes', given.mesh as number)
    const name = givenName(given) ?? givenName(mesh) ?? nodeName(file, node)
    const skin = given.skin === undefined ? undefined : entry(file, 'skins', given.skin)
    const extension = given.extensions?.EXT_mesh_gpu_instancing as { attributes: InstanceAccessors } | undefined
    const instancing = extension?.attributes ?? {}
    const copies = Math.max(1, ...Object.values(instancing).map(countOf))
    const primitives = mesh.primitives.filter(hasFaces)
    for (const primitive of primitives) {
      faces += copies * Math.max(1, faceCount(primitive, countOf(primitive.indices ?? primitive.attributes.POSITION)))
    }
    for (const accessor of new Set(primitives.map(({ attributes }) => attributes.POSITION))) {
      vertices += copies * countOf(accessor)
    }
    if (faces > LIMITS.sourceTriangles || vertices > LIMITS.sourceTriangles * 3) {
      const limit = `${LIMITS.sourceTriangles / 1e6} million triangles or ${(LIMITS.sourceTriangles * 3) / 1e6} million vertices`
      throw new InputError({ file: file.path, message: `It has over ${limit}.`, fix: 'Export it with less detail.' })
    }
    const options = {
      place: `mesh ${name}`,
      skinned: !!skin,
      morphWeights: given.weights ?? mesh.weights ?? [],
      targetNames: mesh.extras?.targetNames,
    }
    return { node, name, skin, instancing, plans: primitives.map((source) => planPrimitive(file, source, options)) }
  })
}

function instanceMatrices(instancing: InstanceAccessors, accessors: Accessors, name: string): mat4[] {
  const read = (index: number | undefined, type: 'VEC3' | 'VEC4'): Float32Array | undefined =>
    index === undefined ? undefined : accessors.floats(index, type, `mesh ${name}, instance`)
  const translations = read(instancing.TRANSLATION, 'VEC3')
  const rotations = read(instancing.ROTATION, 'VEC4')
  const scales = read(instancing.SCALE, 'VEC3')
  const length = rotations ? rotations.length / 4 : ((translations ?? scales)?.length ?? 3) / 3
  return Array.from({ length }, (_, i) =>
    mat4.fromRotationTranslationScale(
      mat4.create(),
      rotations?.subarray(i * 4, i * 4 + 4) ?? [0, 0, 0, 1],
      translations?.subarray(i * 3, i * 3 + 3) ?? [0, 0, 0],
      scales?.subarray(i * 3, i * 3 + 3) ?? [1, 1, 1],
    ),
  )
}
