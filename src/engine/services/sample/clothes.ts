/** The sample's garments, in metres: each is a roomy shape round the mannequin, cut into panels along its seams. */
import type { Material, SourceMesh } from '../../../shared/model'
import { ease } from '../../core/mannequin/curves'
import { blend, type CrossSection, type Field, loft } from '../../core/mannequin/fields'
import { figure, lowerBody } from '../../core/mannequin/figure'
import { SHOULDER } from '../../core/mannequin/skeleton'
import { meshSurface } from '../../core/mannequin/surface'
import { weaveFabric } from './fabrics'
import { cutPanels, type SamplePanel } from './panels'

type Flatten = SamplePanel<string>['flatten']

const WAIST_Z = 1.1
const WAISTBAND_Z = 1.065

const above =
  (height: number): Field =>
  (_x, _y, z) =>
    z - height
const inFront: Field = (_x, y) => 0.005 - y
const onLeft: Field = (x) => x

/** Unrolls the front or the back of an upright tube whose axis is at `centreX`. */
function unroll(front: boolean, radius: number, repeat: number, centreX = 0): Flatten {
  const facing = front ? 1 : -1
  return ([x, y, z]) => [(Math.atan2(facing * (x - centreX), -facing * y) * radius) / repeat + 0.5, -z / repeat]
}

/** A front and a back panel, for a pattern with a `front` line. */
function frontAndBack<Line extends string>(
  name: string,
  material: Material,
  within: Partial<Record<Line, boolean>>,
  flatten: (front: boolean) => Flatten,
): SamplePanel<Line | 'front'>[] {
  return [true, false].map((front) => ({
    name: `${name}_${front ? 'Front' : 'Back'}`,
    material,
    within: { ...within, front } as SamplePanel<Line | 'front'>['within'],
    flatten: flatten(front),
  }))
}

export async function buildTShirt(): Promise<SourceMesh> {
  const trunk = loft(
    'z',
    [
      [1.0, -0.182, 0.182, -0.114, 0.125],
      [1.06, -0.164, 0.164, -0.114, 0.104],
      [1.14, -0.146, 0.146, -0.116, 0.091],
      [1.22, -0.146, 0.146, -0.13, 0.095],
      [1.295, -0.152, 0.152, -0.146, 0.108],
      [1.39, -0.15, 0.15, -0.094, 0.11],
    ],
    [0.05, 0.09],
  )
  const sleeve = loft(
    'x',
    [
      [0.19, -0.042, 0.072, 1.368, 1.482],
      [0.34, -0.036, 0.071, 1.372, 1.48],
    ],
    [0.05, 0.04],
  )
  const shape: Field = (x, y, z) => {
    const folds = 0.0022 * Math.cos(11 * Math.atan2(x, -y) + 9 * z) * ease(1.28, 1.14, z)
    const clearOfSkin = Math.max(figure(x, y, z) - 0.008, x - 0.36, z - 1.56, 1.1 - z)
    return blend(blend(trunk(x, y, z) + folds, sleeve(x, y, z), 0.02), clearOfSkin, 0.012)
  }
  const neckline: Field = (x, y, z) => 0.105 - Math.hypot(x * 1.12, (y + 0.012) * 0.95, (z - 1.535) * 0.9)
  const lines = {
    left: onLeft,
    hem: above(1.035),
    neck: neckline,
    neckband: (x: number, y: number, z: number) => neckline(x, y, z) + 0.015,
    opening: (x: number) => Math.abs(x) - 0.325,
    cuff: (x: number) => Math.abs(x) - 0.307,
    armhole: (x: number, _y: number, z: number) => Math.min(Math.abs(x) - 0.185, z - 1.3),
    yoke: above(1.385),
    front: inFront,
  }
  const [stripes, plain, rib] = await Promise.all([
    weaveFabric('breton_jersey'),
    weaveFabric('cream_jersey'),
    weaveFabric('rust_rib'),
  ])
  const roundArm =
    (front: boolean): Flatten =>
    ([x, y, z]) => [Math.atan2(z - SHOULDER[2], (front ? -1 : 1) * (y - SHOULDER[1])) * 0.8, (Math.abs(x) - 0.2) / 0.07]
  const roundBody = (front: boolean): Flatten => unroll(front, 0.14, 0.07)
  const sleeves = [true, false].flatMap((left) => [
    ...frontAndBack(`Sleeve_${left ? 'L' : 'R'}`, stripes, { left, armhole: true, cuff: false }, roundArm),
    ...frontAndBack(`Cuff_${left ? 'L' : 'R'}`, rib, { left, cuff: true, opening: false }, roundArm),
  ])
  const surface = await meshSurface(shape, { inside: [0, 0, 1.2], cellSize: 0.008, triangles: 11_000 })
  return cutPanels(surface, lines, [
    ...frontAndBack('Body', stripes, { hem: true, yoke: false, armhole: false }, roundBody),
    ...frontAndBack('Yoke', plain, { yoke: true, armhole: false, neckband: false }, roundBody),
    ...frontAndBack('Neckband', rib, { neckband: true, neck: false }, roundBody),
    ...sleeves,
  ])
}

