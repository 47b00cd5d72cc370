/**
 * Decides whether a material is really see-through. Its alpha mode is not enough: exporters mark much opaque cloth for
 * blending, and leave the texture between its panels transparent.
 */
import type { Cloth, Material } from '../../../shared/model'
import { gather } from '../../core/geometry/cloth'
import { countUpTo } from '../../core/geometry/join'
import { mappedUvs } from '../../core/geometry/textures'
import type { Image } from '../../core/image/image'
import { facesOfTexels } from './texels'

const OPAQUE_BYTE = 250
const LARGEST_SIDE = 1024
/** Texels this near to a panel's edge are mixed with the background, and say nothing of the cloth. */
const MARGIN = 2

/** Whether any of the cloth that has this material can be seen through. `color` is its base colour texture. */
export function isSeeThrough(cloth: Cloth, materials: Material[], material: number, color?: Image): boolean {
  const { extensions, alphaMode, baseColor } = materials[material]
  if (extensions?.KHR_materials_transmission) return true
  if (alphaMode === 'OPAQUE') return false
  if (baseColor[3] * 255 < OPAQUE_BYTE) return true
  if (!color?.data.some((byte, at) => at % 4 === 3 && byte < OPAQUE_BYTE)) return false
  const faces = countUpTo(cloth.faceMaterials.length).filter((face) => cloth.faceMaterials[face] === material)
  const uvs = gather(mappedUvs(cloth, materials, 'baseColorTexture'), 2, gather(cloth.wedges, 3, faces))
  return uvs.some((value) => value < 0 || value > 1) || !isOpaqueWithin(uvs, color)
}

/**
 * Whether the texture is opaque everywhere inside the panels. It is false if they are too narrow to have an inside.
 * `uvs` has two numbers for each face corner.
 */
function isOpaqueWithin(uvs: Float32Array, { width, height, data }: Image): boolean {
  const side = Math.min(width, height, LARGEST_SIDE)
  const faces = facesOfTexels(uvs, side)
  const steps = [-1, 0, 1].flatMap((down) => [-1, 0, 1].map((across) => (down * side + across) * (MARGIN + 1)))
  let hasInside = false
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const isOpaque = data[(row * width + column) * 4 + 3] >= OPAQUE_BYTE
      if (isOpaque && hasInside) continue
      const texel = Math.floor((row * side) / height) * side + Math.floor((column * side) / width)
      if (faces[texel] < 0 || !steps.every((step) => faces[texel + step] >= 0)) continue
      if (!isOpaque) return false
      hasInside = true
    }
  }
  return hasInside
}
