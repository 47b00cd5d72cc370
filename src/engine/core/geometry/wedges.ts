import type { Attributes, Cloth } from '../../../shared/model'
import { gather, gatherWedges } from './cloth'
import { countUpTo } from './join'

/**
 * A corner is compared with at most this many of its vertex's wedges before it gets a new one, so that a huge fan takes
 * linear time.
 */
const MOST_COMPARED = 32

/**
 * Gives corners one wedge when they have the same vertex, material, UV and attributes, and separate ones otherwise.
 * The given `wedges` need only point at values: they may be shared between vertices.
 */
export function shareWedges(cloth: Cloth): Cloth {
  const { indices, faceMaterials, wedges: givenWedges, uvs } = cloth
  const columns = [{ size: 2, values: uvs }, ...Object.values(cloth.attributes ?? {})]
  const areAlike = (a: number, b: number): boolean => {
    for (let column = 0; column < columns.length; column++) {
      const { size, values } = columns[column]
      for (let i = 0; i < size; i++) if (values[a * size + i] !== values[b * size + i]) return false
    }
    return true
  }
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
      if (other === given || areAlike(other, given)) break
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
  return { ...cloth, wedges, ...gatherWedges(cloth, kept) }
}

/** The cloth with more attributes, or other UVs, that are given for each face corner. */
export function withCornerValues(cloth: Cloth, attributes: Attributes | undefined, uvs?: Float32Array): Cloth {
  const own = gatherWedges(cloth, cloth.wedges)
  return shareWedges({
    ...cloth,
    wedges: countUpTo(cloth.wedges.length),
    uvs: uvs ?? own.uvs,
    attributes: (own.attributes || attributes) && { ...own.attributes, ...attributes },
  })
}
