/** How swinging cloth hangs in a pose: the angle from vertical of the cloth that rests on nothing. */
import { vec3 } from 'gl-matrix'
import { faceNormal, pointAt } from '../src/engine/core/geometry/mesh'
import type { Solid } from '../src/engine/core/geometry/solid'
import { INFLUENCES, type Part } from '../src/shared/model'

/** Cloth this many metres from the skin or the floor rests on it, and needs this many more to bend down from there. */
const RESTING = 0.06
const BENDING = 0.1

/**
 * In degrees, sorted, for each face that rests on nothing: nothing touches its chains at it or below it. A sheet's angle
 * is that of its surface, and a strand's that of its length.
 */
export function hangingAngles({ mesh, skin, swing }: Part, posed: Float32Array, body: Solid): number[] {
  if (!skin || !swing) return []
  const [{ roots, joints }] = swing.pieces
  const heightOf = (vertex: number): number => mesh.positions[vertex * 3 + 2]
  const chainsOf = (vertex: number): number[] =>
    [...skin.joints.subarray(vertex * INFLUENCES, (vertex + 1) * INFLUENCES)]
      .filter((_, slot) => skin.weights[vertex * INFLUENCES + slot] > 0.02)
      .map((node) => swing.nodes.indexOf(node))
      .filter((joint) => joint >= 0 && joint < joints.length)
      .map((joint) => joint % roots.length)
  const lowestTouch = roots.map(({ at }) => at[2])
  for (let vertex = 0; vertex * 3 < posed.length; vertex++) {
    const point = pointAt(posed, vertex)
    if (point[2] > RESTING && !body.bvh.closest(...point, RESTING, body.hit)) continue
    for (const chain of chainsOf(vertex)) lowestTouch[chain] = Math.min(lowestTouch[chain], heightOf(vertex))
  }
  const areStrands = joints.every(({ link }) => link === 0)
  const angles: number[] = []
  for (let face = 0; face * 3 < mesh.indices.length; face++) {
    const [top, , bottom] = [...mesh.indices.subarray(face * 3, face * 3 + 3)].sort((a, b) => heightOf(b) - heightOf(a))
    const chains = chainsOf(top)
    if (chains.length === 0 || chains.some((chain) => heightOf(top) > lowestTouch[chain] - BENDING)) continue
    const tilt = (points: Float32Array): number =>
      vec3.angle(vec3.subtract([0, 0, 0], pointAt(points, top), pointAt(points, bottom)), [0, 0, 1])
    if (!areStrands) angles.push(Math.asin(Math.abs(faceNormal({ positions: posed, indices: mesh.indices }, face)[2])))
    // A face's diagonal is not along its strand.
    else if (tilt(mesh.positions) < 0.12) angles.push(tilt(posed))
  }
  return angles.map((angle) => (angle * 180) / Math.PI).sort((a, b) => a - b)
}
