/** Seeded ways to spoil a correct try-on, and the noise that any editor adds. */

import type { Image } from '../../src/engine/core/image/image'
import { loadSharp } from '../../src/engine/core/image/load-sharp'
import type { Random } from '../../src/engine/core/random'
import { MIDDLE_ROW, shapeText } from '../../src/engine/core/render/font'
import { readImage } from '../../src/engine/io/image/read-image'
import type { Anatomy } from '../../src/wardrobe/perception/anatomy'
import { shareAlong } from '../../src/wardrobe/perception/body-parts'
import { bodyLogit, headOf, middle } from '../../src/wardrobe/perception/people'
import { between, clamp, distance, type Point, pointIn, warp, wholeFrame } from '../../src/wardrobe/perception/raster'
import { boundsOf, pixelsOf } from '../../src/wardrobe/perception/regions'
import { copyOf, type Scene } from './scenes'

/** Whose face and figure are borrowed. */
interface Stranger {
  image: Image
  anatomy: Anatomy
}

type Colour = ArrayLike<number>
type Spoiled = Pick<Scene, 'anatomy' | 'cloth'> & { request: { base: Image; candidate: Image } }
type Spoiler = (scene: Spoiled, random: Random, stranger: Stranger) => Image

const eitherWay = (random: Random, low: number, high: number): number =>
  random.between(low, high) * (random.between(0, 1) < 0.5 ? -1 : 1)
const anyColour = (random: Random): Colour => [random.between(0, 255), random.between(0, 255), random.between(0, 255)]

function colourOf({ width, height, data }: Image, { x, y }: Point): Colour {
  const at = (clamp(Math.round(y), 0, height - 1) * width + clamp(Math.round(x), 0, width - 1)) * 4
  return data.subarray(at, at + 3)
}

export function painted(image: Image, paint: (point: Point, pixel: number) => Colour | false | undefined): Image {
  const copy = copyOf(image)
  for (let pixel = 0; pixel < image.width * image.height; pixel++) {
    const colour = paint({ x: pixel % image.width, y: Math.floor(pixel / image.width) }, pixel)
    if (colour) copy.data.set(colour, pixel * 4)
  }
  return copy
}

function reframed(image: Image, x: number, y: number, zoom: number): Image {
  const { width, height } = image
  const origin = pointIn(wholeFrame(image), x + zoom / 2, y + zoom / 2)
  return warp(
    image,
    { origin, across: { x: width * (1 - zoom), y: 0 }, down: { x: 0, y: height * (1 - zoom) } },
    image,
    true,
  )
}

const faceIn = ({ faceBox: { left, top, right, bottom }, scale }: Anatomy): { centre: Point; half: Point } => ({
  centre: { x: ((left + right) / 2) * scale, y: ((top + bottom) / 2) * scale },
  half: { x: ((right - left) / 2) * scale, y: ((bottom - top) / 2) * scale },
})

const otherFace: Spoiler = ({ request, anatomy }, _, stranger) => {
  const [own, other] = [faceIn(anatomy), faceIn(stranger.anatomy)]
  return painted(request.candidate, ({ x, y }) => {
    const [u, v] = [(x - own.centre.x) / own.half.x, (y - own.centre.y) / own.half.y]
    return (
      Math.hypot(u, v) < 0.9 &&
      colourOf(stranger.image, { x: other.centre.x + u * other.half.x, y: other.centre.y + v * other.half.y })
    )
  })
}

/** Swings a forearm or a lower leg that is in view, and fills the gap from beside it. */
const movedLimb: Spoiler = ({ request: { candidate }, anatomy: { person, torso, scale } }, random) => {
  const limbs = [0, 1].flatMap((side) => [
    [person.elbow[side], person.finger[side]],
    [person.knee[side], person.toe[side]],
  ])
  const inView = limbs.toSorted((a, b) => b[1].visibility - a[1].visibility).slice(0, 2)
  const [joint, end] = inView[Math.floor(random.between(0, 2))]
  const radius = torso * scale * 0.14
  const isOnLimb = (point: Point): boolean =>
    distance(point, between(joint, end, clamp(shareAlong(joint, end, point), 0, 1.1))) < radius &&
    bodyLogit(person, point.x, point.y) > -2
  const turn = eitherWay(random, 0.4, 0.9)
  const outward = Math.sign(end.x - middle(person.hip).x) * radius * 2.2
  return painted(candidate, (point) => {
    const [x, y] = [point.x - joint.x, point.y - joint.y]
    const source = {
      x: joint.x + x * Math.cos(turn) - y * Math.sin(turn),
      y: joint.y + x * Math.sin(turn) + y * Math.cos(turn),
    }
    if (isOnLimb(source)) return colourOf(candidate, source)
    return isOnLimb(point) && colourOf(candidate, { x: point.x + outward, y: point.y })
  })
}

