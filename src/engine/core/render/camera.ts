import { vec3 } from 'gl-matrix'
import type { Vec3 } from '../../../shared/model'
import type { Bounds } from '../geometry/mesh'
import type { Camera } from './scene'

const MARGIN = 1.12

/** A camera that shows all of `bounds`, with a margin, in a picture `aspect` times as wide as it is high. */
export function frameBounds({ min, max }: Bounds, from: Vec3, aspect: number): Camera {
  const { right, up } = viewAxes(from)
  const extent = (direction: Vec3): number =>
    direction.reduce((sum, share, axis) => sum + Math.abs(share) * (max[axis] - min[axis]), 0)
  return {
    target: [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2, (min[2] + max[2]) / 2],
    from,
    height: Math.max(extent(up), extent(right) / aspect) * MARGIN || 1,
  }
}

export interface ViewAxes {
  right: Vec3
  up: Vec3
  toEye: Vec3
}

export function viewAxes(from: Vec3): ViewAxes {
  const axes: ViewAxes = { right: [1, 0, 0], up: [0, 0, 1], toEye: [0, -1, 0] }
  if (vec3.length(from) > 0) vec3.normalize(axes.toEye, from)
  // Straight above or below, Z cannot be up on the screen, and X stays to the right.
  if (Math.hypot(axes.toEye[0], axes.toEye[1]) > 1e-6) vec3.normalize(axes.right, [-axes.toEye[1], axes.toEye[0], 0])
  vec3.cross(axes.up, axes.toEye, axes.right)
  return axes
}

/** For each point: pixels from the left, pixels from the top, and its distance behind the camera's target. */
export function project(points: ArrayLike<number>, camera: Camera, width: number, height: number): Float32Array {
  const { right, up, toEye } = viewAxes(camera.from)
  const scale = height / camera.height
  const projected = new Float32Array(points.length)
  for (let i = 0; i < points.length; i += 3) {
    const x = points[i] - camera.target[0]
    const y = points[i + 1] - camera.target[1]
    const z = points[i + 2] - camera.target[2]
    projected[i] = width / 2 + scale * (x * right[0] + y * right[1] + z * right[2])
    projected[i + 1] = height / 2 - scale * (x * up[0] + y * up[1] + z * up[2])
    projected[i + 2] = -(x * toEye[0] + y * toEye[1] + z * toEye[2])
  }
  return projected
}
