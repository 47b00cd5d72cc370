/** Moves meshes between spaces and joins them. */
import { mat4 } from 'gl-matrix'
import type { Cloth, Skin } from '../../../shared/model'
import { joinAttributes } from '../../core/geometry/attributes'
import { concat } from '../../core/geometry/cloth'

export interface RestCloth extends Cloth {
  skin: Skin
}

/** Matrix entries this close are taken as equal, since exporters round them. It comes to 0.05 mm at a metre. */
const SAME_MATRIX = 5e-5

export function sameMatrix(a: mat4, b: mat4): boolean {
  for (let i = 0; i < 16; i++) if (Math.abs(a[i] - b[i]) > SAME_MATRIX) return false
  return true
}

export function transformPoints(points: Float32Array, matrix: mat4): Float32Array {
  const [xx, xy, xz, , yx, yy, yz, , zx, zy, zz, , tx, ty, tz] = matrix
  const moved = new Float32Array(points.length)
  for (let i = 0; i < points.length; i += 3) {
    const x = points[i]
    const y = points[i + 1]
    const z = points[i + 2]
    moved[i] = xx * x + yx * y + zx * z + tx
    moved[i + 1] = xy * x + yy * y + zy * z + ty
    moved[i + 2] = xz * x + yz * y + zz * z + tz
  }
  return moved
}

/** The faces wound so that they still face outward after `matrix`, which may mirror them. */
export function windFor(indices: Uint32Array, matrix: mat4): Uint32Array {
  if (mat4.determinant(matrix) >= 0) return indices
  const reversed = indices.slice()
  for (let corner = 0; corner < indices.length; corner += 3) {
    reversed[corner + 1] = indices[corner + 2]
    reversed[corner + 2] = indices[corner + 1]
  }
  return reversed
}

export function joinCloths(cloths: Cloth[]): Cloth {
  const indices = concat(cloths.map((cloth) => cloth.indices))
  const wedges = concat(cloths.map((cloth) => cloth.wedges))
  let corner = 0
  let vertexCount = 0
  let wedgeCount = 0
  for (const cloth of cloths) {
    const end = corner + cloth.indices.length
    addToRange(indices, corner, end, vertexCount)
    addToRange(wedges, corner, end, wedgeCount)
    corner = end
    vertexCount += cloth.positions.length / 3
    wedgeCount += cloth.uvs.length / 2
  }
  const attributes = joinAttributes(cloths)
  const targets = [...new Set(cloths.flatMap((cloth) => cloth.targets?.map(({ name }) => name) ?? []))].map((name) => ({
    name,
    positions: concat(
      cloths.map(
        ({ targets, positions }) =>
          targets?.find((target) => target.name === name)?.positions ?? new Float32Array(positions.length),
      ),
    ),
  }))
  return {
    ...(targets.length > 0 && { targets }),
    ...(attributes && { attributes }),
    ...(cloths.some((cloth) => cloth.authoredPositions) && {
      authoredPositions: concat(cloths.map((cloth) => cloth.authoredPositions ?? cloth.positions)),
    }),
    positions: concat(cloths.map((cloth) => cloth.positions)),
    indices,
    wedges,
    uvs: concat(cloths.map((cloth) => cloth.uvs)),
    faceMaterials: concat(cloths.map((cloth) => cloth.faceMaterials)),
  }
}

export function joinSkins(skins: Skin[]): Skin {
  return { joints: concat(skins.map((skin) => skin.joints)), weights: concat(skins.map((skin) => skin.weights)) }
}

function addToRange(values: Uint32Array, start: number, end: number, amount: number): void {
  if (amount > 0) for (let i = start; i < end; i++) values[i] += amount
}
