/**
 * Poses meshes for a frame of animation as the game does: morph targets first, then skinning. The bones of swinging
 * cloth are where the earlier frames have left them.
 */
import type { Driver } from '../../../shared/driver'
import type { Deformable, Part, Pose, Rig, SkinnedMesh } from '../../../shared/model'
import type { Sliders } from '../../../shared/sliders'
import { driveTargets } from './drive'
import { poseMesh, skinMatrices, worldMatrices } from './rig'
import { swingIn } from './swing-playback'

/** One frame of a rig. Make one for each frame, and pose the body and every part with it. */
export class Deformer {
  private readonly swung = new Map<Part['swing'], Float64Array>()
  private readonly driven = new Map<Driver, Map<string, number>>()

  /** Without a `pose`, meshes stay at rest: they need no skin, and their drivers are not asked. */
  constructor(
    readonly rig: Rig,
    readonly pose?: Pose,
    readonly sliders: Sliders = {},
    /** For each node, the matrix from the rest pose to this frame's. */
    readonly matrices: Float64Array = skinMatrices(rig, pose ?? rig.rest),
  ) {}

  /** For a frame that no `Pose` can give, such as one in which a bone is stretched without its children. */
  static ofMatrices(rig: Rig, matrices: Float64Array): Deformer {
    return new Deformer(rig, rig.rest, {}, matrices)
  }

  /** The weight of each of the part's morph targets. A slider overrides the driver. */
  weights({ mesh, driver }: Deformable): number[] {
    const driven = driver && this.drive(driver)
    return (mesh.targets ?? []).map(({ name }) =>
      Object.hasOwn(this.sliders, name) ? this.sliders[name] : (driven?.get(name) ?? 0),
    )
  }

  /** The matrices that skin a part: the rig's, and those of the part's swinging bones, which the rig need not have. */
  matricesOf({ swing }: Pick<Part, 'swing'>): Float64Array {
    if (!swing) return this.matrices
    const known = this.swung.get(swing)
    if (known) return known
    const matrices = new Float64Array(Math.max(this.matrices.length, (Math.max(...swing.nodes) + 1) * 16))
    matrices.set(this.matrices)
    swingIn(swing, this.rig, this.pose ?? this.rig.rest).writeMatrices(matrices, swing.nodes)
    this.swung.set(swing, matrices)
    return matrices
  }

  /** The part's positions in this frame, written into `target`. */
  part(part: Deformable, target: Float32Array = new Float32Array(part.mesh.positions.length)): Float32Array {
    const { mesh, skin, binding } = part
    const bound = this.pose && binding
    target.set((bound ?? mesh).positions)
    for (const [index, weight] of this.weights(part).entries()) {
      const offsets = weight === 0 ? undefined : mesh.targets?.[index].positions
      if (offsets) for (let i = 0; i < offsets.length; i++) target[i] += weight * offsets[i]
    }
    if (!this.pose) return target
    if (!skin) throw new Error('Cloth cannot be posed before it is skinned.')
    return poseMesh(
      { positions: target, skin, binding: bound && { ...bound, positions: target } },
      this.matricesOf(part),
      target,
    )
  }

  /** Poses a mesh that holds its own skin, such as a body's. */
  mesh(mesh: Omit<SkinnedMesh, 'indices'> & Deformable['mesh'], target?: Float32Array): Float32Array {
    const posed = this.part({ mesh, skin: mesh.skin, binding: mesh.binding }, target)
    for (const { part, vertices } of mesh.posedAs ?? []) {
      const own = this.part(part)
      for (let vertex = 0; vertex < vertices.length; vertex++)
        for (let axis = 0; axis < 3 && vertices[vertex] >= 0; axis++)
          posed[vertex * 3 + axis] = own[vertices[vertex] * 3 + axis]
    }
    return posed
  }

  private drive(driver: Driver): Map<string, number> | undefined {
    if (this.pose && !this.driven.has(driver))
      this.driven.set(driver, driveTargets(driver, this.rig, worldMatrices(this.rig, this.pose)))
    return this.driven.get(driver)
  }
}
