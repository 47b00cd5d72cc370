import type { Body, Garment, Mesh, Pose, Vec3 } from '../../../shared/model'
import { Bvh } from '../../core/geometry/bvh'
import { concat } from '../../core/geometry/cloth'
import { Deformer } from '../../core/geometry/deformer'
import { FACE_SAMPLES, SAMPLES_PER_FACE } from '../../core/geometry/face-samples'
import { faceAreas, faceAreaVectors, mergeMeshes } from '../../core/geometry/mesh'
import { outwardSides } from '../../core/geometry/outward-sides'
import { interpolate } from '../../core/geometry/triangle'
import { PosedScene } from './posed-scene'

/** How far under cloth an outer layer is looked for, and how far above it anything that hides it, in metres. */
const REACH = 0.05
/** A ray starts this far off its own face. */
const LIFT = 0.0001

/** Where one garment shows outside another that should be over it. Garments go by their place in the outfit. */
export interface Crossing {
  inner: number
  outer: number
  /** In square metres of the rest pose. */
  area: number
  /** Faces of the inner garment's mesh in `meshes`. */
  faces: Set<number>
  /** The place that stands out farthest, and the way out there. */
  deepest?: { at: Vec3; outward: Vec3; depth: number }
}

/** Measures cloth through cloth, one pose at a time. */
export class LayerMeter {
  /** Each garment's cloth as one mesh, and the body, in the pose last measured. */
  readonly meshes: Mesh[]
  readonly scene: PosedScene
  private readonly cloths: Garment['parts'][]
  private readonly trees: Bvh[]
  private readonly areas: Float32Array[]
  /** For each face, 1 if it is wound to face away from the skin and -1 if not. */
  private readonly sides: Int8Array[]

  /** `garments` go from the innermost outward. Cloth must stand over `depthMm` outside to count. */
  constructor(
    private readonly body: Body,
    garments: Garment[],
    private readonly depthMm = 1,
  ) {
    this.cloths = garments.map(({ parts }) => parts.filter((part) => part.kind === 'cloth'))
    this.meshes = this.cloths
      .map((parts) => mergeMeshes(parts.map((part) => part.mesh)))
      .map(({ positions, indices }) => ({ positions: positions.slice(), indices }))
    this.scene = new PosedScene(body, [])
    this.trees = this.meshes.map((mesh) => new Bvh(mesh))
    this.areas = this.meshes.map(faceAreas)
    this.sides = this.meshes.map((mesh) => outwardSides(mesh, this.scene.solid))
  }

  /** One crossing for each pair of garments, with no area where they are in order. Without a pose, at rest. */
  measure(pose?: Pose): Crossing[] {
    this.scene.setPose(pose)
    const deformer = new Deformer(this.body.rig, pose ?? this.body.rig.rest)
    this.cloths.forEach((parts, garment) => {
      if (parts.length === 0) return
      this.meshes[garment].positions.set(concat(parts.map((part) => deformer.part(part))))
      this.trees[garment].refit()
    })
    return this.meshes.flatMap((_, outer) => this.meshes.slice(0, outer).map((_, inner) => this.crossing(inner, outer)))
  }

  /** How much of `inner` has `outer` between itself and the skin, and nothing over it, in the pose last measured. */
  crossing(inner: number, outer: number): Crossing {
    const { positions, indices } = this.meshes[inner]
    const vectors = faceAreaVectors(this.meshes[inner])
    const crossing: Crossing = { inner, outer, area: 0, faces: new Set() }
    for (let face = 0; face * 3 < indices.length; face++) {
      const scale =
        this.sides[inner][face] / Math.hypot(vectors[face * 3], vectors[face * 3 + 1], vectors[face * 3 + 2])
      if (!Number.isFinite(scale)) continue
      const dx = vectors[face * 3] * scale
      const dy = vectors[face * 3 + 1] * scale
      const dz = vectors[face * 3 + 2] * scale
      for (let sample = 0; sample < FACE_SAMPLES.length; sample += 2) {
        const x = interpolate(positions, indices, face, FACE_SAMPLES[sample], FACE_SAMPLES[sample + 1], 0)
        const y = interpolate(positions, indices, face, FACE_SAMPLES[sample], FACE_SAMPLES[sample + 1], 1)
        const z = interpolate(positions, indices, face, FACE_SAMPLES[sample], FACE_SAMPLES[sample + 1], 2)
        const depth = this.trees[outer].raycast(x, y, z, -dx, -dy, -dz, REACH)
        if (depth === Infinity || depth * 1000 <= this.depthMm || !this.shows([x, y, z], [dx, dy, dz], depth)) continue
        crossing.area += this.areas[inner][face] / SAMPLES_PER_FACE
        crossing.faces.add(face)
        if (depth > (crossing.deepest?.depth ?? 0)) crossing.deepest = { at: [x, y, z], outward: [dx, dy, dz], depth }
      }
    }
    return crossing
  }

  /** Whether a point is open to view, with no skin between it and the cloth that lies `depth` under it. */
  private shows([x, y, z]: Vec3, [dx, dy, dz]: Vec3, depth: number): boolean {
    const { solid } = this.scene
    const hides = (tree: Bvh): boolean => tree.blocks(x + dx * LIFT, y + dy * LIFT, z + dz * LIFT, dx, dy, dz, REACH)
    if (hides(solid.bvh) || this.trees.some(hides)) return false
    return !solid.bvh.blocks(x, y, z, -dx, -dy, -dz, depth) && !solid.contains(x, y, z)
  }
}
