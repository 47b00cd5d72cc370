/** What a full-length photo shows where. No network names clothes, so skin and hair are followed by their colour. */
import type { Image } from '../../engine/core/image/image'
import { type Box, boxAround, maskPieces } from '../../engine/core/image/pieces'
import type { Mask } from '../ports'
import { type BodyParts, divideBody, type PersonPart } from './body-parts'
import { colourAt, type Palette, paletteOf, type Triple, typicalColour } from './colour'
import { type Face, faceOf, MESH } from './faces'
import { findPeople, headOf, middle, type Person, silhouette, torsoLength } from './people'
import { between, blur, distance, fitted, type Point, type Raster, shrink } from './raster'
import { erode, grow, maskOfPieces, pixelsOf, withoutHoles } from './regions'

/** Masks are at the raster's size; `person` and `face` are in the picture's own pixels, `scale` to one of these. */
export interface Anatomy extends BodyParts {
  raster: Raster
  scale: number
  person: Person
  face?: Face
  /** The torso's length on the raster. */
  torso: number
  outline: Mask
  /** From the hairline to the chin, on the raster. From behind, the back of the head. */
  faceBox: Box
  skin: Mask
  hair: Mask
  isSkin: Palette
  skinColour?: Triple
  hairColour?: Triple
}

const SIDE = 900
const known = new WeakMap<Image, Promise<Anatomy | undefined>>()

/** Of the largest person, if there is anyone. One picture is looked at once. */
export function anatomyOf(image: Image): Promise<Anatomy | undefined> {
  const anatomy =
    known.get(image) ?? findPeople(image, 'until-found').then(([person]) => person && readAnatomy(image, person))
  known.set(image, anatomy)
  return anatomy
}

export async function readAnatomy(image: Image, person: Person): Promise<Anatomy> {
  const raster = blur(shrink(image, fitted(image, SIDE)), 1)
  const scale = image.width / raster.width
  const face = await faceOf(image, person)
  const outline = silhouette(person, image, raster)
  const parts = divideBody(person, outline, scale)
  const torso = torsoLength(person) / scale
  const head = headOf(person)
  const everyPixel = pixelsOf(outline)
  const pointOf = (pixel: number): Point => ({
    x: (pixel % raster.width) * scale,
    y: Math.floor(pixel / raster.width) * scale,
  })
  const around = (centres: Point[], radius: number): number[] =>
    everyPixel.filter((pixel) => centres.some((centre) => distance(centre, pointOf(pixel)) < radius))
  const within = (...wanted: PersonPart[]): number[] =>
    everyPixel.filter((pixel) => wanted.includes(parts.partAt(pixel)))
  const belly = around([between(middle(person.shoulder), middle(person.hip), 0.6)], torso * scale * 0.2)

  /** What has the sample's colours and is joined to the seeds. Nothing, if the clothes have those colours too. */
  const follow = (matches: Palette, seeds: number[], allowed: number[]): Mask => {
    const found = maskOfPieces(raster, [])
    if (belly.filter((pixel) => matches(colourAt(raster, pixel))).length > belly.length * 0.4) return found
    for (const pixel of allowed) if (matches(colourAt(raster, pixel))) found.data[pixel] = 255
    const seeded = new Set(seeds)
    const joined = maskPieces(erode(found, 1)).filter(({ pixels }) => pixels.some((pixel) => seeded.has(pixel)))
    return withoutHoles(grow(maskOfPieces(raster, joined), 2), (torso * 0.15) ** 2)
  }

  const palms = [0, 1]
    .filter((side) => person.wrist[side].visibility > 0.6)
    .map((side) => between(person.wrist[side], person.finger[side]))
  const cheeks = face
    ? around(
        MESH.cheeks.map((index) => face.points[index]),
        face.width * 0.12,
      )
    : []
  const skinSample = [...cheeks, ...around(palms, torso * scale * 0.04)].filter((pixel) =>
    mayBeSkin(colourAt(raster, pixel)),
  )
  const skinPalette = paletteOf(raster, skinSample, { leastShare: 0.02, gains: [0.6, 0.8, 1, 1.15], tolerance: 6 })
  const isSkin: Palette = (colour) => mayBeSkin(colour) && skinPalette(colour)

  const crown = face
    ? between(face.points[MESH.chin], face.points[MESH.forehead], 1.17)
    : { ...head.centre, y: head.centre.y - head.radius * 0.55 }
  const hairSample = around([crown], head.radius * 0.3)
  const isHair = paletteOf(raster, hairSample, { leastShare: 0.03, gains: [0.8, 1, 1.2], tolerance: 5 })
  return {
    ...parts,
    raster,
    scale,
    person,
    face,
    torso,
    outline,
    faceBox: faceBoxOf(person, face, scale),
    skin: follow(isSkin, within('head', 'neck', 'hand', 'forearm', 'shin', 'foot'), everyPixel),
    hair: follow(isHair, hairSample, around([head.centre], torso * scale * 0.85)),
    isSkin,
    skinColour: skinSample.length > 0 ? typicalColour(raster, skinSample) : undefined,
    hairColour: hairSample.length > 0 ? typicalColour(raster, hairSample) : undefined,
  }
}

/** Skin of every shade is redder than it is green or blue, which a sleeve or glove over the palm may not be. */
const mayBeSkin = ([red, green, blue]: Triple): boolean => red > green + 4 && red > blue + 6

function faceBoxOf(person: Person, face: Face | undefined, scale: number): Box {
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
