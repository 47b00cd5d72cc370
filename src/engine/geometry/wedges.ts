import type { Cloth } from '../../shared/model'

/** Past this many UVs at one vertex a corner may get a wedge of its own, which keeps a huge fan linear. */
const MOST_COMPARED = 32

/**
 * Gives corners one wedge when they have the same vertex, material and UV, and separate ones otherwise.
 * The given `wedges` need only point into `uvs`: they may be shared between vertices.
 */
export function shareWedges(cloth: Cloth): Cloth {
  const { indices, faceMaterials, wedges: givenWedges, uvs: givenUvs } = cloth
  const latest = new Int32Array(cloth.positions.length / 3).fill(-1)
  const earlier = new Int32Array(indices.length)
  const materials = new Uint16Array(indices.length)
  const uvs = new Float32Array(indices.length * 2)
  const wedges = new Uint32Array(indices.length)
  let count = 0
  for (let corner = 0; corner < indices.length; corner++) {
    const vertex = indices[corner]
    const material = faceMaterials[(corner / 3) | 0]
    const u = givenUvs[givenWedges[corner] * 2]
    const v = givenUvs[givenWedges[corner] * 2 + 1]
    let wedge = latest[vertex]
    let compared = 0
    while (wedge >= 0 && (uvs[wedge * 2] !== u || uvs[wedge * 2 + 1] !== v || materials[wedge] !== material)) {
      wedge = ++compared < MOST_COMPARED ? earlier[wedge] : -1
    }
    if (wedge < 0) {
      wedge = count++
      uvs[wedge * 2] = u
      uvs[wedge * 2 + 1] = v
      materials[wedge] = material
      earlier[wedge] = latest[vertex]
      latest[vertex] = wedge
    }
    wedges[corner] = wedge
  }
  return { positions: cloth.positions, indices, faceMaterials, wedges, uvs: uvs.slice(0, count * 2) }
}
