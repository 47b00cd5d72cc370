/** What a photo of a person shows where. */
import type { Image } from '../../engine/core/image/image'
import { boxAround, maskPieces, type PixelBox } from '../../engine/core/image/pieces'
import type { Mask } from '../ports'
import { ARM, type BodyParts, divideBody } from './body-parts'
import { type Face, faceOf } from './faces'
import { CLOTHES, LABELS, LOWER, labelled, type Parse, parsePicture } from './parse'
import { findPeople, headOf, type Person, silhouette, torsoLength } from './people'
import { clamp, fitted, shrink } from './raster'
import { boundsOf, grow, intersect, maskOfPieces, shareIn, subtract } from './regions'

/** Masks are at the raster's size; `person` and `face` are in the picture's own pixels, `scale` to one of these. */
export interface Anatomy extends BodyParts, Parse {
  scale: number
  person: Person
  /** How many people the picture shows. */
  people: number
  face?: Face
  /** The torso's length on the raster. */
  torso: number
  outline: Mask
  /** From the hairline to the chin, on the raster. From behind, the back of the head. */
  faceBox: PixelBox
}

/** Pictures are looked at and compared at this size at most, where compression noise has averaged out. */
export const RASTER_SIDE = 640
/** The room that is looked at beside and above the person, for a wide garment or a hat, in torso lengths. */
const ROOM = { beside: 0.35, above: 0.2, below: 0.08 }
/** No waistband is higher than this, in torso lengths below the shoulders. */
const CHEST = 0.4
const known = new WeakMap<Image, Promise<Anatomy | undefined>>()

/** Of the largest person, if there is anyone. One picture is looked at once. */
export function anatomyOf(image: Image): Promise<Anatomy | undefined> {
  const anatomy = known.get(image) ?? readAnatomy(image)
  known.set(image, anatomy)
  return anatomy
}

async function readAnatomy(image: Image): Promise<Anatomy | undefined> {
  const people = await findPeople(image, 'until-found')
  if (people.length === 0) return undefined
  const [person] = people
  const raster = shrink(image, fitted(image, RASTER_SIDE))
  const scale = image.width / raster.width
  const torso = torsoLength(person) / scale
  const rough = silhouette(person, image, raster)
  const { left, top, right, bottom } = boundsOf(rough)
  const parse = await parsePicture(image, raster, {
    left: clamp(Math.round(left - torso * ROOM.beside), 0, raster.width),
    right: clamp(Math.round(right + torso * ROOM.beside), 0, raster.width),
    top: clamp(Math.round(top - torso * ROOM.above), 0, raster.height),
    bottom: clamp(Math.round(bottom + torso * ROOM.below), 0, raster.height),
  })
  const outline = keepPerson(parse, rough, torso * 0.25)
  const parts = divideBody(person, outline, scale)
  nameByPlace(parse, parts)
  const face = await faceOf(image, person)
  const faceBox = faceBoxOf(person, face, scale)
  return {
    ...parse,
    ...parts,
    scale,
    person,
    people: people.length,
    face,
    torso,
    outline,
    faceBox,
  }
}

/** Turns bystanders and bedding into background, and gives the outline of what is left. */
export function keepPerson(parse: Parse, body: Mask, reach: number): Mask {
  const strays = maskPieces(labelled(parse, CLOTHES)).filter(({ pixels }) => shareIn(body, pixels) < 0.25)
  const near = subtract(intersect(labelled(parse, LABELS.slice(1)), grow(body, reach)), maskOfPieces(body, strays))
  const outline = maskOfPieces(
    near,
    maskPieces(near).filter(({ pixels }) => pixels.some((pixel) => body.data[pixel])),
  )
  for (let pixel = 0; pixel < outline.data.length; pixel++) if (!outline.data[pixel]) parse.labels[pixel] = 0
  return outline
}

/** The parser takes a denim jacket for jeans, and a cuff for the trousers that it hangs beside. */
export function nameByPlace({ labels, raster }: Parse, { levelAt, partAt }: BodyParts): void {
  const [outerwear, top] = [LABELS.indexOf('outerwear'), LABELS.indexOf('top')]
  for (const { pixels } of maskPieces(labelled({ labels, raster }, LOWER))) {
    const isOnArm = (pixel: number): boolean => [...ARM, 'hand'].includes(partAt(pixel))
    const isOnChest = (pixel: number): boolean =>
      partAt(pixel) === 'upperArm' || (partAt(pixel) === 'torso' && levelAt(pixel) < CHEST)
    if (pixels.filter(isOnChest).length > pixels.length * 0.15) {
      for (const pixel of pixels) if (isOnArm(pixel) || levelAt(pixel) < 1) labels[pixel] = outerwear
    } else if (pixels.filter(isOnArm).length > pixels.length / 2) {
      for (const pixel of pixels) labels[pixel] = top
    }
  }
}

function faceBoxOf(person: Person, face: Face | undefined, scale: number): PixelBox {
  const { centre, radius } = headOf(person)
  const corners = [-1, 1].map((sign) => ({ x: centre.x + sign * radius * 0.65, y: centre.y + sign * radius * 0.75 }))
  return boxAround(
    (face?.points ?? corners).map(({ x, y }) => ({
      left: x / scale,
      right: x / scale,
      top: y / scale,
      bottom: y / scale,
    })),
  )
}
