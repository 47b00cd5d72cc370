import type { Body, Mesh } from '../../../shared/model'
import { armMask, subtreeMask } from '../../core/geometry/limbs'
import { smoothStep } from '../../core/geometry/smooth-step'
import { SurfacePoint } from '../../core/geometry/triangle'
import type { Leg, Legs } from './legs'
import type { Matches } from './skin-match'

/**
 * This many metres are added to the distance to each leg, so that the weights change smoothly where the legs are close.
 */
const SOFTENING = 0.035
/**
 * A leg's weight falls off with this power of its distance. With a lower power a striding leg passes through, and with
 * a higher one the middle tears.
 */
const SHARPNESS = 4.7
/** A body's own weights change from thigh to shin over about this many metres. */
const KNEE_BLEND = 0.02

/**
 * Rewrites the matches of skirt vertices below the hips. Each follows both legs, the nearer one more, so that a leg
 * takes its own side of the skirt along and the cloth between them stretches evenly. Returns how far that took over
 * at each vertex, from 0 to 1.
 */
export function followBothLegs(
  cloth: Mesh,
  isSkirt: Uint8Array,
  matches: Matches,
  body: Body,
  legs: Legs,
): Float32Array {
  const { weights } = matches
  const taken = new Float32Array(isSkirt.length)
  const [left, right] = legs.legs
  const [onLeft, onRight] = [new SurfacePoint(), new SurfacePoint()]
  const marked = (mask: Uint8Array): number[] => body.rig.joints.filter((node) => mask[node])
  const armBones = marked(armMask(body.rig))
  const ankles = legs.legs.map((leg) => ({
    shin: leg.shin ?? leg.thigh,
    footBones: marked(subtreeMask(body.rig, [leg.foot])),
  }))
  const fade = Math.max(0.05, legs.hipHeight - legs.crotchHeight)
  for (let vertex = 0; vertex < isSkirt.length; vertex++) {
    const x = cloth.positions[vertex * 3]
    const y = cloth.positions[vertex * 3 + 1]
    const z = cloth.positions[vertex * 3 + 2]
    if (!isSkirt[vertex] || z >= legs.hipHeight) continue
    const row = weights.row(vertex)
    // A sleeve can hang below the hips too.
    if (matches.isSure[vertex] && weightOn(row, armBones) > 0.25) continue
    const share = smoothStep((legs.hipHeight - z) / fade)
    left.surface.closest(x, y, z, Infinity, onLeft)
    right.surface.closest(x, y, z, Infinity, onRight)
    const leftShare = 1 / (1 + ((onLeft.distance + SOFTENING) / (onRight.distance + SOFTENING)) ** SHARPNESS)
    if (share === 1) row.fill(0)
    else for (let bone = 0; bone < row.length; bone++) row[bone] *= 1 - share
    weights.addFrom(vertex, body.mesh.skin, left.surface.mesh.indices, onLeft, share * leftShare)
    weights.addFrom(vertex, body.mesh.skin, right.surface.mesh.indices, onRight, share * (1 - leftShare))
    // A long hem must not flap with the foot.
    for (const { shin, footBones } of ankles) {
      row[shin] += weightOn(row, footBones)
      for (const bone of footBones) row[bone] = 0
    }
    spreadKnee(row, left, y - onLeft.y, z)
    spreadKnee(row, right, y - onRight.y, z)
    taken[vertex] = share
  }
  return taken
}

/**
 * Blends the thigh's and the shin's weights by the cloth's angle about the knee. Cloth behind a knee must fit into the
 * wedge between thigh and calf, so the farther it hangs from the skin, the longer the blend is.
 */
function spreadKnee(row: Float32Array, { thigh, shin, joints }: Leg, behind: number, height: number): void {
  if (shin === undefined || behind <= 0) return
  const shinShare = (width: number): number => Math.atan2(width, height - joints[1][2]) / Math.PI
  const change = shinShare(KNEE_BLEND + behind) - shinShare(KNEE_BLEND)
  const passed = Math.max(-row[shin], Math.min(row[thigh], change * (row[thigh] + row[shin])))
  row[thigh] -= passed
  row[shin] += passed
}

function weightOn(row: Float32Array, bones: number[]): number {
  let sum = 0
  for (let i = 0; i < bones.length; i++) sum += row[bones[i]]
  return sum
}
