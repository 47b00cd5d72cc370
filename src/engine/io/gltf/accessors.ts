/** Decodes chosen accessors, by handing glTF-Transform a copy of the JSON that holds nothing else. */
import { Accessor, type GLTF, type TypedArray } from '@gltf-transform/core'
import { LIMITS } from '../../../shared/limits'
import { damaged, entry, type GltfFile, LocalIO, viewBytes } from './file'

const LARGEST_VALUE = 1e9
const DRACO = 'KHR_draco_mesh_compression'
const MESHOPT = 'EXT_meshopt_compression'

interface DracoData {
  bufferView: number
  attributes: Record<string, number>
}

type MeshoptData = GLTF.IBufferView & { count: number; byteStride: number }

/** The value that stands for 1 in each type of normalized integer. */
const NORMALIZED_ONE: Record<number, number> = { 5120: 127, 5121: 255, 5122: 32_767, 5123: 65_535 }

export class Accessors {
  private readonly checked = new Map<TypedArray, Float32Array>()

  constructor(
    private readonly file: GltfFile,
    private readonly arrays: Map<number, TypedArray>,
  ) {}

  /** The numbers as stored. The array is shared between callers. */
  raw(index: number, type: GLTF.AccessorType): TypedArray {
    const array = this.arrays.get(index)
    if (array && entry(this.file, 'accessors', index).type === type) return array
    throw damaged(this.file, `accessors[${index}]`, `It should hold ${type} values.`)
  }

  /** Finite numbers, with quantization undone. `what` names them in a message. */
  floats(index: number, type: GLTF.AccessorType, what: string): Float32Array {
    const array = this.raw(index, type)
    const known = this.checked.get(array)
    if (known) return known
    const floats = array instanceof Float32Array ? array : dequantize(array, entry(this.file, 'accessors', index))
    const bad = firstNonFinite(floats)
    if (bad >= 0) {
      const element = Math.floor(bad / Accessor.getElementSize(type))
      throw damaged(this.file, `${what} ${element}`, `It holds ${floats[bad]} in place of a usable number.`)
    }
    this.checked.set(array, floats)
    return floats
  }
}

function dequantize(array: TypedArray, { normalized, componentType }: GLTF.IAccessor): Float32Array {
  const floats = new Float32Array(array)
  const one = NORMALIZED_ONE[componentType]
  if (normalized) for (let i = 0; i < floats.length; i++) floats[i] = Math.max(floats[i] / one, -1)
  return floats
}

/** The first value that is not finite, counting one so large that arithmetic on it would overflow; else -1. */
export function firstNonFinite(values: ArrayLike<number>): number {
  for (let i = 0; i < values.length; i++) if (!(Math.abs(values[i]) <= LARGEST_VALUE)) return i
  return -1
}

/** For what the file's transforms have made of its numbers. */
export function checkPlaced(file: GltfFile, place: string, ...arrays: ArrayLike<number>[]): void {
  if (arrays.every((values) => firstNonFinite(values) < 0)) return
  throw damaged(file, place, 'Its transforms are not valid, or put it out of all range.')
}

/** `primitives` are those that the accessors belong to, since Draco keeps a primitive's data in one block. */
export async function decodeAccessors(
  file: GltfFile,
  indices: number[],
  primitives: GLTF.IMeshPrimitive[] = [],
): Promise<Accessors> {
  const wanted = [...new Set(indices)]
  const json = prunedJson(file, wanted, primitives)
  const io = new LocalIO()
  if (json.extensionsUsed?.includes(DRACO)) await (await import('./decoders')).addDraco(io)
  if (json.extensionsUsed?.includes(MESHOPT)) await (await import('./decoders')).addMeshopt(io)
  const decoded = (await io.readJSON({ json, resources: file.resources })).getRoot().listAccessors()
  return new Accessors(file, new Map(wanted.map((index, slot) => [index, decoded[slot].getArray() as TypedArray])))
}

function prunedJson(file: GltfFile, wanted: number[], primitives: GLTF.IMeshPrimitive[]): GLTF.IGLTF {
  const viewSlots = new Map<number, number>()
  const keepView = (index: number): number => {
    if (!viewSlots.has(index)) viewSlots.set(index, viewSlots.size)
    return viewSlots.get(index) as number
  }
  let bytes = 0
  const accessors = wanted.map((index) => {
    bytes += checkedSize(file, index)
    const accessor = { ...entry(file, 'accessors', index) }
    if (accessor.bufferView !== undefined) accessor.bufferView = keepView(accessor.bufferView)
    if (!accessor.sparse) return accessor
    accessor.sparse = structuredClone(accessor.sparse)
    for (const part of [accessor.sparse.indices, accessor.sparse.values]) {
      part.bufferView = keepView(part.bufferView)
      part.byteOffset ??= 0
    }
    return accessor
  })
  const slots = new Map(wanted.map((index, slot) => [index, slot]))
  const packed = primitives.flatMap((primitive) => dracoPrimitive(primitive, slots, keepView))
  const bufferViews = [...viewSlots.keys()].map((index) => {
    const view = entry(file, 'bufferViews', index)
    const meshopt = (view.extensions?.[MESHOPT] ?? view.extensions?.KHR_meshopt_compression) as MeshoptData | undefined
    viewBytes(file, meshopt ?? view)
    if (meshopt) bytes += meshopt.count * meshopt.byteStride
    return meshopt ? { ...view, extensions: { [MESHOPT]: meshopt } } : view
  })
  if (bytes > LIMITS.sourceBytes) {
    throw damaged(file, undefined, `Its data unpacks to over ${LIMITS.sourceBytes / 1024 ** 3} GB.`)
  }
  const extensionsUsed = packed.length > 0 ? [DRACO] : []
  if (bufferViews.some((view) => view.extensions?.[MESHOPT])) extensionsUsed.push(MESHOPT)
  const meshes = [{ primitives: packed }]
  return { asset: { version: '2.0' }, extensionsUsed, buffers: file.json.buffers, bufferViews, accessors, meshes }
}

/** The primitive cut down to its wanted attributes, if Draco holds them. */
function dracoPrimitive(
  primitive: GLTF.IMeshPrimitive,
  slots: Map<number, number>,
  keepView: (index: number) => number,
): GLTF.IMeshPrimitive[] {
  const draco = primitive.extensions?.[DRACO] as DracoData | undefined
  if (!draco) return []
  const attributes: Record<string, number> = {}
  const packed: DracoData = { bufferView: keepView(draco.bufferView), attributes: {} }
  for (const [name, id] of Object.entries(draco.attributes)) {
    const slot = slots.get(primitive.attributes[name])
    if (slot === undefined) continue
    attributes[name] = slot
    packed.attributes[name] = id
  }
  return [{ attributes, indices: slots.get(primitive.indices ?? -1), extensions: { [DRACO]: packed } }]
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
