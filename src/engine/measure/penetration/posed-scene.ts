import type { Deformable, Mesh, Pose, Wearer } from '../../../shared/model'
import { Bvh } from '../../core/geometry/bvh'
import { gather } from '../../core/geometry/cloth'
import { Deformer } from '../../core/geometry/deformer'
import { type Joined, joinMeshes } from '../../core/geometry/join'
import { boundsOf } from '../../core/geometry/mesh'
import { Solid, solidOf } from '../../core/geometry/solid'

export type Wearable = Deformable & { mesh: Mesh }

/** A body and its cloth in one pose at a time. Queries are built on first use and refitted from pose to pose. */
export class PosedScene {
  readonly joined: Joined
  /** The parts as one mesh, in the current pose. */
  cloth: Mesh
  solid: Solid
  /** The skinning matrices of the current pose. Absent at rest. */
  matrices?: Float64Array
  private readonly restSolid: Solid
  private posedCloth?: Mesh
  private posedSolid?: Solid
  private restClothBvh?: Bvh
  private posedClothBvh?: Bvh
  private posedClothIsFitted = false

  constructor(
    readonly body: Wearer,
    readonly parts: Wearable[],
  ) {
    this.joined = joinMeshes(parts.map((part) => part.mesh))
    this.restSolid = solidOf(body.mesh)
    this.cloth = this.joined.mesh
    this.solid = this.restSolid
  }

  /** Without a pose, the rest pose, which needs no skin. `focus` lists the cloth's vertices of interest, if not all. */
  setPose(pose?: Pose, focus?: Uint32Array): void {
    if (!pose) {
      this.cloth = this.joined.mesh
      this.solid = this.restSolid
      this.matrices = undefined
      return
    }
    const deformer = new Deformer(this.body.rig, pose)
    this.matrices = deformer.matrices
    this.posedCloth ??= { positions: this.joined.mesh.positions.slice(), indices: this.joined.mesh.indices }
    this.cloth = this.posedCloth
    this.posedClothIsFitted = false
    this.poseCloth(deformer)
    const near = focus ? gather(this.cloth.positions, 3, focus) : this.cloth.positions
    const bounds = near.length > 0 ? boundsOf(near) : undefined
    const positions = deformer.mesh(this.body.mesh, this.posedSolid?.mesh.positions)
    this.posedSolid?.refit(bounds)
    this.posedSolid ??= new Solid({ positions, indices: this.body.mesh.indices }, this.restSolid, bounds)
    this.solid = this.posedSolid
  }

  restCloth(): Bvh {
    this.restClothBvh ??= new Bvh(this.joined.mesh)
    return this.restClothBvh
  }

  currentCloth(): Bvh {
    if (this.cloth === this.joined.mesh) return this.restCloth()
    if (!this.posedClothIsFitted) this.posedClothBvh?.refit()
    this.posedClothBvh ??= new Bvh(this.cloth, this.restCloth().tree)
    this.posedClothIsFitted = true
    return this.posedClothBvh
  }

  private poseCloth(deformer: Deformer): void {
    const target = this.cloth.positions
    this.parts.forEach((part, index) => {
      const positions = deformer.part(part)
      const vertices = this.joined.vertices[index]
      for (let vertex = 0; vertex < vertices.length; vertex++) {
        for (let axis = 0; axis < 3; axis++) target[vertices[vertex] * 3 + axis] = positions[vertex * 3 + axis]
      }
    })
  }
}
