/** Turns one primitive's accessors into triangles, in the mesh's own space. */
import type { GLTF } from '@gltf-transform/core'
import { INFLUENCES, type MorphTarget, type Skin } from '../../../shared/model'
import type { Accessors } from './accessors'
import { damaged, type GltfFile } from './file'
import { heaviestInfluences } from './influences'
import { materialMapping, type UvMapping } from './materials'

const TRIANGLES = 4
const STRIP = 5

/** The accessors of a primitive that are worth decoding. */
interface PrimitivePlan {
  /** The mesh, for messages. */
  place: string
  source: GLTF.IMeshPrimitive
  mapping: UvMapping
  uvs?: number
  influences: { joints: number; weights: number }[]
  morphs: { name: string; offsets: number; weight: number }[]
}

export interface Triangles {
  positions: Float32Array
  indices: Uint32Array
  /** Two numbers a vertex. */
  uvs: Float32Array
  /** Its joints count along the skin's joint list. */
  skin?: Skin
  targets: MorphTarget[]
}

/** Points and lines have no faces. */
export function hasFaces({ mode = TRIANGLES, attributes }: GLTF.IMeshPrimitive): boolean {
  return mode >= TRIANGLES && attributes.POSITION !== undefined
}

export function faceCount({ mode = TRIANGLES }: GLTF.IMeshPrimitive, corners: number): number {
  return mode === TRIANGLES ? Math.floor(corners / 3) : Math.max(0, corners - 2)
}

export function planPrimitive(
  file: GltfFile,
  source: GLTF.IMeshPrimitive,
  {
    place,
    skinned,
    morphWeights,
    targetNames,
  }: { place: string; skinned: boolean; morphWeights: number[]; targetNames: unknown },
): PrimitivePlan {
  const { attributes, targets = [] } = source
  const mapping = materialMapping(file, source.material)
  const influences = []
  for (let set = 0; skinned && `JOINTS_${set}` in attributes && `WEIGHTS_${set}` in attributes; set++) {
    influences.push({ joints: attributes[`JOINTS_${set}`], weights: attributes[`WEIGHTS_${set}`] })
  }
  const morphs = targets
    .map((target, index) => ({
      name: String((Array.isArray(targetNames) && targetNames[index]) || `morph_${index}`),
      offsets: target.POSITION,
      weight: morphWeights[index] ?? 0,
    }))
    .filter(({ offsets }) => offsets !== undefined)
  const uvs = attributes[`TEXCOORD_${mapping.texCoord}`] ?? attributes.TEXCOORD_0
  return { place, source, mapping, uvs, influences, morphs }
}

export function accessorsOf({ source, uvs, influences, morphs }: PrimitivePlan): number[] {
  const weights = influences.flatMap((set) => [set.joints, set.weights])
  const all = [source.attributes.POSITION, source.indices, uvs, ...weights, ...morphs.map((morph) => morph.offsets)]
  return all.filter((index) => index !== undefined)
}

export function readTriangles(file: GltfFile, plan: PrimitivePlan, accessors: Accessors): Triangles {
  const { place, source } = plan
  let positions = accessors.floats(source.attributes.POSITION, 'VEC3', `${place}, vertex`)
  const count = positions.length / 3
  const perVertex = <T extends ArrayLike<number>>(values: T, size: number): T => {
    if (values.length === count * size) return values
    throw damaged(file, place, 'Its attributes have different numbers of vertices.')
  }
  const targets = plan.morphs.map(({ name, offsets, weight }) => {
    const shape = perVertex(accessors.floats(offsets, 'VEC3', `${place}, shape key vertex`), 3)
    if (weight) positions = positions.map((value, i) => value + weight * shape[i])
    return { name, positions: weight ? shape.map((value) => value * (1 - weight)) : shape }
  })
  const corners =
    source.indices === undefined
      ? new Uint32Array(count).map((_, corner) => corner)
      : new Uint32Array(accessors.raw(source.indices, 'SCALAR'))
  const outside = firstAtLeast(corners, count)
  if (outside >= 0) throw damaged(file, place, `A face uses vertex ${corners[outside]}, but there are only ${count}.`)
  const uvs =
    plan.uvs === undefined
      ? new Float32Array(count * 2)
      : mapUvs(perVertex(accessors.floats(plan.uvs, 'VEC2', `${place}, UV`), 2), plan.mapping)
  const sets = plan.influences.map(({ joints, weights }) => ({
    joints: perVertex(accessors.raw(joints, 'VEC4'), INFLUENCES),
    weights: perVertex(accessors.floats(weights, 'VEC4', `${place}, weights of vertex`), INFLUENCES),
  }))
  const skin = sets.length > 0 ? heaviestInfluences(sets) : undefined
  return { positions, indices: triangulate(source, corners), uvs, skin, targets }
}

function firstAtLeast(values: Uint32Array, limit: number): number {
  for (let i = 0; i < values.length; i++) if (values[i] >= limit) return i
  return -1
}

function triangulate(source: GLTF.IMeshPrimitive, corners: Uint32Array): Uint32Array {
  const faces = faceCount(source, corners.length)
  if ((source.mode ?? TRIANGLES) === TRIANGLES) return corners.subarray(0, faces * 3)
  const indices = new Uint32Array(faces * 3)
  let used = 0
  for (let face = 0; face < faces; face++) {
    const turn = source.mode === STRIP ? face % 2 : 0
    const a = corners[source.mode === STRIP ? face : 0]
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

function mapUvs(uvs: Float32Array, { offset, rotation, scale }: UvMapping): Float32Array {
  if (rotation === 0 && offset[0] === 0 && offset[1] === 0 && scale[0] === 1 && scale[1] === 1) return uvs
  const cos = Math.cos(rotation)
  const sin = Math.sin(rotation)
  const mapped = new Float32Array(uvs.length)
  for (let i = 0; i < uvs.length; i += 2) {
    const u = uvs[i] * scale[0]
    const v = uvs[i + 1] * scale[1]
    mapped[i] = offset[0] + cos * u + sin * v
    mapped[i + 1] = offset[1] - sin * u + cos * v
  }
  return mapped
}
