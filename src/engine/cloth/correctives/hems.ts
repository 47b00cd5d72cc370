import { vec3 } from 'gl-matrix'
import type { Vec3 } from '../../../shared/model'
import { pointAt } from '../../core/geometry/mesh'
import type { WornCloth } from '../contact/worn-cloth'
import type { ControlPoints } from './control-points'

/** The control points on open edges, and for each the unit direction along the cloth in which it would cover more skin. */
export interface Hems {
  points: Uint16Array
  ways: Float32Array
}

export function findHems({ mesh, outward }: WornCloth, { vertices, links, isHem }: ControlPoints): Hems {
  const points = Uint16Array.from(vertices.keys()).filter((point) => isHem[point])
  const ways = new Float32Array(points.length * 3)
  for (const [hem, point] of points.entries()) {
    const way: Vec3 = [0, 0, 0]
    for (const other of links.columns.subarray(links.starts[point], links.starts[point + 1])) {
      if (isHem[other]) continue
      vec3.add(way, way, pointAt(mesh.positions, vertices[point]))
      vec3.subtract(way, way, pointAt(mesh.positions, vertices[other]))
    }
    const normal = pointAt(outward, vertices[point])
    ways.set(vec3.normalize(way, vec3.scaleAndAdd(way, way, normal, -vec3.dot(way, normal))), hem * 3)
  }
  return { points, ways }
}
