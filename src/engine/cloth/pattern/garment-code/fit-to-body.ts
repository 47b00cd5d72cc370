/** Moves a specification's panels from round the body that it was made for to round ours. */
import { quat, vec3 } from 'gl-matrix'
import type { Vec3 } from '../../../../shared/model'
import { type BodyPart, outlineOf, type Panel, type Pattern, placePoint, type Seam } from '../../../../shared/pattern'
import { SIDES } from '../../../core/geometry/limbs'
import type { Arm, Measures } from '../measure'
import { CLEARANCE, moved, OUTWARD, sideFacing, UP } from '../placing'
import { middleOf } from '../tape'
import { CUFF, fitLimbs } from './fit-limbs'
import { grade } from './grade'
import type { CutFor } from './measurements'

export type LoosePanel = Pick<Panel, 'name' | 'edges'> & Pick<Panel['placement'], 'origin' | 'across' | 'up'>

const LEG = /pant|trouser|leg|^[lr]_?(front|back)$/i
const ARM = /sleeve|cuff/i
const ABOVE_SHOULDER = /hood|collar/i
const TORSO = /torso|bodice|top|hood|collar/i
/** An open edge this near the top of a garment that has no torso is its waistline. */
const WAISTLINE = 0.07

/** With `cutFor`, the panels are graded to the body too. */
export function fitToBody(loose: LoosePanel[], seams: Seam[], body: Measures, cutFor?: CutFor): Pattern {
  const panels = loose.map(({ name, edges, ...frame }): Panel => {
    const side = sideFacing(vec3.cross([0, 0, 0], frame.across, frame.up) as Vec3)
    return { name, edges, placement: { ...frame, side, on: 'hips' } }
  })
  const [lowest, highest] = extent(panels, UP)
  // GarmentCode puts the floor at height 0, and the older generator puts the waist there.
  const reachesChest = highest > (lowest < -0.1 && highest < 0.8 ? 0.25 : 1.3)
  const hasNames = panels.some(({ name }) => TORSO.test(name))
  for (const panel of panels) panel.placement.on = partOf(panel, reachesChest && !hasNames)
  if (cutFor) grade(panels, cutFor, body)
  const torso = panels.filter(({ name, placement }) => placement.on === 'torso' && !ABOVE_SHOULDER.test(name))
  const rise =
    torso.length > 0 ? heightOfTop(torso, seams, body) - extent(torso, UP)[1] : body.waistZ - extent(panels, UP)[1]
  const trunk = panels.filter(({ placement }) => !placement.on.startsWith('arm'))
  const middleY = middleOf(body.torsoBetween(body.hipZ, body.armpitZ))[1] - middle(trunk, OUTWARD.back)
  for (const panel of trunk) shift(panel, [body.centreX, middleY, rise])
  for (const side of SIDES) {
    const sleeve = panels.filter(({ placement }) => placement.on === `arm_${side}`)
    if (sleeve.length > 0) layAlongArm(sleeve, body.arms[side])
  }
  if (torso.length === 0) holdWaistline(panels, seams, body.waistZ)
  const letOut = fitLimbs(panels, seams, body)
  const notes = letOut.length > 0 ? [`These panels were let out to go round their limbs: ${letOut.join(', ')}.`] : []
  return { panels, seams, notes }
}

function partOf(panel: Panel, isUnnamedTop: boolean): BodyPart {
  const side = middle([panel], OUTWARD.left) > 0 ? 'l' : 'r'
  if (LEG.test(panel.name)) return `leg_${side}`
  if (ARM.test(panel.name)) return `arm_${side}`
  return TORSO.test(panel.name) || (isUnnamedTop && !/skirt/i.test(panel.name)) ? 'torso' : 'hips'
}

/**
 * Finds the height at which a top starts. Shoulder seams must pass over the shoulders; a top without them starts under
 * the arms.
 */
function heightOfTop(torso: Panel[], seams: Seam[], body: Measures): number {
  const top = extent(torso, UP)[1]
  const hasShoulders = torso.some(({ name, edges, placement }) =>
    seams
      .flatMap(({ a, b }) => [a, b])
      .some(({ panel, edge }) => {
        const points = panel === name ? (edges[edge]?.points ?? []) : []
        return points.length > 0 && points.every((point) => placePoint(placement, point)[2] > top - 0.1)
      }),
  )
  return hasShoulders ? body.neck[1] + CLEARANCE : body.armpitZ
}

/** A sleeve's length runs along its panel's x. A cuff's does not, so the sleeve gives the direction. */
function layAlongArm(sleeve: Panel[], { joint, direction }: Arm): void {
  const { across } = (sleeve.find(({ name }) => !CUFF.test(name)) ?? sleeve[0]).placement
  const along = vec3.scale([0, 0, 0], across, Math.sign(across[0] * direction[0]) || 1)
  const turn = quat.rotationTo([0, 0, 0, 1], along, direction)
  for (const { placement } of sleeve)
    for (const key of ['origin', 'across', 'up'] as const)
      placement[key] = vec3.transformQuat([0, 0, 0], placement[key], turn) as Vec3
  const upward = vec3.normalize([0, 0, 0], vec3.cross([0, 0, 0], direction, OUTWARD.back)) as Vec3
  const backward = vec3.cross([0, 0, 0], upward, direction) as Vec3
  let offset = moved(joint, direction, -extent(sleeve, direction)[0])
  for (const axis of [upward, backward]) offset = moved(offset, axis, -middle(sleeve, axis))
  for (const panel of sleeve) shift(panel, offset)
}

function holdWaistline(panels: Panel[], seams: Seam[], waistZ: number): void {
  const sewn = new Set(seams.flatMap(({ a, b }) => [a, b]).map(({ panel, edge }) => `${edge} ${panel}`))
  for (const panel of panels) {
    const top = extent([panel], UP)[1]
    if (top < waistZ - 2 * WAISTLINE) continue
    panel.edges.forEach((edge, index) => {
      const isHigh = edge.points.every((point) => placePoint(panel.placement, point)[2] > top - WAISTLINE)
      if (isHigh && !sewn.has(`${index} ${panel.name}`)) edge.holdZ = waistZ
    })
  }
}

function shift({ placement }: Panel, offset: Vec3): void {
  placement.origin = moved(placement.origin, offset, 1)
}

function extent(panels: Panel[], axis: Vec3): [low: number, high: number] {
  let [low, high] = [Infinity, -Infinity]
  for (const panel of panels) {
    for (const point of outlineOf(panel)) {
      const distance = vec3.dot(placePoint(panel.placement, point), axis)
      low = Math.min(low, distance)
      high = Math.max(high, distance)
    }
  }
  return [low, high]
}

function middle(panels: Panel[], axis: Vec3): number {
  const [low, high] = extent(panels, axis)
  return (low + high) / 2
}
