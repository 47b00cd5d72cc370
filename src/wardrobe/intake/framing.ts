/** Which way a person stands, and whether all of them is in the picture. */
import type { View } from '../../shared/wardrobe/records'
import { headOf, type Person, torsoLength } from '../perception/people'
import type { Point, Size } from '../perception/raster'

/** Degrees from facing the camera. Neighbours overlap, since depth from one picture is rough. */
const TURNS: Record<View, [least: number, most: number]> = {
  front: [0, 35],
  side: [60, 130],
  back: [125, 180],
  three_quarter: [20, 70],
}

/** Every view that the person could be standing in, the likeliest first. */
export function viewsOf({ shoulder: [left, right] }: Person): View[] {
  const degrees = (Math.atan2(Math.abs(left.z - right.z), left.x - right.x) * 180) / Math.PI
  return (Object.keys(TURNS) as View[]).filter((view) => degrees >= TURNS[view][0] && degrees <= TURNS[view][1])
}

/** The parts of the person that the picture's edges cut off. Hair, a hand or a shoe may touch an edge. */
export function croppedParts(person: Person, { width, height }: Size): string[] {
  const slack = torsoLength(person) * 0.03
  const isOutside = ({ x, y }: Point): boolean => x < -slack || y < -slack || x > width + slack || y > height + slack
  const { centre, radius } = headOf(person)
  const hasFeet = person.ankle.some(({ visibility }) => visibility > 0.4)
  const parts = {
    head: [...person.ear, { x: centre.x, y: centre.y - radius * 0.6 }].some(isOutside),
    hands: person.wrist.some(isOutside),
    feet: !hasFeet || [...person.ankle, ...person.heel].some(isOutside),
  }
  return Object.entries(parts).flatMap(([part, isCropped]) => (isCropped ? part : []))
}
