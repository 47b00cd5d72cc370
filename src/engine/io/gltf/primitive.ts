/** Turns one primitive into cloth, in the mesh's own space. */
import type { Accessor, GLTF, Primitive } from '@gltf-transform/core'
import { type Attributes, type Cloth, INFLUENCES, type MorphTarget, type Skin } from '../../../shared/model'
import { countUpTo } from '../../core/geometry/join'
import { firstNonFinite, floatsOf, isUsable, usableFloats } from './document'
import { damaged, type GltfFile } from './file'
import { heaviestInfluences } from './influences'

const TRIANGLES = 4
const STRIP = 5
/** The attributes that are carried by name, and the types that glTF allows each. */
const CARRIED = /^(NORMAL VEC3|TANGENT VEC4|TEXCOORD_[1-9]\d? VEC2|COLOR_\d\d? VEC[34]|_.* (SCALAR|VEC[234]))$/
const READ_APART = /^(POSITION|TEXCOORD_0|JOINTS_\d+|WEIGHTS_\d+)$/

/** A primitive, with a wedge for each of its vertices. */
export interface PrimitiveMesh extends Cloth {
  /** The primitive's weights. Their joints are indices into the glTF skin's joint list. */
  skin?: Skin
}

interface PrimitiveOptions {
  /** The mesh's name, for messages. */
  place: string
  material: number
  skinned: boolean
  morphWeights: number[]
  /** Called with a sentence on each thing that is left out. */
  leaveOut(message: string): void
}

/** Whether a primitive has faces. Points and lines have none. */
export function hasFaces({ mode = TRIANGLES, attributes }: GLTF.IMeshPrimitive): boolean {
  return mode >= TRIANGLES && attributes.POSITION !== undefined
}

export function faceCount(mode: number | undefined, corners: number): number {
  return (mode ?? TRIANGLES) === TRIANGLES ? Math.floor(corners / 3) : Math.max(0, corners - 2)
}

export function readSurface(file: GltfFile, primitive: Primitive, options: PrimitiveOptions): PrimitiveMesh {
  const { place } = options
  const stored = usableFloats(file, primitive.getAttribute('POSITION'), 'VEC3', `${place}, vertex`)
  const count = stored.length / 3
  const perVertex = (accessor: Accessor | null, type: string, what: string): Float32Array => {
    const values = usableFloats(file, accessor, type, `${place}, ${what}`)
    if (accessor?.getCount() === count) return values
    throw damaged(file, place, 'Its attributes have different numbers of vertices.')
  }
  const listed = primitive.getIndices()?.getArray()
  const corners = listed ? new Uint32Array(listed) : countUpTo(count)
  const outside = firstAtLeast(corners, count)
  if (outside >= 0) throw damaged(file, place, `A face uses vertex ${corners[outside]}, but there are only ${count}.`)
  const indices = triangulate(primitive.getMode(), corners)
  const uvs = primitive.getAttribute('TEXCOORD_0')
  const sets = []
  for (
    let set = 0;
    options.skinned && primitive.getAttribute(`JOINTS_${set}`) && primitive.getAttribute(`WEIGHTS_${set}`);
    set++
  ) {
    sets.push({
      joints: perVertex(primitive.getAttribute(`JOINTS_${set}`), 'VEC4', 'bones of vertex'),
      weights: perVertex(primitive.getAttribute(`WEIGHTS_${set}`), 'VEC4', 'weights of vertex'),
    })
  }
  if (sets[1]?.weights.some(Boolean))
    options.leaveOut(`Each vertex of ${place} keeps only its ${INFLUENCES} heaviest bones.`)
  return {
    ...readTargets(primitive, stored, options, (accessor) => perVertex(accessor, 'VEC3', 'shape key vertex')),
    indices,
    wedges: indices,
    uvs: uvs ? perVertex(uvs, 'VEC2', 'UV') : new Float32Array(count * 2),
    attributes: readAttributes(primitive, count, options),
    faceMaterials: new Uint16Array(indices.length / 3).fill(options.material),
    skin: sets.length > 0 ? heaviestInfluences(sets) : undefined,
  }
}

/**
 * Reads the morph targets. A target's default weight is applied to the shape that is fitted and checked, and the target
 * keeps the remainder.
 */
function readTargets(
  primitive: Primitive,
  stored: Float32Array,
  { place, morphWeights, leaveOut }: PrimitiveOptions,
  offsetsOf: (accessor: Accessor) => Float32Array,
): Pick<Cloth, 'positions' | 'targets'> {
  let positions = stored
  const targets: MorphTarget[] = []
  for (const [index, target] of primitive.listTargets().entries()) {
    // The library names a target by its number where the file gives no name. Godot then calls it morph_<number>.
    let name = target.getName() === String(index) ? `morph_${index}` : String(target.getName())
    if (targets.some((other) => other.name === name)) name += `_${index}`
    const accessor = target.getAttribute('POSITION')
    const offsets = accessor ? offsetsOf(accessor) : new Float32Array(stored.length)
    const weight = morphWeights[index] || 0
    if (weight) {
      positions = positions.map((value, i) => value + weight * offsets[i])
      leaveOut(`The morph target ${name} of ${place} is set to ${weight}. That shape is kept as the one at 0.`)
    }
    const others = target
      .listSemantics()
      .filter((semantic) => !accessor || !/^(POSITION|NORMAL|TANGENT)$/.test(semantic))
    if (others.length > 0) leaveOut(`What the morph target ${name} does to ${others.join(' and ')} is left out.`)
    targets.push({ name, positions: weight ? offsets.map((value) => value * (1 - weight)) : offsets })
  }
  return { positions, targets: targets.length > 0 ? targets : undefined }
}

function readAttributes(primitive: Primitive, count: number, { place, leaveOut }: PrimitiveOptions): Attributes {
  const attributes: Attributes = {}
  for (const name of primitive.listSemantics().filter((semantic) => !READ_APART.test(semantic))) {
    const accessor = primitive.getAttribute(name) as Accessor
    if (!CARRIED.test(`${name} ${accessor.getType()}`) || accessor.getCount() !== count) {
      leaveOut(
        `The attribute ${name} of ${place} is left out, because its name, type or length is not one that can be kept.`,
      )
      continue
    }
    const values = floatsOf(accessor)
    // Exporters write NaN for the normals and tangents of faces with no area, which is no reason to refuse a file.
    const usable = firstNonFinite(values) < 0 ? values : values.map((value) => (isUsable(value) ? value : 0))
    attributes[name] = { size: accessor.getElementSize(), values: usable }
  }
  return attributes
}

function firstAtLeast(values: Uint32Array, limit: number): number {
  for (let i = 0; i < values.length; i++) if (values[i] >= limit) return i
  return -1
}

function triangulate(mode: number, corners: Uint32Array): Uint32Array {
  const faces = faceCount(mode, corners.length)
  if (mode === TRIANGLES) return corners.subarray(0, faces * 3)
  const indices = new Uint32Array(faces * 3)
  let used = 0
  for (let face = 0; face < faces; face++) {
    const turn = mode === STRIP ? face % 2 : 0
    const a = corners[mode === STRIP ? face : 0]
    const b = corners[face + 1 + turn]
    const c = corners[face + 2 - turn]
    // Strips are joined to each other by faces that repeat a vertex.
    if (a === b || b === c || a === c) continue
    indices[used++] = a
    indices[used++] = b
    indices[used++] = c
  }
  return indices.subarray(0, used)
}
