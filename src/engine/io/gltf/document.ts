/** Decodes a file's meshes, or some of its clips, into a glTF-Transform `Document`, once their sizes have been checked. */
import { Accessor, type Document, type GLTF, MathUtils } from '@gltf-transform/core'
import { LIMITS } from '../../../shared/limits'
import { damaged, entry, type GltfFile, LocalIO, nodeName, viewBytes } from './file'

const LARGEST_VALUE = 1e9
const DRACO = 'KHR_draco_mesh_compression'
const MESHOPT = 'EXT_meshopt_compression'
export const INSTANCING = 'EXT_mesh_gpu_instancing'

type MeshoptData = GLTF.IBufferView & { count: number; byteStride: number }

/**
 * The document has all of the file's nodes, in its order, and then either its meshes and skins or else the accessors
 * with the numbers in `only`, in the file's order. A pack has thousands of accessors, and decoding them all would take
 * longer than a whole run. Materials are left out: they pass through as JSON. So are scenes, for which the library
 * would take a node from its parent.
 */
export async function readDocument(file: GltfFile, only?: number[]): Promise<Document> {
  const { buffers, meshes = [], skins = [] } = file.json
  const nodes = checkedNodes(file)
  const primitives = only ? [] : meshes.flatMap((mesh) => mesh.primitives)
  const wanted = only ?? [
    ...primitives.flatMap(({ indices, attributes, targets = [] }) => [
      indices,
      ...[attributes, ...targets].flatMap(Object.values),
    ]),
    ...skins.map((skin) => skin.inverseBindMatrices),
    ...nodes.flatMap((node) => instanceAccessors(node)),
  ]
  const dracoViews = primitives.flatMap(({ extensions }) => (extensions?.[DRACO] as GLTF.IAccessor)?.bufferView ?? [])
  const data = checkedData(file, wanted, dracoViews)
  const extensionsUsed = [
    ...(dracoViews.length > 0 ? [DRACO] : []),
    ...(data.bufferViews.some((view) => view.extensions?.[MESHOPT]) ? [MESHOPT] : []),
    ...(!only && nodes.some((node) => node.extensions?.[INSTANCING]) ? [INSTANCING] : []),
  ]
  const io = new LocalIO()
  if (extensionsUsed.length > 0) await (await import('./decoders')).addDecoders(io, extensionsUsed)
  const content = only ? {} : { meshes, skins }
  const json = { asset: { version: '2.0' }, extensionsUsed, buffers, nodes, ...data, ...content }
  return io.readJSON({ json, resources: file.resources })
}

export function instanceAccessors({ extensions }: GLTF.INode): number[] {
  return Object.values((extensions?.[INSTANCING] as GLTF.IMeshPrimitive | undefined)?.attributes ?? {})
}

/**
 * Checks the nodes and gives each a name. glTF-Transform would ignore a reference that leads nowhere, and a second
 * parent.
 */
function checkedNodes(file: GltfFile): GLTF.INode[] {
  const children = new Set<number>()
  return (file.json.nodes ?? []).map((node, index) => {
    for (const child of node.children ?? []) {
      const place = `node ${nodeName(file, child)}`
      if (children.has(child)) throw damaged(file, place, 'It has two parents, or the nodes form a cycle.')
      children.add(child)
    }
    if (node.skin !== undefined) for (const joint of entry(file, 'skins', node.skin).joints) entry(file, 'nodes', joint)
    return { ...node, name: nodeName(file, index) }
  })
}

/**
 * Checks the wanted accessors and their buffer views, and keeps them at their own indices. glTF-Transform skips the
 * holes between them.
 */
