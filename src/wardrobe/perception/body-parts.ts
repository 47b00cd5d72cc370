/** Divides a person's outline among their bones. */
import type { Mask } from '../ports'
import { headOf, middle, type Person, torsoLength } from './people'
import { between, clamp, type Point } from './raster'

export type PersonPart =
  'none' | 'head' | 'neck' | 'torso' | 'upperArm' | 'forearm' | 'hand' | 'thigh' | 'shin' | 'foot'

export const ARM: PersonPart[] = ['upperArm', 'forearm']

const IN_FRONT: PersonPart[] = ['head', 'forearm', 'hand']

export interface BodyParts {
  partAt(pixel: number): PersonPart
  /** How far down its part a pixel lies, from 0 to 1. */
  along: Float32Array
  /** How far down the body a pixel lies: 0 at the shoulders and 1 at the hips. */
  levelAt(pixel: number): number
}

interface Bone {
  part: PersonPart
  from: Point
  to: Point
  radius: number
}

/** `scale` is the picture's pixels to one of the outline's. */
export function divideBody(person: Person, outline: Mask, scale: number): BodyParts {
  const bones = bonesOf(person)
  const pointOf = (pixel: number): Point => ({
    x: ((pixel % outline.width) + 0.5) * scale,
    y: (Math.floor(pixel / outline.width) + 0.5) * scale,
  })
  const parts = new Uint8Array(outline.data.length)
  const along = new Float32Array(outline.data.length)
  for (let pixel = 0; pixel < parts.length; pixel++) {
    if (!outline.data[pixel]) continue
    const point = pointOf(pixel)
    let nearest = Number.POSITIVE_INFINITY
    for (let index = 0; index < bones.length; index++) {
      const { part, from, to, radius } = bones[index]
      const share = shareAlong(from, to, point)
      const x = from.x + (to.x - from.x) * clamp(share, 0, 1) - point.x
      const y = from.y + (to.y - from.y) * clamp(share, 0, 1) - point.y
      // The head, forearms and hands win wherever they reach, since they lie in front of what is worn.
      const apart = Math.sqrt(x * x + y * y) / radius
      const isPastEnd = ((part === 'hand' || part === 'foot') && share < 0) || (part === 'forearm' && share > 1)
      const rank = apart < 1 && IN_FRONT.includes(part) ? apart - 1 : apart
      if (isPastEnd || rank >= nearest) continue
      nearest = rank
      parts[pixel] = index + 1
      along[pixel] = share
    }
  }
  const [chest, pelvis] = [middle(person.shoulder), middle(person.hip)]
  return {
    partAt: (pixel) => (parts[pixel] ? bones[parts[pixel] - 1].part : 'none'),
    along,
    levelAt: (pixel) => shareAlong(chest, pelvis, pointOf(pixel)),
  }
}

/** Where the point falls along the line, 0 at `from` and 1 at `to`. */
export function shareAlong(from: Point, to: Point, { x, y }: Point): number {
  const dx = to.x - from.x
  const dy = to.y - from.y
  return ((x - from.x) * dx + (y - from.y) * dy) / (dx * dx + dy * dy || 1)
}

/** Radii are shares of the torso's length, from ordinary adult proportions. */
function bonesOf(person: Person): Bone[] {
  const { shoulder, elbow, wrist, finger, hip, knee, ankle, heel, toe } = person
  const torso = torsoLength(person)
  const head = headOf(person)
  const bone = (part: PersonPart, from: Point, to: Point, radius: number): Bone => ({
    part,
    from,
    to,
    radius: radius * torso,
  })
  const [chest, pelvis] = [middle(shoulder), middle(hip)]
  const limbs = [0, 1].flatMap((side) => {
    const shoeTop = between(knee[side], ankle[side], 0.95)
    const arm = [
      bone('forearm', elbow[side], wrist[side], 0.09),
      bone('hand', wrist[side], between(wrist[side], finger[side], 1.6), 0.085),
    ]
    return [
      bone('torso', between(shoulder[side], chest, 0.4), hip[side], 0.17),
      bone('upperArm', shoulder[side], elbow[side], 0.11),
      // An arm behind the body is still placed by the network, and would cut a hole in the garment.
      ...(wrist[side].visibility > 0.3 ? arm : []),
      bone('thigh', hip[side], knee[side], 0.17),
      bone('shin', knee[side], between(knee[side], shoeTop, 0.9), 0.11),
      bone('foot', shoeTop, heel[side], 0.14),
      bone('foot', shoeTop, toe[side], 0.14),
    ]
  })
  return [
    { part: 'head', from: head.centre, to: head.centre, radius: head.radius },
    bone('neck', head.centre, between(head.centre, chest, 0.62), 0.11),
    bone('torso', between(chest, pelvis, 0.08), pelvis, 0.24),
    ...limbs,
  ]
}
