/** The viewport's camera: an eye that circles a target, with Z up. */
import { vec3 } from 'gl-matrix'
import type { ViewBounds } from '../../shared/api/viewport'
import type { Vec3 } from '../../shared/model'

export const FIELD_OF_VIEW_DEGREES = 28
const HALF_VIEW = Math.tan((FIELD_OF_VIEW_DEGREES * Math.PI) / 360)
const STEEPEST = 1.5
const STEEPEST_AT_A_FAULT = 1.1
const FRAME_MARGIN = 1.18

export interface Orbit {
  target: Vec3
  /** Radians. Zero sees the character's front, and a quarter turn its left side. */
  azimuth: number
  elevation: number
  /** How much is seen at the target along the view's shorter side, so that resizing never crops the subject. */
  span: number
}

export interface ViewSize {
  width: number
  height: number
}

export const HOME: Orbit = { target: [0, 0, 0.9], azimuth: 0.4, elevation: 0.1, span: 2.1 }

const clamp = (value: number, low: number, high: number): number => Math.min(high, Math.max(low, value))

function axesOf({ azimuth, elevation }: Orbit): { right: Vec3; up: Vec3; toEye: Vec3 } {
  const [sin, cos, rise, run] = [Math.sin(azimuth), Math.cos(azimuth), Math.sin(elevation), Math.cos(elevation)]
  return { right: [cos, sin, 0], up: [-sin * rise, cos * rise, run], toEye: [sin * run, -cos * run, rise] }
}

const pixelsPerMetre = ({ span }: Orbit, { width, height }: ViewSize): number => Math.min(width, height) / span

export const distanceOf = (orbit: Orbit, size: ViewSize): number =>
  size.height / pixelsPerMetre(orbit, size) / 2 / HALF_VIEW

export function eyeOf(orbit: Orbit, size: ViewSize): Vec3 {
  return vec3.scaleAndAdd([0, 0, 0], orbit.target, axesOf(orbit).toEye, distanceOf(orbit, size)) as Vec3
}

/** Where a point is drawn, in pixels from the top left. */
export function toScreen(orbit: Orbit, size: ViewSize, point: Vec3): [number, number] {
  const { right, up, toEye } = axesOf(orbit)
  const offset = vec3.subtract([0, 0, 0], point, orbit.target)
  const nearness = Math.max(1e-3, 1 - vec3.dot(offset, toEye) / distanceOf(orbit, size))
  const scale = pixelsPerMetre(orbit, size) / nearness
  return [size.width / 2 + scale * vec3.dot(offset, right), size.height / 2 - scale * vec3.dot(offset, up)]
}

/** After a drag of so many pixels. */
export function turned(orbit: Orbit, across: number, down: number): Orbit {
  const elevation = clamp(orbit.elevation + down / 160, -STEEPEST, STEEPEST)
  return { ...orbit, azimuth: orbit.azimuth - across / 120, elevation }
}

export function panned(orbit: Orbit, size: ViewSize, across: number, down: number): Orbit {
  const { right, up } = axesOf(orbit)
  const scale = pixelsPerMetre(orbit, size)
  return {
    ...orbit,
    target: orbit.target.map((value, i) => value + (up[i] * down - right[i] * across) / scale) as Vec3,
  }
}

export function zoomed(orbit: Orbit, factor: number): Orbit {
  return { ...orbit, span: clamp(orbit.span * factor, 0.02, 1e5) }
}

export function framing({ min, max }: ViewBounds, direction: Pick<Orbit, 'azimuth' | 'elevation'> = HOME): Orbit {
  const span = Math.max(...max.map((high, axis) => high - min[axis])) * FRAME_MARGIN
  return span > 0 ? { ...direction, target: vec3.lerp([0, 0, 0], min, max, 0.5) as Vec3, span } : HOME
}

/** Looks at a point of the skin from outside: from below if it is under an arm, but never straight up or down. */
export function facing(at: Vec3, [x, y, z]: Vec3 = [0, -1, 0]): Orbit {
  const level = Math.hypot(x, y)
  const azimuth = level < 0.1 ? 0 : Math.atan2(x, -y)
  return {
    target: at,
    azimuth,
    elevation: clamp(Math.atan2(z, level), -STEEPEST_AT_A_FAULT, STEEPEST_AT_A_FAULT),
    span: 0.85,
  }
}

/** Part of the way from one view to another, turning the short way round. */
export function between(from: Orbit, to: Orbit, share: number): Orbit {
  const turn = to.azimuth - from.azimuth
  return {
    target: vec3.lerp([0, 0, 0], from.target, to.target, share) as Vec3,
    azimuth: from.azimuth + Math.atan2(Math.sin(turn), Math.cos(turn)) * share,
    elevation: from.elevation + (to.elevation - from.elevation) * share,
    span: from.span * (to.span / from.span) ** share,
  }
}
