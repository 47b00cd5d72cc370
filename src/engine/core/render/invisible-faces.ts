/** Finds the faces that their material makes fully transparent. A player never sees them, so they are neither skin nor cloth. */
import type { Cloth, Material, Texture } from '../../../shared/model'
import { gather } from '../geometry/cloth'
import { countUpTo } from '../geometry/join'
import { faceAreas } from '../geometry/mesh'
import { mappedUvs } from '../geometry/textures'
import { piecesOf } from '../geometry/topology'
import { weldPositions } from '../geometry/weld'
import { decodeImage, type Image } from '../image/image'

/** Out of 255. */
const CLEAR_ALPHA = 2
const LARGEST_SIDE = 512
/**
 * A clear patch with less than this share of the mesh's area is a hole in lace or a net, which is part of the cloth. The
 * clear face that closes a cuff has about twice as much.
 */
const SMALLEST_PATCH = 0.002

/** Marks the invisible faces. It gives nothing if there are none, or if there are no others. */
export async function findInvisibleFaces(mesh: Cloth, materials: Material[]): Promise<Uint8Array | undefined> {
  const mayHide = materials.map((material) => material.alphaMode !== 'OPAQUE' && !material.variants)
  if (!mayHide.includes(true)) return undefined
  const images = await Promise.all(materials.map((one, i) => mayHide[i] && alphaImage(one.baseColorTexture)))
  const uvs = mappedUvs(mesh, materials, 'baseColorTexture')
  const invisible = new Uint8Array(mesh.faceMaterials.length)
  const erased: number[] = []
  for (const [face, material] of mesh.faceMaterials.entries()) {
    if (!mayHide[material]) continue
    const image = images[material]
    if (materials[material].baseColor[3] === 0) invisible[face] = 1
    else if (image && isClear(image, uvs, mesh.wedges, face)) erased.push(face)
  }
  for (const face of inLargePatches(mesh, erased)) invisible[face] = 1
  return invisible.includes(1) && invisible.includes(0) ? invisible : undefined
}

export function visibleFaces(invisible: Uint8Array): Uint32Array {
  return countUpTo(invisible.length).filter((face) => !invisible[face])
}

async function alphaImage(texture: Texture | undefined): Promise<Image | undefined> {
  if (texture?.mimeType !== 'image/png') return undefined
  // A damaged image hides nothing. Whatever draws it reports it.
  return decodeImage(texture.bytes, { name: texture.name, asStored: true, maxSide: LARGEST_SIDE }).catch(
    () => undefined,
  )
}

/** Looks at the face about once a texel. */
function isClear({ width, height, data }: Image, uvs: Float32Array, wedges: Uint32Array, face: number): boolean {
  const [a, b, c] = [wedges[face * 3] * 2, wedges[face * 3 + 1] * 2, wedges[face * 3 + 2] * 2]
  const [u1, v1, u2, v2] = [uvs[b] - uvs[a], uvs[b + 1] - uvs[a + 1], uvs[c] - uvs[a], uvs[c + 1] - uvs[a + 1]]
  const span = Math.max(Math.abs(u1), Math.abs(v1), Math.abs(u2), Math.abs(v2))
  const steps = Math.max(1, Math.ceil(Math.min(1, span) * Math.max(width, height)))
  for (let i = 0; i < steps; i++) {
    for (let j = 0; i + j < steps; j++) {
      const [s, t] = [(i + 1 / 3) / steps, (j + 1 / 3) / steps]
      const [u, v] = [uvs[a] + s * u1 + t * u2, uvs[a + 1] + s * v1 + t * v2]
      const texel = Math.floor((v - Math.floor(v)) * height) * width + Math.floor((u - Math.floor(u)) * width)
      if (!(data[texel * 4 + 3] <= CLEAR_ALPHA)) return false
    }
  }
  return true
}

function inLargePatches(mesh: Cloth, faces: number[]): number[] {
  if (faces.length === 0) return faces
  const { positions, remap } = weldPositions(mesh.positions, 1e-6)
  const indices = gather(remap, 1, gather(mesh.indices, 3, faces))
  const { ofVertex } = piecesOf(indices, positions.length / 3)
  const areas = faceAreas(mesh)
  const patches = new Map<number, number>()
  const patchOf = (i: number): number => ofVertex[indices[i * 3]]
  for (const [i, face] of faces.entries()) patches.set(patchOf(i), (patches.get(patchOf(i)) ?? 0) + areas[face])
  const least = areas.reduce((sum, area) => sum + area, 0) * SMALLEST_PATCH
  return faces.filter((_, i) => (patches.get(patchOf(i)) ?? 0) >= least)
}