const addedHat: Spoiler = ({ request, anatomy }, random) => {
  const { centre, radius } = headOf(anatomy.person)
  const [colour, brim] = [anyColour(random), random.between(0.9, 1.4)]
  return painted(request.candidate, ({ x, y }) => {
    const [u, v] = [Math.abs(x - centre.x) / radius, (centre.y - y) / radius]
    return v > 0.55 && (v < 0.75 ? u < brim : v < 1.3 && u < 0.7) && colour
  })
}

/** Two panels in a wider picture or in the same one, or a close-up in a corner. */
const collage: Spoiler = ({ request: { candidate, base } }, random) => {
  const { width, height } = candidate
  const layout = random.between(0, 3)
  if (layout < 1) {
    const wide = { width: width * 2, height, data: new Uint8Array(width * height * 8).fill(255) }
    return painted(wide, ({ x, y }) => colourOf(x < width ? base : candidate, { x: x % width, y }))
  }
  if (layout < 2) return painted(candidate, ({ x, y }) => colourOf(candidate, { x: (x * 2) % width, y }))
  return painted(
    candidate,
    ({ x, y }) =>
      x > width * 0.75 &&
      y < height * 0.25 &&
      colourOf(candidate, { x: x * 2 - width * 1.25, y: y * 2 + height * 0.25 }),
  )
}

const secondPerson: Spoiler = ({ request: { candidate }, anatomy }, random, stranger) => {
  const [hips, theirs] = [middle(anatomy.person.hip), middle(stranger.anatomy.person.hip)]
  const torso = anatomy.torso * anatomy.scale
  const scale = (stranger.anatomy.torso * stranger.anatomy.scale) / torso / random.between(0.5, 1)
  const place = hips.x + torso * random.between(1, 1.6) * (hips.x < candidate.width / 2 ? 1 : -1)
  return painted(candidate, ({ x, y }) => {
    const source = { x: theirs.x + (x - place) * scale, y: theirs.y + (y - hips.y) * scale }
    return bodyLogit(stranger.anatomy.person, source.x, source.y) > 0 && colourOf(stranger.image, source)
  })
}

/** Anywhere, and one time in three across the garment, in whichever of black and white can be read there. */
const text: Spoiler = ({ request: { candidate }, anatomy, cloth }, random) => {
  const shape = shapeText('NEW LOOK')
  const pointAt = (at: number): Point => ({ x: shape.segments[at], y: shape.segments[at + 1] })
  const strokes = Array.from({ length: shape.segments.length / 4 }, (_, index) => [
    pointAt(index * 4),
    pointAt(index * 4 + 2),
  ])
  const isOnCloth = random.between(0, 3) < 1
  const size = isOnCloth
    ? (anatomy.torso * anatomy.scale * 0.55) / shape.width
    : (candidate.height * random.between(0.025, 0.06)) / (MIDDLE_ROW * 2)
  const worn = [...cloth.data.keys()].filter((pixel) => cloth.data[pixel])
  const pixel = worn[worn.length >> 1]
  const row = worn.filter((other) => Math.abs(other - pixel) < cloth.width / 2)
  const centre = isOnCloth
    ? { x: row[row.length >> 1] % cloth.width, y: Math.floor(pixel / cloth.width) }
    : pointIn(wholeFrame(candidate), random.between(0.2, 0.8), random.between(0.05, 0.95))
  const ink = Array(3).fill(colourOf(candidate, centre)[1] > 128 ? 0 : 255)
  return painted(candidate, ({ x, y }) => {
    const point = { x: (x - centre.x) / size + shape.width / 2, y: (y - centre.y) / size + MIDDLE_ROW }
    if (Math.abs(point.y - MIDDLE_ROW) > MIDDLE_ROW + 1) return false
    return (
      strokes.some(
        ([from, to]) => distance(point, between(from, to, clamp(shareAlong(from, to, point), 0, 1))) < 0.7,
      ) && ink
    )
  })
}

