import type { Cloth } from '../../../shared/model'
import { isSourceSkin, mapAttributes } from './attributes'
import { withTurnedAttributes } from './authored'
import { Bvh } from './bvh'
import { gather } from './cloth'
import { interpolate, SurfacePoint } from './triangle'
import { withCornerValues } from './wedges'

/**
 * A corner's search starts this share of the way towards the middle of its face, so that it finds its own side of a
 * seam.
 */
const INWARD = 0.01
/** Weights are rounded to this many steps, so that the corners at an unchanged vertex get the very same values. */
const WEIGHT_STEPS = 16

export const hasSameFaces = (a: Cloth, b: Cloth): boolean =>
  a.indices.length === b.indices.length && a.indices.every((vertex, corner) => vertex === b.indices[corner])

/**
 * Gives a mesh that was edited elsewhere the attributes and morph targets of the one that it was made from. With the
 * same faces it gets them exactly. Otherwise it takes those of the nearest point, and its tangents are worked out anew.
 */
export function transferAttributes(from: Cloth, to: Cloth): Cloth {
  if (!from.attributes && !from.targets) return to
  if (hasSameFaces(from, to)) {
    const attributes = mapAttributes(from.attributes, ({ size, values }) => gather(values, size, from.wedges))
    return { ...withCornerValues(to, attributes), targets: from.targets, authoredPositions: from.authoredPositions }
  }
  const source = withTurnedAttributes(from)
  const tree = new Bvh(source)
  const nearest = Array.from(to.indices, (vertex, corner) => {
    const [x, y, z] = [0, 1, 2].map((axis) => {
      const middle = interpolate(to.positions, to.indices, (corner / 3) | 0, 1 / 3, 1 / 3, axis)
      return to.positions[vertex * 3 + axis] * (1 - INWARD) + middle * INWARD
    })
    const hit = new SurfacePoint()
    tree.closest(x, y, z, Infinity, hit)
    const [u, v] = [hit.u, hit.v].map((weight) => Math.round(weight * WEIGHT_STEPS) / WEIGHT_STEPS)
    return { face: hit.face, weights: [1 - u - v, u, v] }
  })
  /**
   * Samples the values at each corner of `to`. `rows` are the source's wedges or vertices. Bone numbers cannot be
   * blended.
   */
  const sampled = (values: Float32Array, size: number, rows: Uint32Array, isBlended = true): Float32Array =>
    new Float32Array(nearest.length * size).map((_, i) => {
      const { face, weights } = nearest[(i / size) | 0]
      const at = (k: number): number => values[rows[face * 3 + k] * size + (i % size)]
      return isBlended
        ? weights.reduce((sum, weight, k) => sum + weight * at(k), 0)
        : at(weights.indexOf(Math.max(...weights)))
    })
  const attributes = mapAttributes(source.attributes, ({ size, values }, name) =>
    name === 'TANGENT'
      ? new Float32Array(nearest.length * size)
      : sampled(values, size, source.wedges, !isSourceSkin(name)),
  )
  const cornerOfVertex = new Uint32Array(to.positions.length / 3)
  for (const [corner, vertex] of to.indices.entries()) cornerOfVertex[vertex] = corner
  const targets = source.targets?.map(({ name, positions }) => ({
    name,
    positions: gather(sampled(positions, 3, source.indices), 3, cornerOfVertex),
  }))
  return { ...withCornerValues(to, attributes), targets, authoredPositions: to.positions }
}
