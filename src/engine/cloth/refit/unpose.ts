/** Brings cloth from the pose that it was worn in to the rest pose. */
import { mat3, mat4, vec3 } from 'gl-matrix'
import type { Mesh } from '../../../shared/model'
import { matrixAt } from '../../core/geometry/rig'
import { interpolate } from '../../core/geometry/triangle'
import { findCarrier } from '../skin/carrier'
import type { ClothGraph } from '../skin/cloth-graph'
import type { WeightField } from '../skin/weight-field'
import type { WornBody } from './worn-body'
import { wornWeights } from './worn-weights'

/** Cloth keeps its own shape over this many metres, and over more for each share of volume that skinning loses. */
const STIFF_REACH = 0.015
const STIFF_REACH_PER_LOSS = 1
const PASSES = 120
const OVERSHOOT = 1.8

export interface Unposed {
  positions: Float32Array
  /** For each limb, whether it carries any of the cloth. */
  isWorn: boolean[]
}

/** `alter` may move the vertices that carry the rest, once they are in the rest pose. */
export async function unpose(
  cloth: Mesh,
  worn: WornBody,
  alter?: (carrier: Mesh, field: WeightField) => void,
): Promise<Unposed> {
  const carrier = await findCarrier(cloth)
  const { positions: before, indices } = carrier.mesh
  const { field, graph, isWorn } = wornWeights(carrier.mesh, worn)
  const after = new Float32Array(before.length)
  const turns = new Float32Array(before.length * 3)
  const holds = new Float32Array(field.count)
  for (let vertex = 0; vertex < field.count; vertex++) {
    const { inverse, loss } = inverseSkinning(field, vertex, worn.matrices)
    const [from, to] = [vertex * 3, vertex * 3 + 3]
    vec3.transformMat4(after.subarray(from, to), before.subarray(from, to), inverse)
    turns.set(withoutSwelling(inverse, loss), vertex * 9)
    holds[vertex] = 1.5 * (graph.meanEdge / ((STIFF_REACH + STIFF_REACH_PER_LOSS * loss) * worn.size)) ** 2
  }
  keepShape(before, after, turns, graph, holds)
  alter?.({ positions: after, indices }, field)

  const positions = cloth.positions.slice()
  carrier.vertices.forEach((vertex, own) => {
    positions.set(after.subarray(own * 3, own * 3 + 3), vertex * 3)
  })
  for (const { vertex, face, u, v } of carrier.followers) {
    const [a, b, c] = [indices[face * 3] * 9, indices[face * 3 + 1] * 9, indices[face * 3 + 2] * 9]
    for (let row = 0; row < 3; row++) positions[vertex * 3 + row] = interpolate(after, indices, face, u, v, row)
    for (let column = 0; column < 3; column++) {
      const height = cloth.positions[vertex * 3 + column] - interpolate(before, indices, face, u, v, column)
      for (let row = 0, i = column * 3; row < 3; row++, i++) {
        positions[vertex * 3 + row] += height * (turns[a + i] * (1 - u - v) + turns[b + i] * u + turns[c + i] * v)
      }
    }
  }
  return { positions, isWorn }
}

/** `loss` is the share of volume that blending the bones loses: none on one bone, much across a joint that turned far. */
function inverseSkinning(field: WeightField, vertex: number, matrices: Float64Array): { inverse: mat4; loss: number } {
  const row = field.row(vertex)
  const total = row.reduce((sum, weight) => sum + weight, 0)
  const blend = new Float64Array(16)
  let volume = 0
  row.forEach((weight, column) => {
    if (weight === 0) return
    const matrix = matrixAt(matrices, field.bones[column])
    mat4.multiplyScalarAndAdd(blend, blend, matrix, weight / total)
    volume += (mat4.determinant(matrix) * weight) / total
  })
  const loss = Math.max(0, 1 - mat4.determinant(blend) / volume)
  return { inverse: mat4.invert(blend, blend) ?? mat4.create(), loss }
}

/** The linear part of a matrix, less the swelling that undoing a blend gives. A step of Higham's polar iteration. */
function withoutSwelling(inverse: mat4, loss: number): mat3 {
  const linear = mat3.fromMat4(mat3.create(), inverse)
  const scale = Math.cbrt(mat3.determinant(linear) * (1 - loss))
  const dual = mat3.normalFromMat4(mat3.create(), inverse) ?? linear
  return mat3.multiplyScalarAndAdd(linear, mat3.multiplyScalar(linear, linear, 0.5), dual, scale ** 2 / 2)
}

/**
 * Undoing a blend blows an armpit up like a balloon. This moves `after`, in place, towards the shape in which each
 * edge has only turned.
 */
function keepShape(
  before: Float32Array,
  after: Float32Array,
  turns: Float32Array,
  graph: ClothGraph,
  holds: Float32Array,
): void {
  const { starts, neighbours, strengths } = graph
  const pulls = after.map((value, i) => value * holds[(i / 3) | 0])
  const totals = holds.slice()
  for (let vertex = 0; vertex < holds.length; vertex++) {
    for (let link = starts[vertex]; link < starts[vertex + 1]; link++) {
      const other = neighbours[link]
      totals[vertex] += strengths[link]
      for (let i = 0; i < 9; i++) {
        const edge = before[vertex * 3 + ((i / 3) | 0)] - before[other * 3 + ((i / 3) | 0)]
        pulls[vertex * 3 + (i % 3)] += (strengths[link] * edge * (turns[vertex * 9 + i] + turns[other * 9 + i])) / 2
      }
    }
  }
  for (let pass = 0; pass < PASSES; pass++) {
    for (let i = 0; i < after.length; i++) {
      const vertex = (i / 3) | 0
      let sum = pulls[i]
      for (let link = starts[vertex]; link < starts[vertex + 1]; link++) {
        sum += strengths[link] * after[neighbours[link] * 3 + (i % 3)]
      }
      after[i] += (sum / totals[vertex] - after[i]) * OVERSHOOT
    }
  }
}
