/** Which way a person stands, and whether all of them is in the picture. */
import type { View } from '../../shared/wardrobe/records'
import { bodyLogit, headOf, type Person } from '../perception/people'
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

/** The parts of the person that the picture's edges cut off. */
export function croppedParts(person: Person, { width, height }: Size): string[] {
  const isOutside = ({ x, y }: Point): boolean => x < 0 || y < 0 || x > width || y > height
  /** Whether the outline runs along the row for more than a stray hair or a toe would. */
  const fills = (y: number): boolean => {
    let covered = 0
    for (let x = 0; x < width; x++) if (bodyLogit(person, x, y) > 0) covered++
    return covered > headOf(person).radius * 0.6
  }
  const hasFeet = person.ankle.some(({ visibility }) => visibility > 0.4)
  const parts = {
    head: person.ear.some(isOutside) || fills(1),
    hands: person.wrist.some(isOutside),
    feet: !hasFeet || [...person.ankle, ...person.toe].some(isOutside) || fills(height - 2),
  }
  return Object.entries(parts).flatMap(([part, isCropped]) => (isCropped ? part : []))
}
