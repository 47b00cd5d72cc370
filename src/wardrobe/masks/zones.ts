/** The part of a photo that an item may change: what it replaces, and the room that it needs. */

import { maskPieces } from '../../engine/core/image/pieces'
import type { Category } from '../../shared/wardrobe/categories'
import type { Anatomy } from '../perception/anatomy'
import { ARM, type PersonPart } from '../perception/body-parts'
import { MESH } from '../perception/faces'
import { isGarment } from '../perception/item-picture'
import { CLOTHES, type Label, LOWER, labelled, UPPER } from '../perception/parse'
import { headOf, middle } from '../perception/people'
import { between, distance, type Point } from '../perception/raster'
import {
  boundsOf,
  erode,
  grow,
  intersect,
  maskOfPieces,
  maskWhere,
  opened,
  pixelsOf,
  subtract,
} from '../perception/regions'
import { unionOf } from '../pixels'
import type { Mask } from '../ports'
import type { Cut } from './cut'

/** The labels that an item of each category takes the place of. */
export const REPLACED: Record<Category, Label[]> = {
  top: UPPER,
  outerwear: UPPER,
  bottom: LOWER,
  dress: [...CLOTHES, 'belt'],
  footwear: ['footwear'],
  socks: ['socks'],
  belt: ['belt'],
  hat: ['hat'],
  bag: ['bag'],
  eyewear: ['eyewear'],
  scarf: [],
  gloves: [],
  watch: [],
  jewelry: [],
}

/** How far a new item may stand off the body or the old one, in torso lengths. */
const BULK: Partial<Record<Category, number>> = {
  top: 0.17,
  bottom: 0.15,
  dress: 0.24,
  outerwear: 0.24,
  footwear: 0.12,
}
const SEAM = 0.07
const WAIST_LEVEL = 0.6

/** What the person wears now in the category's place. */
export function wornIn(
  figure: Pick<Anatomy, 'raster' | 'labels' | 'torso' | 'levelAt' | 'partAt'>,
  category: Category,
): Mask {
  const { torso, levelAt, partAt } = figure
  const own = labelled(figure, REPLACED[category])
  // A skirt is easily taken for the lower part of a dress.
  if (category === 'bottom')
    for (const pixel of pixelsOf(labelled(figure, ['dress']))) if (levelAt(pixel) > 1) own.data[pixel] = 255
  const hasSleeves = REPLACED[category].includes('top')
  const isSleeve = (pixel: number): boolean => hasSleeves && [...ARM, 'hand'].includes(partAt(pixel))
  const pieces = maskPieces(opened(own, torso * 0.015))
  return maskOfPieces(
    own,
    pieces.filter(({ pixels }) => pixels.length > pieces[0].pixels.length * 0.03 || pixels.some(isSleeve)),
  )
}

export function zoneOf(anatomy: Anatomy, category: Category, cut: Cut): Mask {
  const { raster, torso, outline } = anatomy
  const covered = maskWhere(raster, coverTest(anatomy, category, cut))
  if (category === 'eyewear') return covered
  const isHanging = cut.isSkirt && isGarment(category) && category !== 'top'
  const needed = unionOf([wornIn(anatomy, category), isHanging ? withSkirt(anatomy, covered) : covered])
  // Bulk lies over the background. On the body, the zone ends a seam past what it must hold.
  const bulk = subtract(grow(needed, torso * (BULK[category] ?? SEAM)), erode(outline, 1))
  const zone = unionOf([grow(needed, torso * SEAM), bulk])
  return subtract(zone, headIn(anatomy, category === 'hat'), ...(category === 'gloves' ? [] : [handsOf(anatomy)]))
}

/** The face, and the hair beside and above it. Under a hat, only what lies below the brows. */
export function headIn(anatomy: Anatomy, isUnderHat = false): Mask {
  const { raster, faceBox, partAt } = anatomy
  const { left, top, right, bottom } = faceBox
  const bare = labelled(anatomy, ['hair', 'skin', 'eyewear', 'hat'])
  const clothes = labelled(anatomy, UPPER)
  const [halfWidth, halfHeight] = [(right - left) / 2, (bottom - top) / 2]
  // A collar reaches into the rim of the face's oval. From behind, the parser takes dark hair for one.
  const isCollar = (pixel: number, y: number): boolean =>
    anatomy.face !== undefined && clothes.data[pixel] > 0 && y > top + halfHeight
  const from = isUnderHat ? browLine(anatomy) : 0
  return maskWhere(raster, (pixel, x, y) => {
    if (y < from || y > bottom + 2) return false
    if (Math.hypot((x - left) / halfWidth - 1, (y - top) / halfHeight - 1) < (isCollar(pixel, y) ? 0.7 : 1.02))
      return true
    return !isUnderHat && y < bottom - halfHeight * 0.6 && (bare.data[pixel] || partAt(pixel) === 'head')
  })
}

