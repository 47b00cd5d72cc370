import {
  type Accessor,
  Document,
  type Skin as FileSkin,
  type GLTF,
  type JSONDocument,
  type Node,
  type Primitive,
  type Scene,
  type TypedArray,
  VertexLayout,
  type vec3,
  type vec4,
} from '@gltf-transform/core'
import { mat4 } from 'gl-matrix'
import type { Clip, Cloth, GltfJson, Material, Rig, Skin } from '../../../shared/model'
import { fileToEngine, matrixAt, worldMatrices } from '../../core/geometry/rig'
import { rigInFile } from '../../core/geometry/rigify'
import { type DrawArrays, drawArrays } from './draw-arrays'
import { LocalIO } from './file'
import { heaviestInfluences, renumberBones } from './influences'
import { EXTRA_BONE } from './nodes'
import { MaterialWriter } from './write-materials'

export interface GlbMesh {
  name: string
  mesh: Cloth
  skin: Skin
  /** The `extras` of the mesh's node. */
  extras?: GltfJson
}

interface GlbContent {
  /** The skeleton. Its nodes are the file's first, with the same indices. */
  rig: Rig
  /** In engine space at rest, and written in the space of the rig's file. A file with none is a clip pack. */
  meshes: GlbMesh[]
  materials: Material[]
  clips?: Clip[]
  /** The `extras` and `extensions` of the file's root. The extensions are listed as used and not as required. */
  extras?: GltfJson
  extensions?: GltfJson
}

/** Adds what a `Document` has no place for to the JSON, before it is packed. */
class AmendingIO extends LocalIO {
  constructor(private readonly amend: (json: GLTF.IGLTF) => void) {
    super()
  }

  override async writeJSON(...given: Parameters<LocalIO['writeJSON']>): Promise<JSONDocument> {
    const written = await super.writeJSON(...given)
    this.amend(written.json)
    return written
  }
}

/** Writes an uncompressed GLB. The same content gives the same bytes. */
export async function writeGlb(content: GlbContent): Promise<Uint8Array> {
  const { rig, meshes, materials, clips = [], extras, extensions = {} } = content
  const document = new Document()
  document.createBuffer()
  const scene = document.createScene('Scene')
  document.getRoot().setDefaultScene(scene).getAsset().generator = 'Garment Studio'
  // Clips are bound to the engine's hierarchy.
  const nodes = addNodes(document, scene, clips.length > 0 ? rig : rigInFile(rig))
  const fileSkin = addSkin(document, rig, nodes)
  const jointOfNode = rig.names.map((_, node) => rig.joints.indexOf(node))
  const materialWriter = new MaterialWriter(document)
  const uses: object[] = []
  for (const { name, mesh, skin, extras = {} } of meshes) {
    // A game may move the mesh to a node of its own, so the add-on's data is on the mesh too.
    const forAddon = Object.entries(extras).filter(([key]) => key.startsWith('garment_studio'))
    const fileMesh = document.createMesh(name).setExtras(Object.fromEntries(forAddon))
    const targetNames = mesh.targets?.map((target) => target.name) ?? []
    fileMesh.setWeights(targetNames.map(() => 0))
    for (const arrays of await drawArrays(
      mesh,
      renumberBones(heaviestInfluences([skin]), jointOfNode),
      materials,
      rig,
    )) {
      fileMesh.addPrimitive(addPrimitive(document, arrays, targetNames))
      uses.push(materials[arrays.material] ? materialWriter.use(materials[arrays.material]) : {})
    }
    scene.addChild(document.createNode(name).setMesh(fileMesh).setSkin(fileSkin).setExtras(extras))
  }
  for (const clip of clips) addClip(document, clip, nodes)
  const io = new AmendingIO((json) => {
    if (extras) json.extras = extras
    if (Object.keys(extensions).length > 0) json.extensions = extensions
    materialWriter.finish(json)
    const primitives = json.meshes?.flatMap((mesh) => mesh.primitives) ?? []
    for (const [index, primitive] of primitives.entries()) Object.assign(primitive, uses[index])
    const used = new Set([...Object.keys(extensions), ...materialWriter.extensionsUsed])
    if (used.size > 0) json.extensionsUsed = [...used]
  })
  return io.setVertexLayout(VertexLayout.SEPARATE).writeBinary(document)
}

function addAccessor(document: Document, type: GLTF.AccessorType, values: ArrayBufferView): Accessor {
  const [buffer] = document.getRoot().listBuffers()
  return document
    .createAccessor('', buffer)
    .setType(type)
    .setArray(values as TypedArray)
}

/** Never sparse: sparse accessors would share one buffer view, and Godot 4.6 refuses any that does not fill its own. */
function addOffsets(document: Document, offsets: Float32Array): Accessor {
  return addAccessor(document, 'VEC3', offsets)
}

function addNodes(document: Document, scene: Scene, { names, parents, rest, bodyNodes = Infinity }: Rig): Node[] {
  const nodes = names.map((name, node) =>
    document
      .createNode(name)
      .setExtras(node < bodyNodes ? {} : { [EXTRA_BONE]: true })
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
    mat4.multiply(matrixAt(inverseBinds, joint), matrix, fileToEngine(rig))
  })
  return skin.setInverseBindMatrices(addAccessor(document, 'MAT4', inverseBinds))
}

function addPrimitive(document: Document, arrays: DrawArrays, targetNames: string[]): Primitive {
  const { indices, attributes, skin, targets } = arrays
  const primitive = document
    .createPrimitive()
    .setIndices(
      addAccessor(
        document,
        'SCALAR',
        attributes.POSITION.values.length / 3 < 2 ** 16 ? new Uint16Array(indices) : indices,
      ),
    )
    .setAttribute('JOINTS_0', addAccessor(document, 'VEC4', skin.joints))
    .setAttribute('WEIGHTS_0', addAccessor(document, 'VEC4', skin.weights))
  for (const [name, { size, values }] of Object.entries(attributes)) {
    primitive.setAttribute(
      name,
      addAccessor(document, size > 1 ? (`VEC${size}` as GLTF.AccessorType) : 'SCALAR', values),
    )
  }
  for (const [index, target] of targets.entries()) {
    primitive.addTarget(
      document
        .createPrimitiveTarget(targetNames[index])
        .setAttribute('POSITION', addOffsets(document, target.positions))
        .setAttribute('NORMAL', addOffsets(document, target.normals)),
    )
  }
  return primitive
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
