/** Whether a game's camera can see a point of skin. */
import type { Vec3 } from '../../../shared/model'
import { SKIN_PROBE } from '../../core/geometry/solid'
import { rayToFace } from '../../core/geometry/triangle'
import type { PosedScene } from './posed-scene'

const ELEVATIONS_DEGREES = [22.5, -15, 60]
const HEADINGS = 12

/** Unit directions from the character towards a camera: every 30° round it, from 15° below the horizon to 60° above. */
export const CAMERA_DIRECTIONS: Vec3[] = ELEVATIONS_DEGREES.flatMap((degrees) =>
  Array.from({ length: HEADINGS }, (_, step): Vec3 => {
    const [elevation, heading] = [(degrees * Math.PI) / 180, (step * 2 * Math.PI) / HEADINGS]
    return [Math.sin(heading) * Math.cos(elevation), -Math.cos(heading) * Math.cos(elevation), Math.sin(elevation)]
  }),
)
const DIRECTIONS = Float64Array.from(CAMERA_DIRECTIONS.flat())

/** Skin that a camera sees more nearly edge-on than this cosine covers next to no pixels. */
const LEAST_FACING = 0.1
/** Farther than any part of a character is from another, in metres. */
const FAR = 100

/** Lines of sight in a scene's current pose. */
export class CameraSight {
  /** For each direction, the face that last blocked it, and whether that is skin. It usually blocks a neighbouring point too. */
  private readonly blockers = new Int32Array(CAMERA_DIRECTIONS.length)
  private readonly isSkinBlocker = new Uint8Array(CAMERA_DIRECTIONS.length)
  /** The last direction that was blocked. Its face often blocks the next direction too. */
  private lastBlocked = 0
  private readonly eye = new Float64Array(3)
  private lastFree = 0

  constructor(private readonly scene: PosedScene) {}

  /** Whether a free line runs from skin with this unit normal towards any of the cameras. */
  sees(at: Float64Array, normal: Float64Array): boolean {
    return !this.isInsideBody(at, normal) && this.isSeen(at, normal)
  }

  /** Like `sees`, but without testing whether the skin lies inside another part of the body. */
  isSeen(at: Float64Array, normal: Float64Array): boolean {
    this.placeEye(at, normal)
    for (let turn = 0; turn < CAMERA_DIRECTIONS.length; turn++) {
      const direction = (this.lastFree + turn) % CAMERA_DIRECTIONS.length
      if (!this.isFree(direction, normal)) continue
      this.lastFree = direction
      return true
    }
    return false
  }

  /** The free direction that faces the skin most squarely, if there is one. */
  bestView(at: Vec3, normal: Vec3): Vec3 | undefined {
    const outward = Float64Array.from(normal)
    if (this.isInsideBody(Float64Array.from(at), outward)) return undefined
    const facing = ([x, y, z]: Vec3): number => x * normal[0] + y * normal[1] + z * normal[2]
    return CAMERA_DIRECTIONS.filter((_, direction) => this.isFree(direction, outward)).sort(
      (a, b) => facing(b) - facing(a),
    )[0]
  }

  /** Whether skin lies within another part of the body. Lines of sight then start just over that skin. */
  isInsideBody(at: Float64Array, normal: Float64Array): boolean {
    this.placeEye(at, normal)
    return this.scene.solid.containsPoint(this.eye, normal)
  }

  private placeEye(at: Float64Array, normal: Float64Array): void {
    for (let axis = 0; axis < 3; axis++) this.eye[axis] = at[axis] + normal[axis] * SKIN_PROBE
  }

  private isFree(direction: number, normal: Float64Array): boolean {
    const dx = DIRECTIONS[direction * 3]
    const dy = DIRECTIONS[direction * 3 + 1]
    const dz = DIRECTIONS[direction * 3 + 2]
    if (dx * normal[0] + dy * normal[1] + dz * normal[2] < LEAST_FACING) return false
    if (!this.isBlockedAs(direction, dx, dy, dz)) {
      const source = this.lastBlocked
      if (this.isBlockedAs(source, dx, dy, dz)) {
        this.blockers[direction] = this.blockers[source]
        this.isSkinBlocker[direction] = this.isSkinBlocker[source]
      } else if (!this.findBlocker(direction, this.isSkinBlocker[source], dx, dy, dz)) return true
    }
    this.lastBlocked = direction
    return false
  }

  /** Whether the face that last blocked a direction lies across this ray from the eye. */
  private isBlockedAs(direction: number, dx: number, dy: number, dz: number): boolean {
    const { eye, scene } = this
    const { positions, indices } = this.isSkinBlocker[direction] === 1 ? scene.solid.mesh : scene.cloth
    return rayToFace(positions, indices, this.blockers[direction], eye[0], eye[1], eye[2], dx, dy, dz) < FAR
  }

  /** Searches the cloth and the skin, the likelier first, since a miss costs more than a hit. */
  private findBlocker(direction: number, isSkinFirst: number, dx: number, dy: number, dz: number): boolean {
    const { eye, scene } = this
    for (let turn = 0; turn < 2; turn++) {
      const isSkin = isSkinFirst ^ turn
      const bvh = isSkin === 1 ? scene.solid.bvh : scene.currentCloth()
      if (!bvh.blocks(eye[0], eye[1], eye[2], dx, dy, dz, FAR)) continue
      this.blockers[direction] = bvh.rayFace
      this.isSkinBlocker[direction] = isSkin
      return true
    }
    return false
  }
}
