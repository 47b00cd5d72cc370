/** Meshes with slider values applied to their rest pose, so that any query or solver can take them as they are. */
import type { Deformable, Part, Rig, Wearer } from '../../../shared/model'
import type { Sliders } from '../../../shared/sliders'
import { Deformer } from './deformer'

export function partAtSliders<T extends Deformable>(part: T, rig: Rig, sliders: Sliders): T {
  const { mesh, skin, binding } = part
  if (!mesh.targets?.some(({ name }) => Object.hasOwn(sliders, name))) return part
  const morphed = (positions: Float32Array): Float32Array =>
    new Deformer(rig, undefined, sliders).part({ mesh: { ...mesh, positions } })
  if (!binding) return { ...part, mesh: { ...mesh, positions: morphed(mesh.positions) } }
  // The offsets belong to the bind pose, so skinning takes them to the rest pose.
  const positions = new Deformer(rig, rig.rest, sliders).part({ mesh, skin, binding })
  return { ...part, mesh: { ...mesh, positions }, binding: { ...binding, positions: morphed(binding.positions) } }
}

export function garmentAtSliders<T extends { parts: Part[] }>(garment: T, rig: Rig, sliders: Sliders): T {
  return { ...garment, parts: garment.parts.map((part) => partAtSliders(part, rig, sliders)) }
}

export function bodyAtSliders<T extends Wearer>(body: T, sliders: Sliders): T {
  const { skin } = body.mesh
  const { mesh, binding } = partAtSliders({ mesh: body.mesh, skin, binding: body.mesh.binding }, body.rig, sliders)
  return { ...body, mesh: { ...mesh, binding } }
}

/** The body's targets that the cloth has too, in the body's order. */
export function sharedSliders({ mesh }: { mesh: Deformable['mesh'] }, parts: Part[]): string[] {
  const own = new Set(
    parts.flatMap((part) => (part.kind === 'cloth' && part.mesh.targets?.map(({ name }) => name)) || []),
  )
  return [...new Set(mesh.targets?.map(({ name }) => name))].filter((name) => own.has(name))
}
