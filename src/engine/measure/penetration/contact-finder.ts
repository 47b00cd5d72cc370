import { FACE_SAMPLES } from '../../core/geometry/face-samples'
import { BareArms, BRUSHED, BURIED, CLEAR, isUnderBody, POKE } from './contact-kinds'
import type { PosedScene } from './posed-scene'

/** Skin with body or cloth this close outward of it, in metres, is buried. */
const COVER_REACH = 0.05

/** Finds the cloth that is inside the body in a scene's current pose, at the points that the gates look at. */
export class ContactFinder {
  /** During a visit: the point of cloth. The scene's solid has its nearest skin in `hit`. */
  readonly point = new Float64Array(3)
  private readonly bareArms: BareArms

  /** `region` marks the vertices to look at, with their faces. Default: all. */
  constructor(
    private readonly scene: PosedScene,
    private readonly depthMm: number,
    private readonly region?: Uint8Array,
  ) {
    this.bareArms = new BareArms(scene.body, () => scene.restCloth())
  }

  /** Visits each vertex in contact, of whatever kind. */
  vertices(visit: (vertex: number, kind: number) => void): void {
    const { cloth, solid } = this.scene
    const { positions } = cloth
    const { point, region } = this
    for (let vertex = 0; vertex * 3 < positions.length; vertex++) {
      if (region !== undefined && region[vertex] === 0) continue
      for (let axis = 0; axis < 3; axis++) point[axis] = positions[vertex * 3 + axis]
      const kind = solid.containsPoint(point) ? this.kindInside() : CLEAR
      if (kind !== CLEAR) visit(vertex, kind)
    }
  }

  /** Visits a face once for each of its samples that pokes. */
  pokingFaces(visit: (face: number) => void): void {
    const { cloth, solid } = this.scene
    const { positions, indices } = cloth
    const { point, region } = this
    for (let corner = 0; corner < indices.length; corner += 3) {
      const a = indices[corner]
      const b = indices[corner + 1]
      const c = indices[corner + 2]
      if (region !== undefined && region[a] + region[b] + region[c] === 0) continue
      for (let sample = 0; sample < FACE_SAMPLES.length; sample += 2) {
        const u = FACE_SAMPLES[sample]
        const v = FACE_SAMPLES[sample + 1]
        point[0] = positions[a * 3] * (1 - u - v) + positions[b * 3] * u + positions[c * 3] * v
        point[1] = positions[a * 3 + 1] * (1 - u - v) + positions[b * 3 + 1] * u + positions[c * 3 + 1] * v
        point[2] = positions[a * 3 + 2] * (1 - u - v) + positions[b * 3 + 2] * u + positions[c * 3 + 2] * v
        if (solid.containsPoint(point) && this.kindInside() === POKE) visit(corner / 3)
      }
    }
  }

  private kindInside(): number {
    const x = this.point[0]
    const y = this.point[1]
    const z = this.point[2]
    const { solid } = this.scene
    const { hit } = solid
    solid.bvh.closest(x, y, z, Infinity, hit)
    if (hit.distance * 1000 <= this.depthMm) return CLEAR
    const dx = (hit.x - x) / hit.distance
    const dy = (hit.y - y) / hit.distance
    const dz = (hit.z - z) / hit.distance
    if (isUnderBody(solid, hit, dx, dy, dz, COVER_REACH)) return BURIED
    if (this.scene.currentCloth().blocks(hit.x, hit.y, hit.z, dx, dy, dz, COVER_REACH)) return BURIED
    return this.bareArms.includes(hit) ? BRUSHED : POKE
  }
}
