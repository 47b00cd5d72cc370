import type { Mesh } from '../../shared/model'
import { Bvh } from '../geometry/bvh'
import { faceNormal } from '../geometry/mesh'
import { adjacencyOf, edgesOf } from '../geometry/topology'
import { interpolate, SurfacePoint } from '../geometry/triangle'
import { GOLDEN_TURN, onSphere } from './directions'

/** How far in from an opening skin is looked for, and the widest opening that pictures might miss, in metres. */
const SIGHT = 0.35
const WIDEST_GAP = 0.06
/** Where sight lines cross an opening, from the hem to the skin. */
const CROSSINGS = [0.05, 0.3, 0.65]
const LIFT = 0.0005
/** Sight lines a face and a pose that aim at no opening, for what shows from afar, as up a trouser leg. */
const SCATTERED = 24

/** Looks along the skin through the gap at each hem. Few directions see down such a gap, so pictures miss most. */
export class Openings {
  private readonly rim: number[]
  private readonly skin: Bvh
  private readonly all: Bvh
  private linesCast = 0

  /** `dressed` has the body's `skinFaces` first, then the cloth. Its positions change in place from pose to pose. */
  constructor(
    private readonly dressed: Mesh,
    skinFaces: number,
  ) {
    const { positions, indices } = dressed
    this.rim = [...new Set(edgesOf(adjacencyOf({ positions, indices: indices.subarray(skinFaces * 3) }), true))]
    this.skin = new Bvh({ positions, indices: indices.subarray(0, skinFaces * 3) })
    this.all = new Bvh(dressed)
  }

  /** Clears the mark of each face from which a line through an opening leaves the character. */
  markSeen(isUnseen: Uint8Array): void {
    const { positions, indices } = this.dressed
    this.skin.refit()
    this.all.refit()
    const targets = this.targets()
    for (let face = isUnseen.indexOf(1); face >= 0; face = isUnseen.indexOf(1, face + 1)) {
      const [x, y, z] = [0, 1, 2].map((axis) => interpolate(positions, indices, face, 1 / 3, 1 / 3, axis))
      for (let i = 0; i < targets.length && isUnseen[face]; i += 3) {
        const distance = Math.sqrt((targets[i] - x) ** 2 + (targets[i + 1] - y) ** 2 + (targets[i + 2] - z) ** 2)
        if (distance > SIGHT) continue
        const dx = (targets[i] - x) / distance
        const dy = (targets[i + 1] - y) / distance
        const dz = (targets[i + 2] - z) / distance
        if (this.escapes(x, y, z, dx, dy, dz)) isUnseen[face] = 0
      }
      const [nx, ny, nz] = faceNormal(this.dressed, face)
      for (let line = 0; line < SCATTERED && isUnseen[face]; line++) {
        const turn = this.linesCast++ * GOLDEN_TURN
        const [dx, dy, dz] = onSphere(line + ((turn * Math.SQRT2) % 1) - 0.5, SCATTERED, turn)
        if (dx * nx + dy * ny + dz * nz > 0 && this.escapes(x, y, z, dx, dy, dz)) isUnseen[face] = 0
      }
    }
  }

  private escapes(x: number, y: number, z: number, dx: number, dy: number, dz: number): boolean {
    return this.all.raycast(x + dx * LIFT, y + dy * LIFT, z + dz * LIFT, dx, dy, dz, Infinity) === Infinity
  }

  private targets(): number[] {
    const { positions } = this.dressed
    const hit = new SurfacePoint()
    return this.rim.flatMap((vertex, i) => {
      const [x, y, z] = positions.subarray(vertex * 3, vertex * 3 + 3)
      if (!this.skin.closest(x, y, z, WIDEST_GAP, hit)) return []
      const share = CROSSINGS[i % CROSSINGS.length]
      return [x + (hit.x - x) * share, y + (hit.y - y) * share, z + (hit.z - z) * share]
    })
  }
}