export async function buildTrousers(): Promise<SourceMesh> {
  const trouserLeg = loft(
    'z',
    [
      [0.12, 0.058, 0.16, -0.03, 0.088],
      [0.36, 0.039, 0.17, -0.05, 0.1],
      [0.51, 0.034, 0.166, -0.068, 0.079],
      [0.7, 0.02, 0.18, -0.085, 0.086],
      [0.82, 0.022, 0.18, -0.085, 0.092],
    ],
    [0.03, 0.08],
  )
  const shape: Field = (x, y, z) => {
    const gathered = ease(0.12, 0, Math.abs(z - 0.5)) + ease(0.34, 0.2, z)
    const creases = 0.0015 * gathered * Math.sin(95 * z + 3 * Math.sin(45 * x + 30 * y))
    const turnUp = 0.003 * ease(0.195, 0.185, z)
    const clearOfSkin = Math.max(lowerBody(x, y, z) - 0.007, z - 1.14, 0.3 - z)
    return blend(trouserLeg(x, y, z) + creases - turnUp, clearOfSkin, 0.008)
  }
  const lines = {
    left: onLeft,
    hem: above(0.145),
    turnUp: above(0.19),
    band: above(WAISTBAND_Z),
    top: above(WAIST_Z),
    front: (x: number, y: number, z: number) => inFront(x, y, z) + 0.02 * ease(0.6, 0.2, z),
  }
  const [denim, reverse, webbing] = await Promise.all([
    weaveFabric('denim'),
    weaveFabric('denim_reverse'),
    weaveFabric('tan_webbing'),
  ])
  const legs = [true, false].flatMap((left) => {
    const roundLeg = (front: boolean): Flatten => unroll(front, 0.08, 0.16, left ? 0.095 : -0.095)
    return [
      ...frontAndBack(`Leg_${left ? 'L' : 'R'}`, denim, { left, turnUp: true, band: false }, roundLeg),
      ...frontAndBack(`TurnUp_${left ? 'L' : 'R'}`, reverse, { left, hem: true, turnUp: false }, roundLeg),
    ]
  })
  const surface = await meshSurface(shape, { inside: [0, 0, 1], cellSize: 0.009, triangles: 12_000 })
  return cutPanels(surface, lines, [...legs, ...waistband(webbing)])
}

const waistband = (fabric: Material): SamplePanel<'band' | 'top' | 'front'>[] =>
  frontAndBack('Waistband', fabric, { band: true, top: false }, (front) => unroll(front, 0.12, 0.1))

const SKIRT_YOKE: CrossSection[] = [
  [0.97, -0.19, 0.19, -0.108, 0.142],
  [1.04, -0.155, 0.155, -0.102, 0.098],
  [1.125, -0.124, 0.124, -0.094, 0.073],
]

/** `flare` holds the sections from the hem up to the hips; `fluteDepth` is how far the folds stand out at the hem. */
async function buildSkirtOf(
  flare: CrossSection[],
  fluteDepth: number,
  fabric: Material,
  band: Material,
): Promise<SourceMesh> {
  const hemZ = flare[0][0] + 0.03
  const cone = loft('z', [...flare, ...SKIRT_YOKE], [0.03, 0.03])
  const shape: Field = (x, y, z) => {
    const angle = Math.atan2(x, -y)
    const flutes = fluteDepth * ease(1.04, hemZ - 0.1, z) * (0.6 + Math.cos(14 * angle + 0.9 * Math.sin(3 * angle)))
    return blend(cone(x, y, z) - flutes, Math.max(lowerBody(x, y, z) - 0.007, z - 1.14, 0.85 - z), 0.006)
  }
  const lines = { hem: above(hemZ), band: above(WAISTBAND_Z), top: above(WAIST_Z), front: inFront }
  const surface = await meshSurface(shape, { inside: [0, 0, 1], cellSize: 0.01, triangles: 10_000 })
  return cutPanels(surface, lines, [
    ...frontAndBack('Skirt', fabric, { hem: true, band: false }, (front) => unroll(front, 0.2, 0.125)),
    ...waistband(band),
  ])
}

export async function buildSkirt(): Promise<SourceMesh> {
  const flare: CrossSection[] = [
    [0.6, -0.275, 0.275, -0.2, 0.215],
    [0.7, -0.258, 0.258, -0.18, 0.2],
    [0.86, -0.222, 0.222, -0.138, 0.172],
  ]
  return buildSkirtOf(flare, 0.014, await weaveFabric('tartan'), await weaveFabric('navy_twill'))
}

/** Straight and narrow, so that a striding thigh goes through it unless it follows the legs. */
export async function buildStiffSkirt(): Promise<SourceMesh> {
  const flare: CrossSection[] = [
    [0.53, -0.23, 0.23, -0.145, 0.155],
    [0.87, -0.208, 0.208, -0.12, 0.15],
  ]
  return buildSkirtOf(flare, 0.002, await weaveFabric('plaited_flax'), await weaveFabric('tan_webbing'))
}
