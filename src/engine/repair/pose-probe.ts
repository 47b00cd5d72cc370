import { Bvh } from '../geometry/bvh'
import { type Body, INFLUENCES, type Mesh, type SkinnedMesh } from '../../shared/model'
import { ClearanceScan, type NearPoint } from '../geometry/clearance-scan'
import { poseMesh, skinMatrices } from '../geometry/rig'
import { Solid, solidOf } from '../geometry/solid'
import { edgeLength } from '../geometry/topology'
import { type BareArms, boneAt, isUnderBody } from '../sweep/contact-kinds'
import type { Demands } from './demands'
import type { TrainingPose } from './training-poses'
import { T } from './tune'

/** Skin under a millimetre from the cloth still shows, and frames between the trained ones come nearer. In metres. */
export const MARGIN = T('MARGIN', 2.5) / 1000
/** Demands that are met by less than this are kept, so that the solve does not trade them away unseen. */
export const WATCH = T('WATCH', 1) / 1000
/** Skin with body this close over it is in a fold. Less than the gate's reach, so that the edge of a fold is mended. */
const FOLD_REACH = T('FOLD', 25) / 1000
/** Past this depth in millimetres a contact pulls no harder: deep cloth's nearest skin is a poor guide. */
const DEEP = T('DEEP', 3)
const T0 = T('POW', 2)
const FACE_WEIGHT = T('FACEW', 0.5)
const INSIDE_WEIGHT = T('INSIDE', 1)
const STRETCH_WEIGHT = T('STRETCHW', 0.1)
const WRONG_SIDE = T('WRONG', -2)

/** What every pose's probe shares. */
export interface ProbeSetting {
  body: Body
  restCloth: Bvh
  stretchOf: (posed: Float32Array) => number
  bareArms: BareArms
  edges: Uint32Array
  /** The unit direction away from the skin at rest, and the distance within which to look, for each vertex. */
  away: Float32Array
  within: Float32Array
}

/** Finds what one pose demands of the cloth, round after round. */
export class PoseProbe {
  readonly matrices: Float64Array
  private readonly posed: Mesh
  private readonly bvh: Bvh
  private readonly ownStretch: number
  private readonly scan: ClearanceScan
  private readonly direction = new Float64Array(3)

  constructor(
    private readonly index: number,
    private readonly training: TrainingPose,
    private readonly setting: ProbeSetting,
    cloth: SkinnedMesh,
  ) {
    const { mesh, rig } = setting.body
    this.matrices = skinMatrices(rig, training.pose)
    this.posed = { positions: poseMesh(cloth, this.matrices), indices: cloth.indices }
    const solid = new Solid({ positions: poseMesh(mesh, this.matrices), indices: mesh.indices }, solidOf(mesh))
    this.bvh = new Bvh(this.posed, setting.restCloth.tree)
    this.ownStretch = Math.min(T('OMAX', 4), setting.stretchOf(this.posed.positions)) * T('OREL', 0.9)
    this.scan = new ClearanceScan(this.posed, solid, false)
  }

  collect(cloth: SkinnedMesh, restLengths: Float32Array, maxStretch: number, demands: Demands): void {
    poseMesh(cloth, this.matrices, this.posed.positions)
    this.bvh.refit()
    this.scan.scan(this.setting.within, (point) => this.addContact(point, cloth, demands))
    if (this.training.limitsStretch) this.addStretch(restLengths, Math.max(maxStretch, this.ownStretch), demands)
  }

  private addContact(point: NearPoint, cloth: SkinnedMesh, demands: Demands): void {
    const { solid } = this.scan
    const { a, b, c, u, v, away, clearance } = point
    const isHidden = (): boolean =>
      this.setting.bareArms.includes(solid.hit) ||
      this.isUnderCloth(point) ||
      isUnderBody(solid, solid.hit, away[0], away[1], away[2], FOLD_REACH)
    if (this.index > 0 && isHidden()) return
    const slack = (clearance - (this.setting.within[a] - WATCH)) * 1000
    const weight = (this.training.importance * (a === b ? 1 : FACE_WEIGHT) * (clearance < 0 ? INSIDE_WEIGHT : 1)) / Math.max(1, -slack / DEEP) ** T0
    demands.add(this.index, boneAt(this.setting.body, solid.hit), a, b, c, 1 - u - v, u, v, away, slack, weight)
  }

  private isUnderCloth({ away, clearance }: NearPoint): boolean {
    const { x, y, z } = this.scan.solid.hit
    const lift = Math.max(0, clearance) + 0.0005
    return this.bvh.raycast(x + away[0] * lift, y + away[1] * lift, z + away[2] * lift, away[0], away[1], away[2], FOLD_REACH) < Infinity
  }

  /** The cosine between a direction and the cloth's own outside. Cloth pushed the other way would end up behind the limb. */
  private facing({ skin }: SkinnedMesh, vertex: number, direction: Float64Array): number {
    const { matrices } = this
    const { away } = this.setting
    let cosine = 0
    for (let slot = vertex * INFLUENCES; slot < (vertex + 1) * INFLUENCES; slot++) {
      for (let axis = 0; axis < 3; axis++) {
        const column = skin.joints[slot] * 16 + axis * 4
        const along =
          direction[0] * matrices[column] + direction[1] * matrices[column + 1] + direction[2] * matrices[column + 2]
        cosine += skin.weights[slot] * along * away[vertex * 3 + axis]
      }
    }
    return cosine
  }

  private addStretch(restLengths: Float32Array, maxStretch: number, demands: Demands): void {
    const { edges } = this.setting
    const { positions } = this.posed
    const weight = this.training.importance * STRETCH_WEIGHT
    for (let edge = 0; edge < restLengths.length; edge++) {
      const length = edgeLength(positions, edges, edge)
      const slack = restLengths[edge] * maxStretch - length
      if (slack > restLengths[edge] * 0.1 || length === 0) continue
      const from = edges[edge * 2]
      const to = edges[edge * 2 + 1]
      for (let axis = 0; axis < 3; axis++)
        this.direction[axis] = (positions[to * 3 + axis] - positions[from * 3 + axis]) / length
      // Stretch is a ratio, so a millimetre counts for more on a short edge.
      const scale = Math.min(10, (0.025 / restLengths[edge]) ** 2)
      demands.add(this.index, -1, from, to, to, 1, -1, 0, this.direction, slack * 1000, (weight * scale) / Math.max(1, (-slack * 1000) / DEEP))
    }
  }
}
