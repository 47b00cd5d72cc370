/** The one model of a sewing pattern, which Marvelous Designer and the built-in drape both sew. Lengths are metres. */
import type { Problem } from './errors'
import type { Vec3 } from './model'

/** On a panel as seen from the outside of the garment: x to the right, y up. */
export type Vec2 = [number, number]

export const BODY_PARTS = ['torso', 'hips', 'arm_l', 'arm_r', 'leg_l', 'leg_r'] as const
export type BodyPart = (typeof BODY_PARTS)[number]

/** Left and right are the character's own. */
export const PANEL_SIDES = ['front', 'back', 'left', 'right'] as const
export type PanelSide = (typeof PANEL_SIDES)[number]

export interface Edge {
  /** From its corner to the next edge's, both included: two points if straight, a fine polyline if curved. */
  points: Vec2[]
  /** The share of the edge's length that elastic draws it in to. */
  elastic?: number
  /** The height on the body at which the edge is held while the seams close, as a waistband is. */
  holdZ?: number
}

/** Where a panel starts, in engine space: its point (x, y) is at `origin + x * across + y * up`. */
export interface PanelPlacement {
  on: BodyPart
  side: PanelSide
  origin: Vec3
  /** Unit vectors. `across` x `up` points away from the body. */
  across: Vec3
  up: Vec3
  /** Bends the panel towards the body, round a cylinder along `up` that touches it at x = 0. */
  wrapRadius?: number
}

export interface Panel {
  name: string
  /** A closed outline of either winding, numbered from 0 as its author numbered it. */
  edges: Edge[]
  placement: PanelPlacement
  /** Ranges of y that are dyed dark, when the config names no fabric. */
  stripes?: [number, number][]
}

export interface EdgeRef {
  panel: string
  edge: number
}

/** Joins two whole edges. They may be of one panel, as in a dart. */
export interface Seam {
  a: EdgeRef
  b: EdgeRef
  /** Whether the start of `a` meets the start of `b`. Otherwise it meets the end. */
  startToStart: boolean
  /** The longer edge is gathered onto the shorter, so their lengths need not agree. */
  gathered: boolean
  /** Whether the seam's author reversed it, so that the outside of one panel runs on into the inside of the other. */
  flipped?: boolean
}

export interface Pattern {
  panels: Panel[]
  seams: Seam[]
  /** What was changed to make a specification fit the body, as sentences for the log. */
  notes?: string[]
}

export interface PatternFault extends Problem {
  /** The edges to mark in a drawing. */
  edges: EdgeRef[]
}

export function edgeLength({ points }: Edge): number {
  return points.slice(1).reduce((sum, [x, y], i) => sum + Math.hypot(x - points[i][0], y - points[i][1]), 0)
}

/** The point at a share of an edge's length. */
export function pointAlong(edge: Edge, share: number): Vec2 {
  const { points } = edge
  let left = share * edgeLength(edge)
  for (let i = 1; i < points.length; i++) {
    const [[x, y], [nextX, nextY]] = [points[i - 1], points[i]]
    const step = Math.hypot(nextX - x, nextY - y)
    if (left < step) return [x + ((nextX - x) * left) / step, y + ((nextY - y) * left) / step]
    left -= step
  }
  return points[points.length - 1]
}

/** Every point of an outline, once. */
export function outlineOf({ edges }: Pick<Panel, 'edges'>): Vec2[] {
  return edges.flatMap(({ points }) => points.slice(0, -1))
}

/** Positive when the outline runs counter-clockwise. */
export function signedArea(panel: Pick<Panel, 'edges'>): number {
  const outline = outlineOf(panel)
  return outline.reduce((sum, [x, y], i) => {
    const [nextX, nextY] = outline[(i + 1) % outline.length]
    return sum + (x * nextY - nextX * y) / 2
  }, 0)
}

export function panelBounds(panel: Pick<Panel, 'edges'>): { min: Vec2; max: Vec2 } {
  const min: Vec2 = [Infinity, Infinity]
  const max: Vec2 = [-Infinity, -Infinity]
  for (const point of outlineOf(panel)) {
    for (const axis of [0, 1]) {
      min[axis] = Math.min(min[axis], point[axis])
      max[axis] = Math.max(max[axis], point[axis])
    }
  }
  return { min, max }
}

/** Where a point of a panel starts, in engine space. */
export function placePoint({ origin, across, up, wrapRadius }: PanelPlacement, [x, y]: Vec2): Vec3 {
  const along = wrapRadius ? wrapRadius * Math.sin(x / wrapRadius) : x
  const out = wrapRadius ? wrapRadius * (Math.cos(x / wrapRadius) - 1) : 0
  return origin.map((start, axis) => {
    const [next, last] = [(axis + 1) % 3, (axis + 2) % 3]
    return start + along * across[axis] + y * up[axis] + out * (across[next] * up[last] - across[last] * up[next])
  }) as Vec3
}

export function describeEdge({ panel, edge }: EdgeRef): string {
  return `panel "${panel}", edge ${edge}`
}
