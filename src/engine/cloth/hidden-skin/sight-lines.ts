import type { Mesh } from '../../../shared/model'
import { Bvh } from '../../core/geometry/bvh'
import { faceAreaVectors, mergeMeshes } from '../../core/geometry/mesh'
import { interpolate, SurfacePoint } from '../../core/geometry/triangle'
import type { Random } from '../../core/random'

/** Lines start up to this far above the skin, in metres, so that skin which nearly pokes through counts as seen. */
const LIFT = 0.001
/** Most lines are stopped within this distance, which is quicker to search. */
const NEARBY = 0.04

/**
 * Casts lines of sight, one at a time, from a point of the skin towards an aim point, on the dressed body in its
 * current pose.
 */
export class SightLines {
  /** The skin's faces, then the cloth's. Change its positions in place, then call `refit`. */
  readonly dressed: Mesh
  readonly cloth: Mesh
  readonly skin: Bvh
  readonly start = new SurfacePoint()
  readonly aim = new Float64Array(3)
  private readonly all: Bvh
  private readonly step = new Float64Array(3)
  private normals: Float32Array = new Float32Array()

  constructor(
    skin: Mesh,
    cloth: Mesh,
    private readonly random: Random,
  ) {
    this.dressed = mergeMeshes([skin, cloth])
    const { positions, indices } = this.dressed
    this.cloth = { positions, indices: indices.subarray(skin.indices.length) }
    this.skin = new Bvh({ positions, indices: skin.indices })
    this.all = new Bvh(this.dressed)
  }

  refit(): void {
    this.all.refit()
    this.skin.refit()
    this.normals = faceAreaVectors(this.skin.mesh)
  }

  startAt(face: number, u: number, v: number): void {
    const { start } = this
    const { positions, indices } = this.dressed
    start.face = face
    start.u = u
    start.v = v
    start.x = interpolate(positions, indices, face, u, v, 0)
    start.y = interpolate(positions, indices, face, u, v, 1)
    start.z = interpolate(positions, indices, face, u, v, 2)
  }

  /** Starts the line at a random point of a face. Most starts are near an edge, where sight reaches a face first. */
  startAnywhereOn(face: number): void {
    const a = this.random.next() ** 3
    const b = this.random.next() ** 3
    const c = this.random.next() ** 3
    this.startAt(face, b / (a + b + c), c / (a + b + c))
  }

  /** Aims at a point that is `spread` from the given one, in any direction. */
  aimNear(x: number, y: number, z: number, spread: number): void {
    const { aim, step } = this
    this.random.direction(step)
    aim[0] = x + step[0] * spread
    aim[1] = y + step[1] * spread
    aim[2] = z + step[2] * spread
  }

  /** Whether the line leaves the front of the skin and meets nothing. */
  getsOut(): boolean {
    const { start, aim, normals, all } = this
    const length = Math.sqrt((aim[0] - start.x) ** 2 + (aim[1] - start.y) ** 2 + (aim[2] - start.z) ** 2)
    const dx = (aim[0] - start.x) / length
    const dy = (aim[1] - start.y) / length
    const dz = (aim[2] - start.z) / length
    const nx = normals[start.face * 3]
    const ny = normals[start.face * 3 + 1]
    const nz = normals[start.face * 3 + 2]
    if (!(dx * nx + dy * ny + dz * nz > 0)) return false
    const lift = (LIFT * (0.02 + this.random.next() ** 2)) / Math.sqrt(nx * nx + ny * ny + nz * nz)
    const x = start.x + nx * lift
    const y = start.y + ny * lift
    const z = start.z + nz * lift
    return !all.blocks(x, y, z, dx, dy, dz, NEARBY) && !all.blocks(x, y, z, dx, dy, dz, Infinity)
  }

  /** Starts from the skin that lies behind the aim in some direction. False if there is none. */
  startBehindAim(): boolean {
    const { aim, step, all, start } = this
    this.random.direction(step)
    const along = all.raycast(aim[0], aim[1], aim[2], step[0], step[1], step[2], Infinity)
    if (along === Infinity || all.rayFace * 3 >= this.normals.length) return false
    return this.skin.closest(aim[0] + step[0] * along, aim[1] + step[1] * along, aim[2] + step[2] * along, LIFT, start)
  }
}
