/** Where panels start, and which way round their seams run. */
import { vec3 } from 'gl-matrix'
import type { Vec3 } from '../../../shared/model'
import { type BodyPart, type Panel, type PanelPlacement, type PanelSide, signedArea } from '../../../shared/pattern'
import type { Measures } from './measure'
import { middleOf } from './tape'

/** How far from the skin a panel starts. */
export const CLEARANCE = 0.03
export const UP: Vec3 = [0, 0, 1]

/** The direction in which each side of the body faces. */
export const OUTWARD: Record<PanelSide, Vec3> = {
  front: [0, -1, 0],
  back: [0, 1, 0],
  left: [1, 0, 0],
  right: [-1, 0, 0],
}

export function sideFacing([x, y]: Vec3): PanelSide {
  if (Math.abs(x) > Math.abs(y) * 1.1) return x > 0 ? 'left' : 'right'
  return y > 0 ? 'back' : 'front'
}

/** A panel that faces as nearly `outward` as its `up` allows. */
export function facing(on: BodyPart, outward: Vec3, origin: Vec3, up: Vec3 = UP): PanelPlacement {
  const across = vec3.normalize([0, 0, 0], vec3.cross([0, 0, 0], up, outward)) as Vec3
  return { on, side: sideFacing(outward), origin, across, up }
}

export function moved(point: Vec3, direction: Vec3, distance: number): Vec3 {
  return vec3.scaleAndAdd([0, 0, 0], point, direction, distance) as Vec3
}

/** An upright panel on one side of the trunk, clear of it from `lowZ` to `highZ`, with its origin at `originZ`. */
export function besideTrunk(
  body: Measures,
  on: BodyPart,
  side: PanelSide,
  [lowZ, highZ]: [number, number],
  originZ: number,
): PanelPlacement {
  const ring = body.torsoBetween(lowZ, highZ)
  const axis = side === 'left' || side === 'right' ? 0 : 1
  const centre: Vec3 = [body.centreX, middleOf(ring)[1], originZ]
  return facing(on, OUTWARD[side], moved(centre, OUTWARD[side], (ring.max[axis] - ring.min[axis]) / 2 + CLEARANCE))
}

/**
 * Whether a seam joins two edges start to start. Panels that lie side by side with the same winding run opposite ways
 * along it.
 */
export function meetsStartToStart(a: Pick<Panel, 'edges'>, b: Pick<Panel, 'edges'>): boolean {
  return signedArea(a) > 0 !== signedArea(b) > 0
}
