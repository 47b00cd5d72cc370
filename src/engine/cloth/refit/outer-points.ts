import type { Mesh } from '../../../shared/model'
import { sampleByArea } from '../../core/geometry/area-sample'
import type { Bvh } from '../../core/geometry/bvh'
import { gather } from '../../core/geometry/cloth'
import { boundsOf, faceAreas, faceNormal, pointAt } from '../../core/geometry/mesh'

/** Points on a surface, each with the unit normal of its outer side. Any first few are spread over all of it. */
export interface OrientedPoints {
  points: Float32Array
  normals: Float32Array
}

const RAYS = 10
/** A side is the outside when at least this many of its rays escape, and twice as many as from the other side. */
const LEAST_ESCAPES = 3
/** A lining faces more cloth, and can be seen through a wide hem. So does an inside leg, which is more open. */
const LEAST_ESCAPES_FACING_CLOTH = 7
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5))

/**
 * Up to `count` points of the cloth that can be seen from outside. Winding says nothing of which side that is: panels
 * are flipped, and thick cloth has a lining.
 */
export function outerPoints(cloth: Bvh, count: number): OrientedPoints {
  const { points, faces } = scatter(cloth.mesh, count * 4)
  const { min, max } = boundsOf(points)
  const lift = 1e-4 * Math.hypot(...max.map((high, axis) => high - min[axis]))
  const kept: number[] = []
  const normals: number[] = []
  for (let index = 0; index < faces.length && kept.length < count; index++) {
    const normal = faceNormal(cloth.mesh, faces[index])
    const [x, y, z] = pointAt(points, index)
    let [front, back] = [0, 0]
    for (let ray = 0; ray < RAYS * 2; ray++) {
      const dz = 1 - (ray + 0.5) / RAYS
      const dx = Math.sqrt(1 - dz * dz) * Math.cos((ray + index) * GOLDEN_ANGLE)
      const dy = Math.sqrt(1 - dz * dz) * Math.sin((ray + index) * GOLDEN_ANGLE)
      if (cloth.blocks(x + dx * lift, y + dy * lift, z + dz * lift, dx, dy, dz, Infinity)) continue
      if (dx * normal[0] + dy * normal[1] + dz * normal[2] > 0) front++
      else back++
    }
    if (Math.max(front, back) < Math.max(LEAST_ESCAPES, 2 * Math.min(front, back))) continue
    const [nx, ny, nz] = normal.map((value) => (front > back ? value : -value))
    const facesCloth = cloth.blocks(x + nx * lift, y + ny * lift, z + nz * lift, nx, ny, nz, Infinity)
    if (facesCloth && Math.max(front, back) < LEAST_ESCAPES_FACING_CLOTH) continue
    kept.push(index)
    normals.push(nx, ny, nz)
  }
  return { points: gather(points, 3, kept), normals: Float32Array.from(normals) }
}

/** Points spread by area, in an order that keeps any first few of them spread too. */
export function scatter(mesh: Mesh, count: number, areas = faceAreas(mesh)): ReturnType<typeof sampleByArea> {
  const { points, faces } = sampleByArea(mesh, areas, count)
  const rank = (index: number): number => (index * GOLDEN_ANGLE) % (2 * Math.PI)
  const order = Array.from(faces.keys()).sort((a, b) => rank(a) - rank(b))
  return { points: gather(points, 3, order), faces: gather(faces, 1, order) }
}
