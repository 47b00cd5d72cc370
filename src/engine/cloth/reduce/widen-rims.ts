import { vec3 } from 'gl-matrix'
import type { Mesh } from '../../../shared/model'
import { linkEdges, nextCorner, OPEN } from '../../core/geometry/edge-links'
import { countUpTo } from '../../core/geometry/join'
import { faceNormal, pointAt } from '../../core/geometry/mesh'

/**
 * Moves open edges outward along the cloth by `distance`, in place. Panels that only touch are simplified apart, and
 * with their inner shell gone the slit between them would show skin.
 */
export function widenRims(mesh: Mesh, distance: number, isLocked?: Uint8Array): void {
  const { positions, indices } = mesh
  const across = new Int32Array(indices.length)
  linkEdges(indices, positions.length / 3, countUpTo(indices.length), across)
  const outward = new Map<number, vec3>()
  for (let corner = across.indexOf(OPEN); corner >= 0; corner = across.indexOf(OPEN, corner + 1)) {
    const [from, to] = [indices[corner], indices[nextCorner(corner)]]
    const edge = vec3.subtract([0, 0, 0], pointAt(positions, to), pointAt(positions, from))
    const away = vec3.cross(edge, edge, faceNormal(mesh, (corner / 3) | 0))
    for (const vertex of [from, to]) outward.set(vertex, vec3.add([0, 0, 0], outward.get(vertex) ?? [0, 0, 0], away))
  }
  for (const [vertex, away] of outward) {
    if (isLocked?.[vertex]) continue
    positions.set(vec3.scaleAndAdd(away, pointAt(positions, vertex), vec3.normalize(away, away), distance), vertex * 3)
  }
}
