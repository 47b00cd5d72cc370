import type { Body, Garment } from '../../../shared/model'
import { readSkinnedGarment } from '../../io/gltf/read-skinned'

/** The exported GLBs of a garment's slots as one garment. There must be at least one. */
export async function readSlots(paths: string[], body: Body): Promise<Garment> {
  const [garment, ...others] = await Promise.all(paths.map((path) => readSkinnedGarment(path, body)))
  for (const { parts, materials } of others) {
    for (const part of parts) {
      const faceMaterials = part.mesh.faceMaterials.map((material) => material + garment.materials.length)
      garment.parts.push({ ...part, mesh: { ...part.mesh, faceMaterials } })
    }
    garment.materials.push(...materials)
  }
  return garment
}
