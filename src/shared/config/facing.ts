import { vec3 } from 'gl-matrix'
import type { Vec3 } from '../model'
import type { GapeConfig } from './penetration'

type Direction = Exclude<GapeConfig['facing'], Vec3 | undefined>

const DIRECTIONS: Record<Direction, Vec3> = {
  front: [0, -1, 0],
  back: [0, 1, 0],
  left: [1, 0, 0],
  right: [-1, 0, 0],
  up: [0, 0, 1],
  down: [0, 0, -1],
  '+x': [1, 0, 0],
  '-x': [-1, 0, 0],
  '+y': [0, 1, 0],
  '-y': [0, -1, 0],
  '+z': [0, 0, 1],
  '-z': [0, 0, -1],
}

/** The unit vector of a gape band's `facing`, if it has one. */
export function facingOf({ facing }: Pick<GapeConfig, 'facing'>): Vec3 | undefined {
  const wanted = typeof facing === 'string' ? DIRECTIONS[facing] : facing
  return wanted && (vec3.normalize([0, 0, 0], wanted) as Vec3)
}
