import type { Image } from '../../engine/core/image/image'
import type { Mask } from '../ports'
import { detect } from './detect'
import { between, distance, type Frame, type Point, pointIn, type Size, sharesIn, squareFrame } from './raster'
import { maskWhere } from './regions'
import { infer, NETWORKS, sigmoid } from './runtime'

export interface PoseLandmark extends Point {
  /** Toward the camera is less; in pixels, from the hips. */
  z: number
  /** The chance that it is in the picture and not hidden. On the head it is high even from behind. */
  visibility: number
}

/** The index of each left joint among the 33. The right one follows it, but for the eye. */
const LEFT = {
  eye: 2,
  ear: 7,
  mouth: 9,
  shoulder: 11,
  elbow: 13,
  wrist: 15,
  finger: 19,
  hip: 23,
  knee: 25,
  ankle: 27,
  heel: 29,
  toe: 31,
}
export type JointName = keyof typeof LEFT

/** A person in a picture, in its pixels. Each pair of joints is their own left, then right. */
export interface Person extends Record<JointName, [PoseLandmark, PoseLandmark]> {
  nose: PoseLandmark
  /** The square that the landmarks were read from, and the logit of each of its cells being the person. */
  frame: Frame
  logits: Float32Array
  /** The square that the network itself would choose next. */
  nextFrame: Frame
}

const LEAST_DETECTION = 0.3
const LEAST_PRESENCE = 0.6

export const middle = ([left, right]: [Point, Point]): Point => between(left, right)

/** From the shoulders to the hips: the ruler for the body, whichever way it is turned. */
export const torsoLength = (person: Person): number => distance(middle(person.shoulder), middle(person.hip))

/**
 * Everyone found, the largest first. A `quick` search takes one look at the whole picture, `until-found` looks closer
 * if that shows nobody, and `thorough` always does.
 */
export async function findPeople(image: Image, effort: 'quick' | 'until-found' | 'thorough'): Promise<Person[]> {
  const people: Person[] = []
  for (const frames of searchFrames(image)) {
    for (const { centre, points } of (await detect('personDetector', image, frames, LEAST_DETECTION)).slice(0, 6)) {
      if (people.some((person) => isNearHead(person, centre))) continue
      const first = await readPose(image, frameAround(points[0], points[1]))
      const person = first && (await readPose(image, first.nextFrame))
      if (person && isUpright(person) && !people.some((other) => isSamePerson(other, person))) people.push(person)
    }
    if (effort === 'quick' || (effort === 'until-found' && people.length > 0)) break
  }
  return people.sort((a, b) => torsoLength(b) - torsoLength(a))
}

/** Shoes and shirts on hangers are sometimes read as a person, but hardly ever as one who stands. */
function isUpright({ ear, shoulder, hip }: Person): boolean {
  const isAbove = (upper: Point, lower: Point): boolean => lower.y - upper.y > distance(upper, lower) * 0.6
  return isAbove(middle(ear), middle(shoulder)) && isAbove(middle(shoulder), middle(hip))
}

const isNearHead = (person: Person, point: Point): boolean =>
  distance(middle(person.ear), point) < distance(middle(person.ear), middle(person.shoulder)) * 0.6

function isSamePerson(known: Person, other: Person): boolean {
  const torso = [middle(other.ear), middle(other.shoulder), middle(other.hip)]
  return isNearHead(known, torso[0]) || torso.filter((point) => bodyLogit(known, point.x, point.y) > 0).length >= 2
}

/** The whole picture, then overlapping squares in which a distant person is large enough to be found. */
function searchFrames({ width, height }: Size): Frame[][] {
  const side = Math.min(Math.max(width, height) * 0.6, Math.min(width, height))
  const stops = (length: number): number[] => {
    const steps = Math.min(3, Math.ceil((length - side) / (side * 0.7)))
    return Array.from({ length: steps + 1 }, (_, step) => side / 2 + ((length - side) * step) / Math.max(1, steps))
  }
  return [
    [squareFrame({ x: width / 2, y: height / 2 }, Math.max(width, height))],
    stops(height).flatMap((y) => stops(width).map((x) => squareFrame({ x, y }, side))),
  ]
}

/** The upright square that the network was trained on: centred on the hips, and a quarter wider than the body. */
function frameAround(hips: Point, top: Point): Frame {
  return squareFrame(hips, distance(hips, top) * 2.5, Math.atan2(top.x - hips.x, hips.y - top.y))
}

/** The person in the square, if there is one. */
export async function readPose(image: Image, frame: Frame): Promise<Person | undefined> {
  const [values, [presence], logits] = await infer('pose', image, frame)
  if (presence < LEAST_PRESENCE) return undefined
  const { side } = NETWORKS.pose
  const joint = (index: number): PoseLandmark => ({
    ...pointIn(frame, values[index * 5] / side, values[index * 5 + 1] / side),
    z: (values[index * 5 + 2] / side) * Math.hypot(frame.across.x, frame.across.y),
    visibility: sigmoid(values[index * 5 + 3]),
  })
  const pairs = Object.entries(LEFT).map(([name, left]) => [
    name,
    [joint(left), joint(left + (name === 'eye' ? 3 : 1))],
  ])
  return { ...Object.fromEntries(pairs), nose: joint(0), frame, logits, nextFrame: frameAround(joint(33), joint(34)) }
}

/** Positive on the person. */
export function bodyLogit({ frame, logits }: Person, x: number, y: number): number {
  const { side } = NETWORKS.pose
  const shares = sharesIn(frame, x, y)
  const [u, v] = [shares.x * side - 0.5, shares.y * side - 0.5]
  if (u < 0 || v < 0 || u >= side - 1 || v >= side - 1) return -20
  const at = Math.floor(v) * side + Math.floor(u)
  const along = (from: number): number => logits[from] + (logits[from + 1] - logits[from]) * (u % 1)
  return along(at) + (along(at + side) - along(at)) * (v % 1)
}

/** The person's outline on a copy of `image` that has the given size. */
export function silhouette(person: Person, image: Size, size: Size): Mask {
  const scale = image.width / size.width
  return maskWhere(size, (_, x, y) => bodyLogit(person, (x + 0.5) * scale, (y + 0.5) * scale) > 0)
}

/** A circle round the head. Its size is steady from any side, which the distance between the ears is not. */
export function headOf(person: Person): { centre: Point; radius: number } {
  const ears = middle(person.ear)
  const radius = Math.max(
    distance(ears, middle(person.shoulder)) * 0.55,
    distance(...person.ear) * 0.7,
    distance(ears, person.nose) * 0.85,
  )
  return { centre: between(ears, person.nose, 0.3), radius }
}
