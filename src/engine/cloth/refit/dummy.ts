/** A few thousand points of the figure's skin: all that the search for a pose sees of the body. */
import { vec3 } from 'gl-matrix'
import { INFLUENCES, type Skin, type Vec3 } from '../../../shared/model'
import { gather } from '../../core/geometry/cloth'
import { subtreeMask } from '../../core/geometry/limbs'
import { faceAreas, faceNormal, pointAt } from '../../core/geometry/mesh'
import { solidOf } from '../../core/geometry/solid'
import type { PosableBody } from './figure'
import { isArm, limbAxes, limbOfVertices, nearestOnAxis } from './limb-axes'
import { type OrientedPoints, scatter } from './outer-points'

export interface Dummy extends OrientedPoints {
  figure: PosableBody
  skin: Skin
  /** How far each point stands from the line of its limb. A slimmer avatar has a share of it less. */
  radii: Float32Array
  /** For each point and joint, how much of the joint's motion the point takes. */
  shares: Float32Array
  area: number
}

const POINTS = 2400
/** Arms differ in girth this much more than the rest of a body. */
const ARM_VARIETY = 2.5
const PROBE = 0.002

export function dummyOf(figure: PosableBody): Dummy {
  const { body, joints, pivots, size } = figure
  const { mesh, rig } = body
  const areas = faceAreas(mesh)
  const all = scatter(mesh, POINTS, areas)
  const solid = solidOf(mesh)
  const allNormals = Float32Array.from([...all.faces].flatMap((face) => faceNormal(mesh, face)))
  const open = [...all.faces.keys()].filter((index) => {
    const [x, y, z] = vec3.scaleAndAdd([0, 0, 0], pointAt(all.points, index), pointAt(allNormals, index), PROBE * size)
    return !solid.contains(x, y, z)
  })
  const points = gather(all.points, 3, open)
  const vertices = open.map((index) => mesh.indices[all.faces[index] * 3])
  const skin = {
    joints: gather(mesh.skin.joints, INFLUENCES, vertices),
    weights: gather(mesh.skin.weights, INFLUENCES, vertices),
  }
  const axes = limbAxes(figure)
  const limbs = limbOfVertices(body, figure)
  const radii = Float32Array.from(vertices, (vertex, index) => {
    const point = pointAt(points, index)
    const outward = vec3.subtract([0, 0, 0], point, nearestOnAxis(axes[limbs[vertex]], point))
    const [x, y, z] = pointAt(allNormals, open[index])
    // A slim avatar's shoulders are no lower.
    const radius = Math.max(0, outward[0] * x + outward[1] * y + Math.min(0, outward[2] * z))
    return isArm(limbs[vertex]) ? ARM_VARIETY * vec3.dot(outward, [x, y, z]) : radius
  })

  const shares = new Float32Array(open.length * joints.length)
  joints.forEach(({ kind, node, axis }, joint) => {
    const isMoved = subtreeMask(rig, [node])
    const along = (point: Vec3): number =>
      vec3.dot(vec3.subtract(point, point, pivots[node]), axis) / (vec3.squaredLength(axis) || 1)
    for (let slot = 0; slot < skin.joints.length; slot++) {
      const [index, bone] = [Math.floor(slot / INFLUENCES), skin.joints[slot]]
      const share = kind === 'stretch' && bone === node ? along(pointAt(points, index)) : isMoved[bone]
      shares[index * joints.length + joint] += skin.weights[slot] * share
    }
  })
  const area = (areas.reduce((sum, one) => sum + one, 0) * open.length) / POINTS
  return { figure, points, normals: gather(allNormals, 3, open), skin, radii, shares, area }
}
