import type { Body, Mesh } from '../../shared/model'
import { armMask, subtreeMask } from '../geometry/limbs'
import { pointAt } from '../geometry/mesh'
import { SurfacePoint } from '../geometry/triangle'
import type { Legs } from './legs'
import type { Matches } from './skin-match'
import { SkirtBones } from './skirt-bones'

/** Added to both distances, in metres, so that cloth lying on one leg near the other does not change leg at a step. */
const SOFTENING = 0.035
/** The power of distance by which a leg's pull falls off. Lower, a striding leg passes through; higher, the middle tears. */
const SHARPNESS = 4
/** How much of the legs' weight goes to skirt bones, on tight cloth and on cloth that hangs this far out or more. */
const TIGHT_SWING = 0.2
const LOOSE_SWING = 0.8
const LOOSE_DISTANCE = 0.06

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
  const hits = legs.legs.map(() => new SurfacePoint())
  const isArm = armMask(body.rig)
  const ankles = legs.legs.map((leg) => ({ shin: leg.shin ?? leg.thigh, isFoot: subtreeMask(body.rig, [leg.foot]) }))
  const skirtBones = SkirtBones.of(body, legs)
  const fade = Math.max(0.05, legs.hipHeight - legs.crotchHeight)
  for (let vertex = 0; vertex < isSkirt.length; vertex++) {
    const [x, y, z] = pointAt(cloth.positions, vertex)
    if (!isSkirt[vertex] || z >= legs.hipHeight) continue
    const row = weights.row(vertex)
    // A sleeve can hang below the hips too.
    if (matches.isSure[vertex] && row.some((weight, bone) => isArm[bone] && weight > 0.25)) continue
    const share = smoothStep((legs.hipHeight - z) / fade)
    const [toLeft, toRight] = legs.legs.map(({ surface }, side) => {
      surface.closest(x, y, z, Infinity, hits[side])
      return (hits[side].distance + SOFTENING) ** SHARPNESS
    })
    const swing = skirtBones
      ? TIGHT_SWING + (LOOSE_SWING - TIGHT_SWING) * smoothStep(matches.distances[vertex] / LOOSE_DISTANCE)
      : 0
    for (let bone = 0; bone < row.length; bone++) row[bone] *= 1 - share
    legs.legs.forEach(({ surface }, side) => {
      const own = (side === 0 ? toRight : toLeft) / (toLeft + toRight)
      weights.addFrom(vertex, body.mesh.skin, surface.mesh.indices, hits[side], share * own * (1 - swing))
    })
    skirtBones?.addTo(row, [x, y, z], share * swing)
    for (const { shin, isFoot } of ankles) moveWeight(row, isFoot, shin)
    taken[vertex] = share
  }
  return taken
}

/** A long hem must not flap with the foot. */
function moveWeight(row: Float32Array, isFrom: Uint8Array, to: number): void {
  for (let bone = 0; bone < row.length; bone++) {
    if (!isFrom[bone]) continue
    row[to] += row[bone]
    row[bone] = 0
  }
}

function smoothStep(value: number): number {
  const t = Math.min(1, Math.max(0, value))
  return t * t * (3 - 2 * t)
}
