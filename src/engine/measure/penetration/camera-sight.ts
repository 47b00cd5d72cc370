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
  /** For each direction, the faces that last blocked it. They usually block a neighbouring point too. */
  private readonly clothBlockers = new Int32Array(CAMERA_DIRECTIONS.length)
  private readonly skinBlockers = new Int32Array(CAMERA_DIRECTIONS.length)
  private readonly eye = new Float64Array(3)
  private lastFree = 0

  constructor(private readonly scene: PosedScene) {}

  /** Whether a free line runs from skin with this unit normal towards any of the cameras. */
  sees(at: Float64Array, normal: Float64Array): boolean {
    return !this.isInsideBody(at, normal) && this.isSeen(at, normal)
  }

  /** The same for skin that is taken to be outside the rest of the body. */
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
    const x = this.eye[0]
    const y = this.eye[1]
    const z = this.eye[2]
    const { cloth, solid } = this.scene
    const skin = solid.mesh
    if (rayToFace(cloth.positions, cloth.indices, this.clothBlockers[direction], x, y, z, dx, dy, dz) < FAR)
      return false
    if (rayToFace(skin.positions, skin.indices, this.skinBlockers[direction], x, y, z, dx, dy, dz) < FAR) return false
    const clothBvh = this.scene.currentCloth()
    if (clothBvh.blocks(x, y, z, dx, dy, dz, FAR)) this.clothBlockers[direction] = clothBvh.rayFace
    else if (solid.bvh.blocks(x, y, z, dx, dy, dz, FAR)) this.skinBlockers[direction] = solid.bvh.rayFace
    else return true
    return false
  }
}
