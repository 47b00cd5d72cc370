import type { Mesh } from '../../../shared/model'
import { heaviestVertex, nearerOnFace, SurfacePoint } from '../../core/geometry/triangle'

/** A sample that is farther than this many metres belongs to cloth that the reduction dropped, and pulls on nothing. */
const FARTHEST = 0.02

/** Points of the dense cloth, each tied to its nearest point on a reduced mesh whose vertices are moving. */
export class SurfaceSamples {
  /** The reduced face of each sample, or -1. */
  private readonly faces: Int32Array
  /** Six numbers a sample: the shares of its face's corners, then the unit direction from the face to the sample. */
  private readonly ties: Float32Array
  /** The corners at each vertex, as linked lists. */
  private readonly firstCorners: Int32Array
  private readonly nextCorners: Int32Array
  private readonly hit = new SurfacePoint()

  /** `starts` has a vertex of `mesh` near each point, or -1 for a point that has none. */
  constructor(
    private readonly mesh: Mesh,
    private readonly points: Float32Array,
    starts: Int32Array,
  ) {
    const { positions, indices } = mesh
    this.firstCorners = new Int32Array(positions.length / 3).fill(-1)
    this.nextCorners = new Int32Array(indices.length)
    for (let corner = 0; corner < indices.length; corner++) {
      this.nextCorners[corner] = this.firstCorners[indices[corner]]
      this.firstCorners[indices[corner]] = corner
    }
    this.faces = starts.map((vertex) => (vertex < 0 ? -1 : Math.floor(this.firstCorners[vertex] / 3)))
    this.ties = new Float32Array(starts.length * 6)
  }

  /** Ties each sample to its nearest point, and adds to `stiffness` how firmly that holds the corners of its face. */
  project(stiffness: Float64Array): void {
    const { faces, ties, points, hit } = this
    const { indices } = this.mesh
    for (let sample = 0, at = 0; sample < faces.length; sample++, at += 6) {
      if (faces[sample] < 0) continue
      this.walk(sample)
      const distance = Math.sqrt(hit.squared)
      const scale = distance > 0 && distance < FARTHEST ? 1 / distance : 0
      const x = (points[sample * 3] - hit.x) * scale
      const y = (points[sample * 3 + 1] - hit.y) * scale
      const z = (points[sample * 3 + 2] - hit.z) * scale
      faces[sample] = hit.face
      ties[at] = 1 - hit.u - hit.v
      ties[at + 1] = hit.u
      ties[at + 2] = hit.v
      ties[at + 3] = x
      ties[at + 4] = y
      ties[at + 5] = z
      for (let corner = 0; corner < 3; corner++) {
        const k = indices[hit.face * 3 + corner] * 6
        const share = ties[at + corner]
        stiffness[k] += share * x * x
        stiffness[k + 1] += share * x * y
        stiffness[k + 2] += share * x * z
        stiffness[k + 3] += share * y * y
        stiffness[k + 4] += share * y * z
        stiffness[k + 5] += share * z * z
      }
    }
  }

  /** Adds each sample's pull on the corners of its face. */
  addPulls(pulls: Float64Array): void {
    const { faces, ties, points } = this
    const { positions, indices } = this.mesh
    for (let sample = 0, at = 0; sample < faces.length; sample++, at += 6) {
      if (faces[sample] < 0) continue
      const a = indices[faces[sample] * 3] * 3
      const b = indices[faces[sample] * 3 + 1] * 3
      const c = indices[faces[sample] * 3 + 2] * 3
      let gap = 0
      for (let i = 0; i < 3; i++) {
        const on = positions[a + i] * ties[at] + positions[b + i] * ties[at + 1] + positions[c + i] * ties[at + 2]
        gap += (points[sample * 3 + i] - on) * ties[at + 3 + i]
      }
      for (let i = 0; i < 3; i++) {
        const pull = gap * ties[at + 3 + i]
        pulls[a + i] += pull * ties[at]
        pulls[b + i] += pull * ties[at + 1]
        pulls[c + i] += pull * ties[at + 2]
      }
    }
  }

  /** Goes from the sample's face to nearer ones that share a vertex, and leaves the nearest point in `hit`. */
  private walk(sample: number): void {
    const { firstCorners, nextCorners, points, hit } = this
    const { positions, indices } = this.mesh
    const [x, y, z] = [points[sample * 3], points[sample * 3 + 1], points[sample * 3 + 2]]
    hit.squared = Infinity
    hit.face = this.faces[sample]
    nearerOnFace(positions, indices, hit.face, x, y, z, hit)
    for (let from = -1; from !== hit.face && !(hit.u > 0 && hit.v > 0 && hit.u + hit.v < 0.9999); ) {
      from = hit.face
      for (let corner = firstCorners[heaviestVertex(indices, hit)]; corner >= 0; corner = nextCorners[corner])
        nearerOnFace(positions, indices, (corner / 3) | 0, x, y, z, hit)
    }
  }
}
