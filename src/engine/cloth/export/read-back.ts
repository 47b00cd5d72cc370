import { InputError } from '../../../shared/errors'
import type { Mesh, Rig } from '../../../shared/model'
import { concat } from '../../core/geometry/cloth'
import { facesByMaterial } from '../../io/gltf/draw-arrays'
import { LocalIO } from '../../io/gltf/file'
import { wearMeshes } from '../../io/gltf/read-skinned'
import { GltfScene } from '../../io/gltf/scene'
import type { GlbMesh } from '../../io/gltf/write-glb'

const TOLERANCE_MM = 0.1

/**
 * Reads a GLB back and wears it on the body's rig, as the game will. Every face must be there with each corner at its
 * fitted position, so the file has no hole or open seam that the meshes lacked. Gives the largest error in millimetres.
 */
export async function checkReadBack(path: string, bytes: Uint8Array, meshes: GlbMesh[], rig: Rig): Promise<number> {
  const file = { path, ...(await new LocalIO().binaryToJSON(bytes)) }
  const worn = wearMeshes(file, await GltfScene.of(file), rig, () => {})
  let worstMm = 0
  for (const { name, mesh } of meshes) {
    const refuse = (message: string, fix: string): InputError =>
      new InputError({ file: path, place: `mesh ${name}`, message: `${message} Nothing was exported.`, fix })
    const found = worn.find((node) => node.name === name)?.mesh
    const faces = concat(facesByMaterial(mesh).map((group) => Uint32Array.from(group.faces)))
    if (found?.indices.length !== faces.length * 3) {
      throw refuse(`Its ${faces.length} faces did not all read back.`, 'Run the garment again from prepare.')
    }
    const errorMm = largestGap(mesh, faces, found) * 1000
    if (!(errorMm <= TOLERANCE_MM)) {
      throw refuse(
        `In the body's rest pose it lies up to ${errorMm.toFixed(1)} mm from where it was fitted.`,
        "Check the body's skeleton for repeated bone names and extreme scales.",
      )
    }
    worstMm = Math.max(worstMm, errorMm)
  }
  return worstMm
}

function largestGap(fitted: Mesh, faces: Uint32Array, found: Mesh): number {
  let squared = 0
  for (let corner = 0; corner < found.indices.length; corner++) {
    const a = fitted.indices[faces[(corner / 3) | 0] * 3 + (corner % 3)] * 3
    const b = found.indices[corner] * 3
    const dx = fitted.positions[a] - found.positions[b]
    const dy = fitted.positions[a + 1] - found.positions[b + 1]
    const dz = fitted.positions[a + 2] - found.positions[b + 2]
    squared = Math.max(squared, dx * dx + dy * dy + dz * dz)
  }
  return Math.sqrt(squared)
}
