import {
  type Accessor,
  Document,
  type Skin as FileSkin,
  type GLTF,
  type Node,
  type Primitive,
  type Scene,
  type TypedArray,
  VertexLayout,
  type vec3,
  type vec4,
} from '@gltf-transform/core'
import { mat4 } from 'gl-matrix'
import type { Clip, Cloth, Material, Rig, Skin } from '../../../shared/model'
import { GLTF_TO_ENGINE, matrixAt, worldMatrices } from '../../core/geometry/rig'
import { type DrawArrays, drawArrays } from './draw-arrays'
import { LocalIO } from './file'
import { heaviestInfluences, renumberBones } from './influences'
import { materialWriter } from './write-materials'

export interface GlbMesh {
  name: string
  mesh: Cloth
  skin: Skin
}

interface GlbContent {
  rig: Rig
  /** In engine space, in the rig's rest pose. A file with none is a clip pack. */
  meshes: GlbMesh[]
  materials: Material[]
  clips?: Clip[]
}

/** An uncompressed GLB with double-sided materials. The same content gives the same bytes. */
export async function writeGlb({ rig, meshes, materials, clips = [] }: GlbContent): Promise<Uint8Array> {
  const document = new Document()
  document.createBuffer()
  const scene = document.createScene('Scene')
  document.getRoot().setDefaultScene(scene).getAsset().generator = 'Garment Studio'
  const nodes = addNodes(document, scene, rig)
  const fileSkin = addSkin(document, rig, nodes)
  const jointOfNode = rig.names.map((_, node) => rig.joints.indexOf(node))
  const material = materialWriter(document, materials)
  for (const { name, mesh, skin } of meshes) {
    const fileMesh = document.createMesh(name)
    for (const arrays of await drawArrays(mesh, renumberBones(heaviestInfluences([skin]), jointOfNode), materials)) {
      const primitive = addPrimitive(document, arrays)
      fileMesh.addPrimitive(materials[arrays.material] ? primitive.setMaterial(material(arrays.material)) : primitive)
    }
    scene.addChild(document.createNode(name).setMesh(fileMesh).setSkin(fileSkin))
  }
  for (const clip of clips) addClip(document, clip, nodes)
  return new LocalIO().setVertexLayout(VertexLayout.SEPARATE).writeBinary(document)
}

function addAccessor(document: Document, type: GLTF.AccessorType, values: ArrayBufferView): Accessor {
  const [buffer] = document.getRoot().listBuffers()
  return document
    .createAccessor('', buffer)
    .setType(type)
    .setArray(values as TypedArray)
}

function addNodes(document: Document, scene: Scene, { names, parents, rest }: Rig): Node[] {
  const nodes = names.map((name, node) =>
    document
      .createNode(name)
      .setTranslation([...rest.translations.subarray(node * 3, node * 3 + 3)] as vec3)
      .setRotation([...rest.rotations.subarray(node * 4, node * 4 + 4)] as vec4)
      .setScale([...rest.scales.subarray(node * 3, node * 3 + 3)] as vec3),
  )
  // glTF wants one node above all of a skin's joints.
  const top = parents.lastIndexOf(-1) > 0 ? document.createNode('Skeleton') : undefined
  if (top) scene.addChild(top)
  for (const [index, node] of nodes.entries()) (nodes[parents[index]] ?? top ?? scene).addChild(node)
  return nodes
}

function addSkin(document: Document, rig: Rig, nodes: Node[]): FileSkin {
  const skin = document.createSkin()
  const world = worldMatrices(rig)
  const inverseBinds = new Float32Array(rig.joints.length * 16)
  rig.joints.forEach((node, joint) => {
    skin.addJoint(nodes[node])
    const matrix = matrixAt(world, node)
    mat4.invert(matrix, matrix)
    mat4.multiply(matrixAt(inverseBinds, joint), matrix, GLTF_TO_ENGINE)
  })
  return skin.setInverseBindMatrices(addAccessor(document, 'MAT4', inverseBinds))
}

function addPrimitive(document: Document, { indices, positions, normals, uvs, tangents, skin }: DrawArrays): Primitive {
  const primitive = document
    .createPrimitive()
    .setIndices(addAccessor(document, 'SCALAR', positions.length / 3 < 2 ** 16 ? new Uint16Array(indices) : indices))
    .setAttribute('POSITION', addAccessor(document, 'VEC3', positions))
    .setAttribute('NORMAL', addAccessor(document, 'VEC3', normals))
    .setAttribute('TEXCOORD_0', addAccessor(document, 'VEC2', uvs))
    .setAttribute('JOINTS_0', addAccessor(document, 'VEC4', skin.joints))
    .setAttribute('WEIGHTS_0', addAccessor(document, 'VEC4', skin.weights))
  return tangents ? primitive.setAttribute('TANGENT', addAccessor(document, 'VEC4', tangents)) : primitive
}

function addClip(document: Document, { name, tracks }: Clip, nodes: Node[]): void {
  const animation = document.createAnimation(name)
  const inputs = new Map<Float32Array, Accessor>()
  for (const { node, path, interpolation, times, values } of tracks) {
    const input = inputs.get(times) ?? addAccessor(document, 'SCALAR', times)
    inputs.set(times, input)
    const output = addAccessor(document, path === 'rotation' ? 'VEC4' : 'VEC3', values)
    const sampler = document.createAnimationSampler().setInput(input).setOutput(output).setInterpolation(interpolation)
    const channel = document.createAnimationChannel().setSampler(sampler).setTargetNode(nodes[node]).setTargetPath(path)
    animation.addSampler(sampler).addChannel(channel)
  }
}
