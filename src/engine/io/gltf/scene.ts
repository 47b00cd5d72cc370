/** Finds the meshes that a file shows. */
import type { Document, GLTF, Mesh, Node } from '@gltf-transform/core'
import type { InstancedMesh } from '@gltf-transform/extensions'
import { mat4 } from 'gl-matrix'
import { InputError } from '../../../shared/errors'
import { LIMITS } from '../../../shared/limits'
import { INSTANCING, instanceAccessors, readDocument, usableFloats } from './document'
import { damaged, entry, type GltfFile } from './file'
import { type MaterialChoice, materialChoice } from './materials'
import { descend, orderedNodes } from './nodes'
import { faceCount, hasFaces, type PrimitiveMesh, readSurface } from './primitive'

const MAX_MATERIALS = 2 ** 16

export interface FileSkin {
  joints: Node[]
  inverseBinds?: Float32Array
}

export interface SceneMesh {
  node: Node
  name: string
  /** The primitives, with those that use one list of vertices put together. */
  groups: PrimitiveMesh[][]
  /** False if a primitive lists the corners of its faces one by one. */
  indexed: boolean
  skin?: FileSkin
  /** The copies that EXT_mesh_gpu_instancing places, in the node's space. A plain node has one. */
  instances: mat4[]
}

export class GltfScene {
  /** Every node of the file, parents before children. */
  readonly order: Node[]
  /** The nodes with faces that the file shows: those of its scene, or all where it has none. */
  readonly meshNodes: Node[]
  /** The materials of the meshes that have been read. A face's material is an index into this list. */
  readonly materials: MaterialChoice[] = []
  /** A sentence on each thing in those meshes that is left out. */
  readonly notKept = new Set<string>()
  private readonly slots = new Map<string, number>()
  private readonly definitions: Map<Mesh | null, GLTF.IMeshPrimitive[] | undefined>

  static async of(file: GltfFile): Promise<GltfScene> {
    checkFaceCount(file)
    return new GltfScene(file, await readDocument(file))
  }

  private constructor(
    private readonly file: GltfFile,
    readonly document: Document,
  ) {
    const root = document.getRoot()
    const all = root.listNodes()
    const shown = file.json.scenes?.[file.json.scene ?? 0]?.nodes?.map(
      (node) => entry(file, 'nodes', node) && all[node],
    )
    this.definitions = new Map(root.listMeshes().map((mesh, index) => [mesh, file.json.meshes?.[index].primitives]))
    this.order = orderedNodes(file, document)
    const nodes = shown ? descend(shown) : this.order
    this.meshNodes = nodes.filter((node) => this.definitions.get(node.getMesh())?.some(hasFaces))
    if (this.meshNodes.length === 0) {
      throw new InputError({ file: file.path, message: 'It has no faces.', fix: 'Export it with its mesh.' })
    }
    for (const node of nodes) {
      if (this.definitions.get(node.getMesh())?.every(hasFaces) !== false) continue
      this.notKept.add(`The points and lines of mesh ${node.getName()} are left out.`)
    }
  }

  read(node: Node): SceneMesh {
    const [name, mesh, skin] = [node.getName(), node.getMesh() as Mesh, node.getSkin()] as const
    const place = `mesh ${name}`
    const morphWeights = node.getWeights().length > 0 ? node.getWeights() : mesh.getWeights()
    const primitives = mesh.listPrimitives()
    const groups = new Map<number, PrimitiveMesh[]>()
    let indexed = true
    for (const [index, definition] of (this.definitions.get(mesh) ?? []).entries()) {
      if (!hasFaces(definition)) continue
      const leaveOut = (message: string): void => void this.notKept.add(message)
      const options = { place, material: this.slotOf(definition), skinned: !!skin, morphWeights, leaveOut }
      const group = groups.get(definition.attributes.POSITION) ?? []
      group.push(readSurface(this.file, primitives[index], options))
      groups.set(definition.attributes.POSITION, group)
      indexed &&= definition.indices !== undefined
    }
    const binds = skin?.getInverseBindMatrices()
    const inverseBinds = binds ? usableFloats(this.file, binds, 'MAT4', `${place}, bind matrix`) : undefined
    return {
      ...{ node, name, groups: [...groups.values()], indexed, instances: instanceMatrices(this.file, node) },
      ...(skin && { skin: { joints: skin.listJoints(), inverseBinds } }),
    }
  }

  private slotOf(primitive: GLTF.IMeshPrimitive): number {
    const choice = materialChoice(this.file, primitive)
    const key = JSON.stringify(choice)
    if (!this.slots.has(key)) this.slots.set(key, this.materials.push(choice) - 1)
    if (this.slots.size > MAX_MATERIALS) throw damaged(this.file, undefined, `It has over ${MAX_MATERIALS} materials.`)
    return this.slots.get(key) as number
  }
}

/** Refuses a file with too many faces. The count comes from the JSON, so nothing has been unpacked yet. */
function checkFaceCount(file: GltfFile): void {
  const countOf = (accessor: number): number => entry(file, 'accessors', accessor).count
  let faces = 0
  let vertices = 0
  for (const node of file.json.nodes ?? []) {
    if (node.mesh === undefined) continue
    const copies = Math.max(1, ...instanceAccessors(node).map(countOf))
    const primitives = entry(file, 'meshes', node.mesh).primitives.filter(hasFaces)
    for (const { mode, indices, attributes } of primitives) {
      faces += copies * Math.max(1, faceCount(mode, countOf(indices ?? attributes.POSITION)))
    }
    for (const accessor of new Set(primitives.map(({ attributes }) => attributes.POSITION))) {
      vertices += copies * countOf(accessor)
    }
    if (faces > LIMITS.sourceTriangles || vertices > LIMITS.sourceTriangles * 3) {
      const limit = `${LIMITS.sourceTriangles / 1e6} million triangles or ${(LIMITS.sourceTriangles * 3) / 1e6} million vertices`
      throw new InputError({ file: file.path, message: `It has over ${limit}.`, fix: 'Export it with less detail.' })
    }
  }
}

function instanceMatrices(file: GltfFile, node: Node): mat4[] {
  const [translations, rotations, scales] = ['TRANSLATION', 'ROTATION', 'SCALE'].map((name) => {
    const accessor = node.getExtension<InstancedMesh>(INSTANCING)?.getAttribute(name)
    const type = name === 'ROTATION' ? 'VEC4' : 'VEC3'
    return accessor ? usableFloats(file, accessor, type, `mesh ${node.getName()}, instance`) : undefined
  })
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
