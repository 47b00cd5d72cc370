import type { Mesh, Skin, SkinnedMesh, Wearer } from '../../../shared/model'
import { Bvh } from '../../core/geometry/bvh'
import { ClearanceScan, type NearPoint } from '../../core/geometry/clearance-scan'
import { Deformer } from '../../core/geometry/deformer'
import { findLimbs, subtreeMask } from '../../core/geometry/limbs'
import { boundsOf } from '../../core/geometry/mesh'
import { Solid, solidOf } from '../../core/geometry/solid'
import { edgeLength } from '../../core/geometry/topology'
import { BareArms, boneAt, isUnderBody } from '../../measure/penetration/contact-kinds'
import type { ConstraintCollector } from './constraints'
import type { TrainingPose } from './training-poses'

/**
 * The clearance that repair aims for, in metres. Skin under a millimetre from the cloth still shows, and frames between
 * the trained ones come nearer.
 */
export const MARGIN = 0.0023
/** Constraints that are met by less than this are listed too, so that the solve does not trade them away unseen. */
const WATCH = 0.001
/** Skin with body, or with other cloth, this close over it is left alone: a push there only drives cloth into that. */
const FOLD_REACH = 0.012
const COVER_REACH = 0.04
/**
 * A constraint that is missed by more millimetres than this counts for less: deep cloth's nearest skin is a poor guide.
 * It is poorest in a full stride, and best at a fault that a check has found.
 */
const DEEP_MM = { stride: 1.2, shaping: 2, mending: 6 }
/** The scan for skin near the cloth is coarse, since `MARGIN` covers what it misses. */
const SCAN = { outsideOnly: false, sharpestRadius: 0.05 }
export const FACE_WEIGHT = 0.6
const STRETCH_WEIGHT = 0.07
/** Stretch is a ratio, so a millimetre counts for more on an edge shorter than this. */
const TYPICAL_EDGE = 0.025

/** The cloth under repair (its faces alone are probed), and what every pose's probe shares. */
export class ProbedCloth {
  readonly restBvh: Bvh
  readonly bareArms: BareArms
  readonly isLeg: Uint8Array
  readonly restLengths: Float32Array
  readonly within: Float32Array

  constructor(
    readonly cloth: SkinnedMesh,
    readonly edges: Uint32Array,
    readonly body: Wearer,
  ) {
    this.restBvh = new Bvh(cloth)
    this.bareArms = new BareArms(body, () => this.restBvh)
    const { l, r } = findLimbs(body.rig)
    this.isLeg = subtreeMask(body.rig, [l.thigh, r.thigh])
    this.restLengths = new Float32Array(edges.length / 2)
    this.within = new Float32Array(cloth.positions.length / 3)
  }

  /** With a `region`, only the cloth that it marks is probed. */
  update(positions: Float32Array, skin: Skin, region?: Uint8Array): void {
    this.within.fill(-Infinity)
    for (const vertex of this.cloth.indices) if (region?.[vertex] !== 0) this.within[vertex] = MARGIN + WATCH
    this.cloth.positions.set(positions)
    this.cloth.skin = skin
    this.restBvh.refit()
    for (let edge = 0; edge < this.restLengths.length; edge++) {
      this.restLengths[edge] = edgeLength(this.cloth.positions, this.edges, edge)
    }
  }
}

/** Finds the constraints that one pose puts on the cloth, round after round. The first probe is the rest pose. */
export class PoseProbe {
  private readonly deformer: Deformer
  private deepMm = DEEP_MM.stride
  private readonly posed: Mesh
  private readonly posedBvh: Bvh
  private readonly scan: ClearanceScan
  private readonly direction = new Float64Array(3)

  constructor(
    private readonly index: number,
    private readonly training: TrainingPose,
    private readonly probed: ProbedCloth,
  ) {
    const { cloth, body } = probed
    const deformer = new Deformer(body.rig, training.pose)
    this.deformer = deformer
    this.posed = { positions: deformer.mesh(cloth), indices: cloth.indices }
    this.posedBvh = new Bvh(this.posed, probed.restBvh.tree)
    const posedBody = { positions: deformer.mesh(body.mesh), indices: body.mesh.indices }
    this.scan = new ClearanceScan(
      this.posed,
      new Solid(posedBody, solidOf(body.mesh), boundsOf(this.posed.positions)),
      SCAN,
    )
  }

  collect(constraints: ConstraintCollector, isMending: boolean): void {
    if (!this.training.isStride) this.deepMm = isMending ? DEEP_MM.mending : DEEP_MM.shaping
    this.deformer.mesh(this.probed.cloth, this.posed.positions)
    this.posedBvh.refit()
    this.scan.scan(this.probed.within, (point) => this.addContact(point, constraints))
    if (this.training.maxStretch < Infinity) this.addStretch(this.training.maxStretch, constraints)
  }

  private addContact(point: NearPoint, constraints: ConstraintCollector): boolean {
    if (this.index > 0 && this.isHarmless(point)) return false
    const { a, b, c, u, v, away, clearance } = point
    const slack = (clearance - MARGIN) * 1000
    const weight = (this.training.importance * (a === b ? 1 : FACE_WEIGHT)) / Math.max(1, -slack / this.deepMm) ** 2
    constraints.add(
      this.index,
      boneAt(this.probed.body, this.scan.solid.hit),
      a,
      b,
      c,
      1 - u - v,
      u,
      v,
      away,
      slack,
      weight,
    )
    return true
  }

  /** Whether a contact can be ignored, because it is a hand that brushes the cloth or skin in a fold. */
  private isHarmless({ away, clearance }: NearPoint): boolean {
    const { solid } = this.scan
    const { hit } = solid
    const [dx, dy, dz] = [away[0], away[1], away[2]]
    // Legs are treated apart: a leg moves out from under cloth that happens to cover it, while an armpit stays covered.
    const reach = this.probed.isLeg[boneAt(this.probed.body, hit)] ? FOLD_REACH : COVER_REACH
    const past = Math.max(0, clearance) + 0.0005
    return (
      isUnderBody(solid, hit, dx, dy, dz, FOLD_REACH) ||
      this.posedBvh.blocks(hit.x + dx * past, hit.y + dy * past, hit.z + dz * past, dx, dy, dz, reach) ||
      this.probed.bareArms.includes(hit)
    )
  }

  private addStretch(maxStretch: number, constraints: ConstraintCollector): void {
    const { edges, restLengths } = this.probed
    const { positions } = this.posed
    for (let edge = 0; edge < restLengths.length; edge++) {
      const length = edgeLength(positions, edges, edge)
      const slack = (restLengths[edge] * maxStretch - length) * 1000
      if (slack > restLengths[edge] * 100 || length === 0) continue
      const from = edges[edge * 2]
      const to = edges[edge * 2 + 1]
      for (let axis = 0; axis < 3; axis++)
        this.direction[axis] = (positions[to * 3 + axis] - positions[from * 3 + axis]) / length
      const weight =
        (STRETCH_WEIGHT * Math.min(10, (TYPICAL_EDGE / restLengths[edge]) ** 2)) / Math.max(1, -slack / DEEP_MM.stride)
      constraints.add(this.index, -1, from, to, to, 1, -1, 0, this.direction, slack, weight)
    }
  }
}
