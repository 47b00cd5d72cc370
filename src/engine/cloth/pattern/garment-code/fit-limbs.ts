/**
 * Puts sleeves, trouser legs and their cuffs round the limbs, and lets out any that is narrower than its limb.
 * GarmentCode knows only the wrist and the thigh, so a cuff on a short sleeve or at the calf is often too tight.
 */
import { vec3 } from 'gl-matrix'
import type { Vec3 } from '../../../../shared/model'
import { outlineOf, type Panel, placePoint, type Seam, type Vec2 } from '../../../../shared/pattern'
import { SIDES, type Side } from '../../../core/geometry/limbs'
import type { Measures } from '../measure'
import { moved, OUTWARD } from '../placing'
import { middleOf, spread } from '../tape'
import { reshape } from './reshape'

export const CUFF = /cuff/i
/** What a tube needs beyond its limb's girth, in metres, to close at the drape's distance from the skin. */
const EASE = 0.035
/** Panels start a little apart, so a cuff is worn up to this many metres nearer the trunk than it starts. */
const PLACING_GAP = 0.08

interface Limb {
  root: Vec3
  /** Unit vectors: away from the trunk, and across the limb as it is seen from the front. */
  along: Vec3
  across: Vec3
  length: number
  /** The limb's girth at a distance from its root, and how far across from its line its middle is. */
  sectionAt(distance: number): { girth: number; middle: number }
}

/** Gives the names of the panels that were let out. */
export function fitLimbs(panels: Panel[], seams: Seam[], body: Measures): string[] {
  return SIDES.flatMap((side) =>
    (['arm', 'leg'] as const).flatMap((kind) => {
      const limb = kind === 'arm' ? armOf(body, side) : legOf(body, side)
      const tubes = tubesOf(
        panels.filter(({ placement }) => placement.on === `${kind}_${side}`),
        seams,
      )
      return tubes.flatMap((tube) => (fitTube(tube, limb, kind === 'arm') ? tube.map(({ name }) => name) : []))
    }),
  )
}

function armOf(body: Measures, side: Side): Limb {
  const { joint, direction, length } = body.arms[side]
  const across = vec3.normalize(
    [0, 0, 0],
    vec3.cross([0, 0, 0], direction, OUTWARD[side === 'l' ? 'back' : 'front']),
  ) as Vec3
  const sectionAt: Limb['sectionAt'] = (distance) => {
    const ring = body.arm(Math.max(0.2 * length, distance))
    return { girth: ring.girth, middle: middleOf(ring)[1] }
  }
  return { root: joint, along: direction, across, length, sectionAt }
}

function legOf(body: Measures, side: Side): Limb {
  const sectionAt: Limb['sectionAt'] = (distance) => {
    const ring = body.leg(body.crotchZ - Math.max(0.02, distance))
    return { girth: ring.girth, middle: middleOf(ring)[0] - body.centreX }
  }
  const across = OUTWARD[side === 'l' ? 'left' : 'right']
  return {
    root: [body.centreX, 0, body.crotchZ],
    along: [0, 0, -1],
    across,
    length: body.crotchZ - body.ankleZ - 0.04 * body.size,
    sectionAt,
  }
}

/** A tube is a front and a back that two seams or more join. One seam may be a cuff's, on a sleeve's other half. */
function tubesOf(panels: Panel[], seams: Seam[]): Panel[][] {
  const areTube = (tube: Panel[]): boolean =>
    seams.filter(({ a, b }) => tube.every(({ name }) => name === a.panel || name === b.panel)).length >= 2
  const facing = (side: string): Panel[] => panels.filter(({ placement }) => placement.side === side)
  return facing('front').flatMap((front) =>
    facing('back')
      .map((back) => [front, back])
      .filter(areTube)
      .slice(0, 1),
  )
}

function fitTube(tube: Panel[], limb: Limb, isArm: boolean): boolean {
  const onLimb = (point: Vec3): Vec2 => {
    const offset = vec3.subtract([0, 0, 0], point, limb.root)
    return [vec3.dot(offset, limb.along), vec3.dot(offset, limb.across)]
  }
  const outlines = tube.map((panel) => outlineOf(panel).map((point) => onLimb(placePoint(panel.placement, point))))
  const start = Math.max(...outlines.map((outline) => Math.min(...outline.map(([distance]) => distance))))
  const end = Math.min(...outlines.map((outline) => Math.max(...outline.map(([distance]) => distance))))
  if (!(end > Math.max(start, 0.1 * limb.length))) return false
  // A sleeve keeps its armhole and a leg its seat, so they widen towards their ends. A cuff widens evenly.
  const isCuff = tube.every(({ name }) => CUFF.test(name))
  const from = isCuff ? start : Math.max(0, start)
  const ramp = (distance: number): number => (isCuff ? 1 : Math.min(1, Math.max(0, (distance - from) / (end - from))))
  const sectionAt = (distance: number): ReturnType<Limb['sectionAt']> => limb.sectionAt(Math.min(limb.length, distance))
  let lack = 0
  for (const distance of spread(isCuff ? 0.01 : 0.6, 0.97, 3).map((share) => from + (end - from) * share)) {
    const width = outlines.map((outline) => spanAt(outline, distance)).reduce((sum, [low, high]) => sum + high - low, 0)
    const girth = Math.max(...[distance, distance - PLACING_GAP].map((place) => sectionAt(place).girth))
    if (width > 0) lack = Math.max(lack, ((girth + EASE) / width - 1) / ramp(distance))
  }
  const nearEnd = from + (end - from) * 0.9
  for (const [index, panel] of tube.entries()) {
    const [low, high] = spanAt(outlines[index], nearEnd)
    const middle = (low + high) / 2
    if (lack > 0)
      reshape(panel, (point) => {
        const [distance, offset] = onLimb(point)
        return moved([0, 0, 0], limb.across, (offset - middle) * lack * ramp(distance))
      })
    if (isArm || isCuff)
      panel.placement.origin = moved(panel.placement.origin, limb.across, sectionAt(nearEnd).middle - middle)
  }
  return lack > 0
}

/** Where an outline lies across the limb, at a distance along it. */
function spanAt(outline: Vec2[], distance: number): Vec2 {
  const offsets = outline.flatMap(([near, offset], i) => {
    const [far, nextOffset] = outline[(i + 1) % outline.length]
    return near < distance !== far < distance
      ? [offset + ((nextOffset - offset) * (distance - near)) / (far - near)]
      : []
  })
  return offsets.length > 0 ? [Math.min(...offsets), Math.max(...offsets)] : [0, 0]
}
