/** The part of a person that each category of clothing takes. */

import { boxAround, maskPieces } from '../../engine/core/image/pieces'
import type { Category } from '../../shared/wardrobe/categories'
import type { Anatomy } from '../perception/anatomy'
import { type PersonPart, shareAlong } from '../perception/body-parts'
import { labDistance, meanColour, toLab } from '../perception/colour'
import { MESH } from '../perception/faces'
import { headOf, middle } from '../perception/people'
import { between, distance, type Point } from '../perception/raster'
import { grow, maskOfPieces, maskWhere, pixelsOf } from '../perception/regions'
import type { Mask } from '../ports'
import type { Cut } from './cut'

export interface Zones extends Anatomy {
  /** How far down the body a pixel is: 0 at the shoulders and 1 at the hips. */
  levelAt(pixel: number): number
  /** The level at which the top that is worn now ends: a change of colour, or else the waist. */
  hem: number
  /** What stands out from the back in a side view, such as a rucksack. */
  load: Mask
}

/** Shares of the torso's length. */
const SEAM = 0.035
const WAIST_LEVEL = 0.85
const ARM: PersonPart[] = ['upperArm', 'forearm']
const LEG: PersonPart[] = ['thigh', 'shin']

const pointAt = ({ raster, scale }: Anatomy, pixel: number): Point => ({
  x: ((pixel % raster.width) + 0.5) * scale,
  y: (Math.floor(pixel / raster.width) + 0.5) * scale,
})

export function zonesOf(anatomy: Anatomy): Zones {
  const { person, raster, outline, partAt } = anatomy
  const [chest, pelvis] = [middle(person.shoulder), middle(person.hip)]
  const levelAt = (pixel: number): number => shareAlong(chest, pelvis, pointAt(anatomy, pixel))
  const step = 0.025
  const bands: number[][] = Array.from({ length: 64 }, () => [])
  for (const pixel of pixelsOf(outline)) {
    if (['torso', 'thigh'].includes(partAt(pixel))) bands[Math.floor(levelAt(pixel) / step)]?.push(pixel)
  }
  const colourOf = (from: number): ReturnType<typeof toLab> =>
    toLab(meanColour(raster, bands.slice(from, from + 5).flat()))
  let [hem, contrast] = [WAIST_LEVEL, 12]
  for (let band = 0.55 / step; band <= 1.35 / step && bands[band + 4].length > 0; band++) {
    const change = labDistance(colourOf(band - 5), colourOf(band), 1)
    if (change > contrast) [hem, contrast] = [band * step, change]
  }
  return { ...anatomy, levelAt, hem, load: loadOf(anatomy, levelAt) }
}

function loadOf(anatomy: Anatomy, levelAt: (pixel: number) => number): Mask {
  const { person, raster, outline, scale, torso } = anatomy
  const [chest, pelvis] = [middle(person.shoulder), middle(person.hip)]
  const isSideOn = distance(...person.shoulder) < torso * scale * 0.3
  const facing = Math.sign(person.nose.x - middle(person.ear).x)
  const behind = maskWhere(raster, (pixel) => {
    if (!isSideOn || !outline.data[pixel] || levelAt(pixel) > 1) return false
    return (between(chest, pelvis, levelAt(pixel)).x - pointAt(anatomy, pixel).x) * facing > torso * scale * 0.28
  })
  return maskOfPieces(
    raster,
    maskPieces(behind).filter(({ pixels }) => pixels.length > (torso * 0.25) ** 2),
  )
}

/** The smallest region that holds both what is worn there now and the new item. */
export function regionOf(zones: Zones, category: Category, cut: Cut): Mask {
  const { raster, torso, faceBox, partAt, skin, hair } = zones
  const body = maskWhere(raster, coverTest(zones, category, cut))
  const shaped = cut.isSkirt ? withSkirt(zones, body) : body
  const whole = maskPieces(shaped).filter(({ pixels }) => pixels.length > (torso * 0.05) ** 2)
  const margin = category === 'footwear' || category === 'gloves' ? SEAM * 2 : SEAM
  const grown = grow(maskOfPieces(raster, whole), torso * margin)
  return maskWhere(raster, (pixel, x, y) => {
    if (!grown.data[pixel]) return false
    if (category === 'eyewear') return body.data[pixel]
    const top = category === 'hat' ? browLine(zones) : faceBox.top
    if (x >= faceBox.left - 1 && x <= faceBox.right + 1 && y >= top && y <= faceBox.bottom + 1) return false
    if (category === 'hat') return y < top
    const part = partAt(pixel)
    if (part === 'head' || hair.data[pixel] || (zones.load.data[pixel] && category !== 'bag')) return false
    if (body.data[pixel]) return true
    return !skin.data[pixel] && part !== 'neck' && part !== 'hand' && part !== 'foot'
  })
}

