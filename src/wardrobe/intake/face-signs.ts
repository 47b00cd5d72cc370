/** Signs that something covers part of a face. They are hints for the user, who has the last word. */
import type { Image } from '../../engine/core/image/image'
import { colourAt, labDistance, type Triple, toLab, typicalColour } from '../perception/colour'
import { type Face, MESH, tilt } from '../perception/faces'
import {
  between,
  brightness,
  cutOut,
  distance,
  type Point,
  quantile,
  type Raster,
  squareFrame,
} from '../perception/raster'

export interface FaceSigns {
  skin: Triple
  hair: Triple
  /** An edge across the nose between the eyes, as a frame makes. */
  hasBridge: boolean
  /** Both eyes far darker than the cheeks, as behind sunglasses. */
  hasDarkEyes: boolean
  isForeheadCovered: boolean
  areBrowsCovered: boolean
}

const SIDE = 24
const BRIDGE_STEP = 0.25

export function readSigns(image: Image, face: Face): FaceSigns {
  const { points, eyes } = face
  const span = distance(...eyes)
  const patch = (centre: Point, side: number): Raster =>
    cutOut(image, squareFrame(centre, side * span, tilt(eyes)), SIDE)
  const every = Array.from({ length: SIDE * SIDE }, (_, pixel) => pixel)
  const colourNear = (centre: Point, side = 0.25): Triple => typicalColour(patch(centre, side), every)
  const cheeks = MESH.cheeks.map((index) => colourNear(points[index]))
  const skin = cheeks[0].map((level, channel) => (level + cheeks[1][channel]) / 2) as Triple
  const isCovered = (centre: Point): boolean => labDistance(toLab(colourNear(centre, 0.15)), toLab(skin)) > 20
  const [forehead, chin] = [points[MESH.forehead], points[MESH.chin]]
  const isDark = (eye: Point): boolean => {
    const around = patch(eye, 0.55)
    return (
      quantile(
        every.map((pixel) => toLab(colourAt(around, pixel))[0]),
        0.75,
      ) <
      toLab(skin)[0] * 0.6
    )
  }
  return {
    skin,
    hair: colourNear(between(chin, forehead, 1.2)),
    hasBridge: steepestStep(patch(points[MESH.bridge], 0.6)) > BRIDGE_STEP,
    hasDarkEyes: eyes.every(isDark),
    isForeheadCovered: isCovered(forehead),
    areBrowsCovered: MESH.brows.every((index) => isCovered(between(points[index], forehead, 0.35))),
  }
}

/** The largest change of brightness down the middle of the patch, as a share of its mean. */
function steepestStep(patch: Raster): number {
  const columns = [-2, -1, 0, 1].map((offset) => SIDE / 2 + offset)
  const rows = Array.from({ length: SIDE }, (_, row) =>
    columns.reduce((sum, column) => sum + brightness(patch, row * SIDE + column), 0),
  )
  const mean = rows.reduce((sum, value) => sum + value) / SIDE
  return Math.max(...rows.slice(2).map((value, row) => Math.abs(value - rows[row]))) / Math.max(1, mean)
}