function checkedData(file: GltfFile, wanted: (number | undefined)[], dracoViews: number[]) {
  const accessors: GLTF.IAccessor[] = []
  const bufferViews: GLTF.IBufferView[] = []
  const views = new Set(dracoViews)
  let bytes = 0
  for (const index of new Set(wanted)) {
    if (index === undefined) continue
    bytes += checkedSize(file, index)
    const accessor = entry(file, 'accessors', index)
    const sparse = accessor.sparse && structuredClone(accessor.sparse)
    // Sparse indices and values need an explicit offset, or glTF-Transform would read them at the accessor's.
    for (const part of sparse ? [sparse.indices, sparse.values] : []) part.byteOffset ??= 0
    for (const part of [accessor, sparse?.indices, sparse?.values]) {
      if (part?.bufferView !== undefined) views.add(part.bufferView)
    }
    accessors[index] = { ...accessor, sparse }
  }
  for (const index of views) {
    const view = entry(file, 'bufferViews', index)
    const meshopt = (view.extensions?.[MESHOPT] ?? view.extensions?.KHR_meshopt_compression) as MeshoptData | undefined
    viewBytes(file, meshopt ?? view)
    if (meshopt) bytes += meshopt.count * meshopt.byteStride
    bufferViews[index] = meshopt ? { ...view, extensions: { [MESHOPT]: meshopt } } : view
  }
  if (bytes <= LIMITS.sourceBytes) return { accessors, bufferViews }
  throw damaged(file, undefined, `Its data unpacks to over ${LIMITS.sourceBytes / 1024 ** 3} GB.`)
}

/** An accessor's size in bytes, once it is known to lie inside its buffer view. */
function checkedSize(file: GltfFile, index: number): number {
  const { type, componentType, count, bufferView, byteOffset = 0, sparse } = entry(file, 'accessors', index)
  const elementBytes = Accessor.getElementSize(type) * Accessor.getComponentSize(componentType)
  let fits = Number.isInteger(count) && count >= 0 && byteOffset >= 0 && (sparse?.count ?? 0) <= count
  if (bufferView !== undefined) {
    const { byteStride = elementBytes, byteLength } = entry(file, 'bufferViews', bufferView)
    fits &&= byteOffset + (count - 1) * byteStride + elementBytes <= byteLength
  }
  if (!fits) throw damaged(file, `accessors[${index}]`, 'It runs past the end of its data.')
  return count * elementBytes
}

/** An accessor's numbers with quantization undone. The array may be the accessor's own. */
export function floatsOf(accessor: Accessor): Float32Array {
  const array = accessor.getArray() ?? []
  if (array instanceof Float32Array) return array
  const floats = new Float32Array(array)
  if (!accessor.getNormalized()) return floats
  const step = MathUtils.decodeNormalizedInt(1, accessor.getComponentType())
  for (let i = 0; i < floats.length; i++) floats[i] = Math.max(floats[i] * step, -1)
  return floats
}

/** Reads an accessor, which must hold finite numbers of the given type. `what` names an element in a message. */
export function usableFloats(file: GltfFile, accessor: Accessor | null, type: string, what: string): Float32Array {
  if (accessor?.getType() !== type) throw damaged(file, what, `It should hold ${type} values.`)
  const floats = floatsOf(accessor)
  const bad = firstNonFinite(floats)
  if (bad < 0) return floats
  const element = Math.floor(bad / accessor.getElementSize())
  throw damaged(file, `${what} ${element}`, `It holds ${floats[bad]} in place of a usable number.`)
}

export const isUsable = (value: number): boolean => Math.abs(value) <= LARGEST_VALUE

/**
 * Returns the index of the first value that is not finite, or so large that arithmetic on it would overflow; else -1.
 */
export function firstNonFinite(values: ArrayLike<number>): number {
  for (let i = 0; i < values.length; i++) if (!(Math.abs(values[i]) <= LARGEST_VALUE)) return i
  return -1
}

/** Checks that positions are still finite after the file's transforms have been applied. */
export function checkPlaced(file: { path: string }, place: string, ...arrays: ArrayLike<number>[]): void {
  if (arrays.every((values) => firstNonFinite(values) < 0)) return
  throw damaged(file, place, 'Its transforms are not valid, or put it out of all range.')
}
