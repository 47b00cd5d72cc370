import type { Cloth, SourceMesh } from '../../../shared/model'
import { compactIndices, gather } from '../../core/geometry/cloth'
import { shareWedges } from '../../core/geometry/wedges'
import { DUPLICATE, SOUND, surfaceOf } from '../census/surface'

/**
 * Takes faulty faces from their owners, in place. A duplicate stays when its original belongs to no part or to another,
 * since its own part would have a hole without it.
 */
export function disownFaults(source: SourceMesh, owners: Int32Array): void {
  const { faults, duplicates } = surfaceOf(source)
  const keepers = new Map<number, number>()
  for (let i = 0; i < duplicates.length; i += 2) {
    const [face, original] = [duplicates[i], duplicates[i + 1]]
    if (owners[face] === owners[original] || owners[face] === keepers.get(original)) owners[face] = -1
    else keepers.set(original, owners[face])
  }
  for (let face = 0; face < faults.length; face++) {
    if (faults[face] !== SOUND && faults[face] !== DUPLICATE) owners[face] = -1
  }
}

/** One owner's faces, welded and wound alike, in source units. */
export function cutCloth(source: SourceMesh, owners: Int32Array, owner: number): Cloth {
  const { positions, indices: sewn, flipped } = surfaceOf(source)
  const indices = new Uint32Array(sewn.length)
  const wedges = new Uint32Array(sewn.length)
  const faceMaterials = new Uint16Array(owners.length)
  let used = 0
  for (let face = 0; face < owners.length; face++) {
    if (owners[face] !== owner) continue
    const first = face * 3
    const second = first + 1 + flipped[face]
    const third = first + 2 - flipped[face]
    faceMaterials[used / 3] = source.faceMaterials[face]
    indices[used] = sewn[first]
    wedges[used++] = source.wedges[first]
    indices[used] = sewn[second]
    wedges[used++] = source.wedges[second]
    indices[used] = sewn[third]
    wedges[used++] = source.wedges[third]
  }
  const compact = compactIndices(indices.subarray(0, used), positions.length / 3)
  return shareWedges({
    positions: gather(positions, 3, compact.kept),
    indices: compact.indices,
    wedges,
    uvs: source.uvs,
    faceMaterials: faceMaterials.slice(0, used / 3),
  })
}