/** The hands, less their edges, where old cloth shows between the fingers, and the wrists, which a cuff may cover. */
export function handsOf(anatomy: Anatomy): Mask {
  const { raster, partAt, along, torso } = anatomy
  const hands = maskWhere(raster, (pixel) => partAt(pixel) === 'hand' && along[pixel] > 0.3)
  return intersect(hands, erode(labelled(anatomy, ['skin']), Math.max(2, torso * 0.025)))
}

/** On the raster. A hat stops above it. */
export function browLine({ face, faceBox, scale }: Anatomy): number {
  if (!face) return faceBox.top + (faceBox.bottom - faceBox.top) * 0.25
  return between(face.points[MESH.forehead], face.points[MESH.brows[0]], 0.9).y / scale
}

type Test = (pixel: number, x: number, y: number) => boolean

function coverTest(anatomy: Anatomy, category: Category, cut: Cut): Test {
  const { partAt, along, levelAt, person, scale, torso, faceBox } = anatomy
  const isOn = (pixel: number, ...parts: PersonPart[]): boolean => parts.includes(partAt(pixel))
  const onBody = (pixel: number, from: number): boolean =>
    isOn(pixel, 'torso', 'thigh', 'shin') && levelAt(pixel) >= from && levelAt(pixel) < cut.hem[1]
  const upper: Test = (pixel) =>
    isOn(pixel, ...ARM)
      ? ARM.indexOf(partAt(pixel)) + along[pixel] < cut.sleeves[1] + 0.05
      : isOn(pixel, 'neck') || onBody(pixel, -1)
  const near =
    (centre: Point, radius: number): Test =>
    (_, x, y) =>
      distance({ x: x * scale, y: y * scale }, centre) < radius * torso * scale
  const both =
    (parts: PersonPart[], test: Test): Test =>
    (pixel, x, y) =>
      isOn(pixel, ...parts) && test(pixel, x, y)
  const [chest, head] = [middle(person.shoulder), headOf(person)]
  const nearerSide = person.wrist[0].visibility > 0.5 ? 0 : 1
  const tests: Record<Category, Test> = {
    top: upper,
    outerwear: upper,
    dress: upper,
    bottom: (pixel) => onBody(pixel, WAIST_LEVEL),
    footwear: (pixel) => isOn(pixel, 'foot') || (isOn(pixel, 'shin') && along[pixel] > (cut.isBoot ? 0 : 0.85)),
    socks: (pixel) => isOn(pixel, 'shin') && along[pixel] > 0.4,
    belt: (pixel) => isOn(pixel, 'torso', 'thigh') && Math.abs(levelAt(pixel) - 0.82) < 0.15,
    hat: near({ ...head.centre, y: head.centre.y - head.radius * 0.6 }, (head.radius * 1.7) / torso / scale),
    scarf: both(['neck', 'torso'], near(chest, 0.7)),
    gloves: (pixel) => isOn(pixel, 'hand'),
    bag: near(between(middle(person.hip), person.hip[nearerSide], 2), 0.4),
    watch: (pixel, x, y) => person.wrist.some((wrist) => near(wrist, 0.1)(pixel, x, y)),
    jewelry: both(['neck', 'torso'], near(chest, 0.3)),
    eyewear: both(
      ['head'],
      (_, __, y) => Math.abs(y - middle(person.eye).y / scale) < (faceBox.bottom - faceBox.top) * 0.18,
    ),
  }
  return tests[category]
}

/** Fills each row below the hips from side to side, flaring as a skirt or a coat hangs. */
function withSkirt({ person, scale, partAt }: Anatomy, body: Mask): Mask {
  const { width } = body
  const data = body.data.slice()
  const hips = Math.max(0, Math.round(middle(person.hip).y / scale))
  const { bottom } = boundsOf(body)
  let [left, right] = [width, 0]
  for (let y = hips; y < bottom; y++) {
    for (let x = 0; x < width; x++) {
      if (data[y * width + x] && !ARM.includes(partAt(y * width + x)))
        [left, right] = [Math.min(left, x), Math.max(right, x)]
    }
    const flare = Math.round((y - hips) * 0.12)
    if (left < right)
      data.fill(255, y * width + Math.max(0, left - flare), y * width + Math.min(width, right + 1 + flare))
  }
  return { ...body, data }
}
