/** Buttons, buckles and plates go where a refit takes them, and keep their shape. */
import { quat, vec3 } from 'gl-matrix'
import type { Mesh, Vec3 } from '../../../shared/model'
import { gather } from '../../core/geometry/cloth'
import { listPieces } from '../../core/geometry/list-pieces'
import { pointAt } from '../../core/geometry/mesh'
import { hardCentre } from '../skin/carrier'
import { meanOf } from './trial'

const TURN_STEPS = 12

/**
 * Changes `refitted` in place. A separate piece is hard if it is as small as a buckle, or if `isHard` marks all of its
 * vertices. It is moved, turned and scaled as a whole, to lie as near as it can to where it was taken.
 */
export function keepHardPieces(source: Mesh, refitted: Float32Array, isHard?: Uint8Array): void {
  for (const piece of listPieces(source)) {
    const { vertices } = piece
    if (!(hardCentre(source, piece) || vertices.every((vertex) => isHard?.[vertex]))) continue
    const [from, to] = [source.positions, refitted].map((positions) => centred(gather(positions, 3, vertices)))
    const turn = bestTurn(from.points, to.points)
    const turned = from.points.map((point) => vec3.transformQuat([0, 0, 0], point, turn))
    const along = (points: vec3[]): number =>
      turned.reduce((sum, point, index) => sum + vec3.dot(point, points[index]), 0)
    const scale = along(to.points) / along(turned) || 1
    vertices.forEach((vertex, index) => {
      refitted.set(vec3.scaleAndAdd([0, 0, 0], to.centre, turned[index], scale), vertex * 3)
    })
  }
}

function centred(positions: Float32Array): { centre: Vec3; points: Vec3[] } {
  const centre = meanOf(positions)
  const points = Array.from(
    { length: positions.length / 3 },
    (_, index) => vec3.subtract([0, 0, 0], pointAt(positions, index), centre) as Vec3,
  )
  return { centre, points }
}

/** Müller, Bender, Chentanez and Macklin, "A Robust Method to Extract the Rotational Part of Deformations" (2016). */
function bestTurn(from: Vec3[], to: Vec3[]): quat {
  const turn = quat.create()
  const [turned, twist] = [vec3.create(), vec3.create()]
  for (let step = 0; step < TURN_STEPS; step++) {
    const torque: Vec3 = [0, 0, 0]
    let agreement = 0
    from.forEach((point, index) => {
      vec3.transformQuat(turned, point, turn)
      vec3.add(torque, torque, vec3.cross(twist, turned, to[index]))
      agreement += vec3.dot(turned, to[index])
    })
    const angle = Math.atan2(vec3.length(torque), agreement)
    quat.multiply(turn, quat.setAxisAngle(quat.create(), vec3.normalize(torque, torque), angle), turn)
  }
  return quat.normalize(turn, turn)
}