const OTHER_COLOURS = [
  [40, 140, 70],
  [225, 195, 50],
  [140, 60, 170],
  [30, 150, 160],
  [235, 130, 180],
]

function recoloured(
  { request: { candidate }, cloth }: Spoiled,
  colourFor: (old: number[], point: Point) => number[],
): Image {
  return painted(
    candidate,
    (point, pixel) =>
      cloth.data[pixel] > 0 &&
      colourFor(Array.from(colourOf(candidate, point)), point).map((level) => clamp(level, 0, 255)),
  )
}

export const BAD = {
  shifted: ({ request }, random) =>
    reframed(request.candidate, eitherWay(random, 0.012, 0.06), random.between(-0.04, 0.04), 0),
  zoomed: ({ request }, random) => reframed(request.candidate, 0, 0, eitherWay(random, 0.025, 0.15)),
  'other face': otherFace,
  'moved limb': movedLimb,
  'added hat': addedHat,
  collage,
  'second person': secondPerson,
  text,
  'wrong colour': (scene, random) => {
    const dye = OTHER_COLOURS[Math.floor(random.between(0, OTHER_COLOURS.length))]
    return recoloured(scene, (old) => dye.map((level) => level * (0.6 + old[1] / 400)))
  },
  'wrong pattern': (scene, random) => {
    const stripe = scene.anatomy.torso * scene.anatomy.scale * random.between(0.04, 0.08)
    return recoloured(scene, (old, { y }) => old.map((level) => level + (Math.floor(y / stripe) % 2 ? 90 : -60)))
  },
  'flat fill': (scene) => {
    const worn = pixelsOf(scene.cloth)
    const { data } = scene.request.candidate
    const mean = [0, 1, 2].map(
      (channel) => worn.reduce((sum, pixel) => sum + data[pixel * 4 + channel], 0) / worn.length,
    )
    return recoloured(scene, () => mean)
  },
  'half skin': (scene) => {
    const { top, bottom } = boundsOf(scene.cloth)
    return recoloured(scene, (old, { y }) =>
      y > (top + bottom) / 2 ? [205, 150, 125].map((level) => level * (0.8 + old[1] / 900)) : old,
    )
  },
  unchanged: ({ request }) => request.base,
} satisfies Record<string, Spoiler>

async function resaved({ width, height, data }: Image, scale: number, quality?: number): Promise<Image> {
  const image = (await loadSharp())(data, { raw: { width, height, channels: 4 } }).resize(Math.round(width * scale))
  const encoded = quality ? image.jpeg({ quality: Math.round(quality) }) : image.png({ compressionLevel: 0 })
  return readImage((await encoded.toUint8Array()).data)
}

export const NOISE = {
  JPEG: (image, random) => resaved(image, 1, random.between(70, 92)),
  'scaled down': (image, random) => resaved(image, random.between(0.65, 0.95)),
  'scaled up': (image, random) => resaved(image, random.between(1.05, 1.6)),
  'scaled and JPEG': (image, random) => resaved(image, random.between(0.75, 1.4), random.between(75, 92)),
  'nudged, tinted and JPEG': (image, random) => {
    const tint = [random.between(-5, 5), random.between(-5, 5), random.between(-5, 5)]
    const nudged = reframed(
      image,
      random.between(-0.002, 0.002),
      random.between(-0.002, 0.002),
      random.between(-0.002, 0.002),
    )
    const tinted = painted(nudged, (_, pixel) =>
      tint.map((shift, channel) => clamp(nudged.data[pixel * 4 + channel] + shift, 0, 255)),
    )
    return resaved(tinted, 1, random.between(80, 92))
  },
} satisfies Record<string, (image: Image, random: Random) => Promise<Image>>
