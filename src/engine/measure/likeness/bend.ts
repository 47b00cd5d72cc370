/** How far cloth was stretched, squeezed or sheared between two sets of positions. Moving and turning it cost nothing. */
import { vec3 } from 'gl-matrix'
import type { Mesh, Vec3 } from '../../../shared/model'
import { boundsOf, faceAreas, pointAt } from '../../core/geometry/mesh'

export interface Bend {
  /** Factors of length, from 1 up: the mean by area over all of the cloth, and over its worst patch. */
  mean: number
  worst: number
  /** The middle of the worst patch, in the bent mesh. */
  at: Vec3
}

/** A patch is the cloth in a cube of three cells a side, and is judged if it has this many square metres. */
const CELL = 0.03
const LEAST_PATCH = 0.004
/** A sliver may be stretched a hundredfold unseen, so no face counts for more than this factor. */
const MOST_STRAIN = Math.log(4)
/** Raising an arm has to open its armpit, so strain counts half within this many metres below a shoulder joint. */
const ARMPIT = 0.22

export function measureBend(unbent: Float32Array, bent: Mesh, shoulders: Vec3[] = []): Bend {
  const { positions, indices } = bent
  const areas = faceAreas({ positions: unbent, indices })
  const strains = areas.map((area, face) => (area > 0 ? strainOf(unbent, bent, face) : 0))
  const { min, max } = boundsOf(positions)
  const [columns, rows] = max.map((high, axis) => Math.floor((high - min[axis]) / CELL) + 3)
  const cells = new Map<number, { area: number; strain: number; vertex: number }>()
  const all = { area: 0, strain: 0 }
  for (let face = 0; face < areas.length; face++) {
    const vertex = indices[face * 3]
    const place = (axis: number): number => Math.floor((positions[vertex * 3 + axis] - min[axis]) / CELL) + 1
    const key = (place(2) * rows + place(1)) * columns + place(0)
    const cell = cells.get(key) ?? { area: 0, strain: 0, vertex }
    cells.set(key, cell)
    cell.area += areas[face]
    cell.strain += areas[face] * strains[face]
    all.area += areas[face]
    all.strain += areas[face] * strains[face]
  }
  const steps = [-1, 0, 1].flatMap((z) =>
    [-1, 0, 1].flatMap((y) => [-1, 0, 1].map((x) => (z * rows + y) * columns + x)),
  )
  const worst = { strain: 0, vertex: 0 }
  for (const [key, { vertex }] of cells) {
    let [area, strain] = [0, 0]
    for (const step of steps) {
      area += cells.get(key + step)?.area ?? 0
      strain += cells.get(key + step)?.strain ?? 0
    }
    const point = pointAt(positions, vertex)
    if (shoulders.some((joint) => point[2] < joint[2] && vec3.distance(point, joint) < ARMPIT)) strain /= 2
    if (area >= LEAST_PATCH && strain / area > worst.strain) Object.assign(worst, { strain: strain / area, vertex })
  }
  const mean = Math.exp(all.area && all.strain / all.area)
  return { mean, worst: Math.exp(worst.strain), at: pointAt(positions, worst.vertex) }
}

/** The larger of the logarithms of a face's two principal stretches, without its sign. */
function strainOf(unbent: Float32Array, { positions, indices }: Mesh, face: number): number {
  const [e0, f0, g0] = firstForm(unbent, indices, face)
  const [e1, f1, g1] = firstForm(positions, indices, face)
  const scale = e0 * g0 - f0 * f0
  const half = (e1 * g0 - 2 * f1 * f0 + g1 * e0) / scale / 2
  const spread = Math.sqrt(Math.max(0, half * half - (e1 * g1 - f1 * f1) / scale))
  const strain = Math.max(Math.log(half + spread), -Math.log(half - spread)) / 2
  return strain < MOST_STRAIN ? strain : MOST_STRAIN
}

/** The dot products of a face's first two edges with themselves and each other. */
function firstForm(positions: Float32Array, indices: Uint32Array, face: number): Vec3 {
  const form: Vec3 = [0, 0, 0]
  for (let axis = 0; axis < 3; axis++) {
    const origin = positions[indices[face * 3] * 3 + axis]
    const first = positions[indices[face * 3 + 1] * 3 + axis] - origin
    const second = positions[indices[face * 3 + 2] * 3 + axis] - origin
    form[0] += first * first
    form[1] += first * second
    form[2] += second * second
  }
  return form
}
