import type { Cloth } from '../../../shared/model'
import { gather } from './cloth'

/** Past this many UVs at one vertex a corner may get a wedge of its own, which keeps a huge fan linear. */
const MOST_COMPARED = 32

/**
 * Gives corners one wedge when they have the same vertex, material and UV, and separate ones otherwise.
 * The given `wedges` need only point into `uvs`: they may be shared between vertices.
 */
export function shareWedges(cloth: Cloth): Cloth {
  const { indices, faceMaterials, wedges: givenWedges, uvs } = cloth
  const latest = new Int32Array(cloth.positions.length / 3).fill(-1)
  const earlier = new Int32Array(indices.length)
  /** The first corner of each wedge. */
  const firsts = new Uint32Array(indices.length)
  const wedges = new Uint32Array(indices.length)
  let count = 0
  for (let corner = 0; corner < indices.length; corner++) {
    const vertex = indices[corner]
    const material = faceMaterials[(corner / 3) | 0]
    const given = givenWedges[corner]
    let wedge = latest[vertex]
    for (let compared = 1; wedge >= 0; wedge = compared++ < MOST_COMPARED ? earlier[wedge] : -1) {
      const other = givenWedges[firsts[wedge]]
      if (faceMaterials[(firsts[wedge] / 3) | 0] !== material) continue
      if (other === given || (uvs[other * 2] === uvs[given * 2] && uvs[other * 2 + 1] === uvs[given * 2 + 1])) break
    }
    if (wedge < 0) {
      wedge = count++
      firsts[wedge] = corner
      earlier[wedge] = latest[vertex]
      latest[vertex] = wedge
    }
    wedges[corner] = wedge
  }
  const kept = gather(givenWedges, 1, firsts.subarray(0, count))
  return { ...cloth, wedges, uvs: gather(uvs, 2, kept) }
}
