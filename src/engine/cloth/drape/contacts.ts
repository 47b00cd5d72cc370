/**
 * The drape's collisions with the body. Each particle has a contact plane, which is found again when the particle has
 * moved far enough.
 */
import type { BodyPart } from '../../../shared/pattern'
import type { Solid } from '../../core/geometry/solid'
import type { Measures } from '../pattern/measure'

/** No plane is kept for a particle that is farther than this from the skin. */
const REACH = 0.05
/** How far a particle on the skin may slide along one plane. */
const SLIDE = 0.0015

export interface DrapeBody {
  solid: Solid
  measures: Measures
}

export class ContactPlanes {
  /** Four numbers a particle: the unit normal, and the least that its dot product with the position may be. */
  private readonly planes: Float64Array
  /** Four numbers a particle: where its plane was found, and the squared distance for which that holds. */
  private readonly found: Float64Array
  private isDressing = false

  /** `parts` has no entry for a particle that is shared by two parts. `gap` is what cloth keeps from the skin. */
  constructor(
    private readonly wearer: DrapeBody,
    private readonly parts: (BodyPart | undefined)[],
    private readonly gap: number,
  ) {
    this.planes = new Float64Array(parts.length * 4)
    this.found = new Float64Array(parts.length * 4).fill(-1)
  }

  /** Starts the dressing phase, in which cloth other than sleeves passes through the feet and hanging arms. */
  startDressing(): void {
    this.isDressing = true
  }

  refresh(positions: Float64Array): void {
    const { found } = this
    for (let particle = 0; particle < this.parts.length; particle++) {
      const x = positions[particle * 3]
      const y = positions[particle * 3 + 1]
      const z = positions[particle * 3 + 2]
      const at = particle * 4
      if ((x - found[at]) ** 2 + (y - found[at + 1]) ** 2 + (z - found[at + 2]) ** 2 < found[at + 3]) continue
      found[at] = x
      found[at + 1] = y
      found[at + 2] = z
      found[at + 3] = Math.max(SLIDE, 0.5 * (this.findPlane(particle, x, y, z) - this.gap)) ** 2
    }
  }

  /** Pushes particles out of the body, and takes from their slide since `before` what friction can hold. */
  resolve(positions: Float64Array, before: Float64Array, friction: number): void {
    const { planes } = this
    for (let at = 0, i = 0; at < planes.length; at += 4, i += 3) {
      const nx = planes[at]
      const ny = planes[at + 1]
      const nz = planes[at + 2]
      const depth = planes[at + 3] - nx * positions[i] - ny * positions[i + 1] - nz * positions[i + 2]
      if (depth <= 0) continue
      let dx = positions[i] - before[i]
      let dy = positions[i + 1] - before[i + 1]
      let dz = positions[i + 2] - before[i + 2]
      const along = dx * nx + dy * ny + dz * nz
      dx -= along * nx
      dy -= along * ny
      dz -= along * nz
      const slide = Math.sqrt(dx * dx + dy * dy + dz * dz)
      const grip = friction * depth
      const held = slide <= grip ? 1 : grip / slide
      positions[i] += depth * nx - held * dx
      positions[i + 1] += depth * ny - held * dy
      positions[i + 2] += depth * nz - held * dz
    }
  }

  /** Returns the distance to the plane's surface. */
  private findPlane(particle: number, x: number, y: number, z: number): number {
    const { solid, measures } = this.wearer
    const { hit } = solid
    let distance = solid.distanceToOutside(x, y, z, REACH)
    const part = this.parts[particle]
    if (this.isDressing && distance < REACH && part?.startsWith('arm') === false && measures.snagFaces[hit.face])
      distance = solid.bvh.closest(x, y, z, REACH, hit, measures.snagFaces) ? hit.distance : REACH
    const at = particle * 4
    if (distance >= REACH || z - measures.floorZ < distance) {
      this.planes[at] = 0
      this.planes[at + 1] = 0
      this.planes[at + 2] = 1
      this.planes[at + 3] = measures.floorZ + this.gap
      return Math.min(distance, z - measures.floorZ)
    }
    if (Math.abs(distance) < 1e-7) return 0
    const nx = (x - hit.x) / distance
    const ny = (y - hit.y) / distance
    const nz = (z - hit.z) / distance
    this.planes[at] = nx
    this.planes[at + 1] = ny
    this.planes[at + 2] = nz
    this.planes[at + 3] = nx * hit.x + ny * hit.y + nz * hit.z + this.gap
    return distance
  }
}
