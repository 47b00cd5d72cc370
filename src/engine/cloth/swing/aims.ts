/** The points on the legs that steer a chain. */
import { vec3 } from 'gl-matrix'
import type { Rig, Vec3 } from '../../../shared/model'
import type { SwingAim } from '../../../shared/swing'
import { smoothStep } from '../../core/geometry/smooth-step'
import type { FittedCapsule } from './capsules'
import type { FreeCloth } from './free-cloth'

/** Lengths are metres on an adult. Aims keep this far from the legs if that lifts the cloth by no more than `PUFF`. */
const WANTED_GAP = 0.13
const PUFF = 0.04
const STRAND_PUFF = 0.02
/**
 * How quickly a leg's hold on a chain fades as the chain faces away from that leg. A larger value fades more slowly.
 */
const FAN = 1.6
/** A thigh steers the strands that face forward by this cosine. */
const IN_FRONT = 0.4
/** Cloth that stands farther off gives up this share of its gap before a leg moves it. */
const GIVE = 0.2
/** An aim is at least this far down the thigh. Nearer the hip, a raised thigh would carry it behind the chain's root. */
const LEAST_DEPTH = 0.2
/** Aims pass from the thigh to the shin over this height. */
const KNEE_BLEND = 0.1
/** Cloth passes this far behind and below a heel's centre, and meets a heel that is this far past its hem. */
const HEEL_GAP = 0.16
const HEEL_DROP = 0.11
const HEEL_REACH = 0.37
/** A heel holds the chains behind it this many times as firmly as its leg does, so that it cannot slip between two. */
const HEEL_HOLD = 1.6

export interface AimedBone {
  head: Vec3
  tail: Vec3
  /** The end of its chain. */
  hem: Vec3
  outward: Vec3
  /** The gap that its cloth needs from the skin. */
  margin: number
}

/**
 * The aim that lays the top of a front strand along the nearer thigh as it rises. A capsule alone would throw the
 * strand up, or let it sink in.
 */
export function strandAims({ tail, outward }: AimedBone, { legs, size }: FreeCloth, rig: Rig): SwingAim[] {
  if (-outward[1] < IN_FRONT) return []
  const at = vec3.scaleAndAdd([0, 0, 0], tail, outward, STRAND_PUFF * size) as Vec3
  const [{ thigh }] = legs.legs.toSorted((a, b) => vec3.distance(a.joints[0], at) - vec3.distance(b.joints[0], at))
  return [{ pin: { at, bones: [rig.names[thigh]], weights: [1] }, strength: 1, reach: 0, scale: 0 }]
}

/**
 * The aims of a skirt's bone. A leg must never pass through a skirt, so the legs steer every bone. The near leg's aims
 * come last, so they override the far leg's.
 */
export function skirtAims(
  { head, tail, hem, outward, margin }: AimedBone,
  free: FreeCloth,
  capsules: FittedCapsule[],
  rig: Rig,
): SwingAim[] {
  const { size, centre } = free
  const away = vec3.normalize([0, 0, 0], [outward[0], outward[1], 0])
  let skin = -Infinity
  for (const capsule of capsules.filter(({ role }) => role !== 'arm' && role !== 'foot')) {
    for (const point of capsule.skin) {
      if (Math.abs(point[2] - tail[2]) < 0.07 * size) skin = Math.max(skin, vec3.dot(point, away))
    }
  }
  const gap = Math.min(size, Math.max(0, vec3.dot(tail, away) - skin - margin))
  const at = vec3.scaleAndAdd(
    [0, 0, 0],
    tail,
    away,
    Math.min(PUFF * size, Math.max(-GIVE * gap, WANTED_GAP * size - gap)),
  ) as Vec3
  vec3.lerp(at, head, at, Math.max(1, (head[2] - free.legs.hipHeight + LEAST_DEPTH * size) / (head[2] - tail[2])))
  const legs = free.legs.legs
    .map((leg) => ({ leg, side: Math.sign(leg.joints[0][0] - centre[0]) * away[0] }))
    .sort((a, b) => a.side - b.side)
    .map(({ leg, side }) => ({ ...leg, strength: Math.min(1, 1 + (side - 0.1) / FAN) }))
  const under = legs.map(({ thigh, shin, joints, strength }): SwingAim => {
    const onShin = shin === undefined ? 0 : smoothStep((joints[1][2] - tail[2]) / (KNEE_BLEND * size) + 0.5)
    const bones = [thigh, shin ?? thigh].map((node) => rig.names[node])
    const shares = [1 - onShin, onShin]
    return {
      pin: { at, bones: bones.filter((_, slot) => shares[slot] > 0), weights: shares.filter((share) => share > 0) },
      strength,
      reach: 0,
      scale: vec3.distance(head, tail) / vec3.distance(head, at),
    }
  })
  const heels = legs.flatMap(({ shin, foot, strength }): SwingAim[] => {
    const capsule = capsules.find(({ bone }) => foot !== undefined && bone === rig.names[foot])
    if (!capsule || shin === undefined) return []
    const heel = vec3.scaleAndAdd([0, 0, 0], capsule.head, away, HEEL_GAP * size + margin) as Vec3
    heel[0] = (heel[0] + at[0]) / 2
    heel[2] -= HEEL_DROP * size
    // The shin carries the aim, since a foot that points its toes would lift it and push the sole through the cloth.
    const pin = { at: heel, bones: [rig.names[shin]], weights: [1] }
    return [
      {
        pin,
        strength: Math.min(1, HEEL_HOLD * strength * smoothStep(away[1] / 0.4)),
        reach: head[2] - hem[2] + HEEL_REACH * size,
        scale: 0,
      },
    ]
  })
  return [...under, ...heels].filter(({ strength }) => strength > 0.1)
}