/** On the raster. A hat stops above it. */
export function browLine({ face, faceBox, scale }: Anatomy): number {
  if (!face) return faceBox.top + (faceBox.bottom - faceBox.top) * 0.25
  return between(face.points[MESH.forehead], face.points[MESH.brows[0]], 0.6).y / scale
}

function coverTest(zones: Zones, category: Category, cut: Cut): (pixel: number) => boolean {
  const { partAt, along, skin, levelAt, hem, person, scale, faceBox } = zones
  const torso = zones.torso * scale
  // The shaded edge of a bare limb is often not skin-coloured.
  const bare = grow(skin, zones.torso * 0.05)
  const isSkinKnown = skin.data.includes(255)
  /** Whether the pixel is on the limb, and either clothed or within the item's reach down it. */
  const onLimb = (pixel: number, limb: PersonPart[], reach: number): boolean => {
    const joint = limb.indexOf(partAt(pixel))
    return joint >= 0 && (!bare.data[pixel] || reach >= 2 || (reach > 0 && joint + along[pixel] < reach))
  }
  const onTrunk = (pixel: number): boolean => ['torso', 'thigh'].includes(partAt(pixel))
  const upper = (pixel: number, end: number): boolean => {
    // Whatever rises beside the neck is hair, though the light may have changed its colour.
    if (levelAt(pixel) < -0.18 && along[pixel] < 0.2) return false
    if (onLimb(pixel, ARM, cut.sleeves)) return true
    if (partAt(pixel) === 'neck') return isSkinKnown && !skin.data[pixel] && levelAt(pixel) > -0.18
    // The neckline's bare skin stays; a bare midriff is covered.
    return onTrunk(pixel) && levelAt(pixel) < end && !(skin.data[pixel] && levelAt(pixel) < 0.25)
  }
  const lower = (pixel: number): boolean =>
    levelAt(pixel) >= hem && (partAt(pixel) === 'torso' || onLimb(pixel, LEG, cut.legs))
  const near = (pixel: number, centre: Point, radius: number): boolean =>
    distance(pointAt(zones, pixel), centre) < radius * torso
  const [chest, head] = [middle(person.shoulder), headOf(person)]
  const nearerSide = person.wrist[0].visibility > 0.5 ? 0 : 1
  const tests: Record<Category, (pixel: number) => boolean> = {
    top: (pixel) => upper(pixel, hem),
    outerwear: (pixel) => upper(pixel, Math.max(hem, 1.05)),
    bottom: lower,
    dress: (pixel) => upper(pixel, hem) || lower(pixel),
    footwear: (pixel) => partAt(pixel) === 'foot' || (cut.isBoot && partAt(pixel) === 'shin' && along[pixel] > 0.4),
    socks: (pixel) => partAt(pixel) === 'shin' && along[pixel] > 0.7,
    belt: (pixel) => onTrunk(pixel) && Math.abs(levelAt(pixel) - Math.min(hem + 0.03, 0.95)) < 0.05,
    hat: (pixel) => near(pixel, { ...head.centre, y: head.centre.y - head.radius * 0.6 }, (head.radius * 1.15) / torso),
    scarf: (pixel) => ['neck', 'torso'].includes(partAt(pixel)) && near(pixel, chest, 0.32),
    gloves: (pixel) => partAt(pixel) === 'hand',
    bag: (pixel) =>
      partAt(pixel) !== 'hand' &&
      !skin.data[pixel] &&
      near(pixel, between(middle(person.hip), person.hip[nearerSide], 2), 0.33),
    watch: (pixel) => partAt(pixel) === 'forearm' && near(pixel, person.wrist[nearerSide], 0.12),
    jewelry: (pixel) => ['neck', 'torso'].includes(partAt(pixel)) && near(pixel, chest, 0.22),
    eyewear: (pixel) =>
      Math.abs(pointAt(zones, pixel).y - middle(person.eye).y) < (faceBox.bottom - faceBox.top) * scale * 0.18 &&
      partAt(pixel) === 'head',
  }
  return tests[category]
}

/** Fills each row below the hips from side to side, flaring a little, as a skirt hangs. */
function withSkirt({ person, scale, partAt }: Zones, body: Mask): Mask {
  const { width } = body
  const data = body.data.slice()
  const hips = Math.max(0, Math.round(middle(person.hip).y / scale))
  const { bottom } = boxAround(maskPieces(body))
  for (let y = hips; y < bottom; y++) {
    const columns = []
    for (let x = 0; x < width; x++) if (data[y * width + x] && !ARM.includes(partAt(y * width + x))) columns.push(x)
    if (columns.length === 0) continue
    const flare = Math.round((y - hips) * 0.08)
    data.fill(
      255,
      y * width + Math.max(0, columns[0] - flare),
      y * width + Math.min(width, columns[columns.length - 1] + 1 + flare),
    )
  }
  return { ...body, data }
}
