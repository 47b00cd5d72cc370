import { vec3 } from 'gl-matrix'
import type { Cloth, Material, SourceMesh } from '../../../shared/model'
import { compactIndices, gather, mergeVertices, wedgeVertices } from '../../core/geometry/cloth'
import { faceNormal, pointAt } from '../../core/geometry/mesh'
import { doubleSided } from '../../core/geometry/textures'
import { shareWedges } from '../../core/geometry/wedges'
import { DUPLICATE, SOUND, surfaceOf } from '../census/surface'

const SIDE_SAMPLES = 200

/**
 * Removes faulty faces from `owners`, in place. A duplicate stays when its original belongs to no part or to another,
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

/**
 * Returns the source's materials. Where the source shows both sides with a reversed copy of each face, the copies are
 * dropped, so those materials become double-sided.
 */
export function materialsWithoutCopies(source: SourceMesh): Material[] {
  const { duplicates, areaVectors } = surfaceOf(source)
  const copied = new Set<number>()
  for (let i = 0; i < duplicates.length; i += 2) {
    const [face, original] = [duplicates[i], duplicates[i + 1]]
    if (vec3.dot(pointAt(areaVectors, face), pointAt(areaVectors, original)) < 0)
      copied.add(source.faceMaterials[original])
  }
  return source.materials.map((material, index) => (copied.has(index) ? doubleSided(material) : material))
}

/** One owner's faces, welded and wound alike, in source units. */
export function cutCloth(source: SourceMesh, owners: Int32Array, owner: number): Cloth {
  const { positions, indices: sewn, flipped } = surfaceOf(source)
  const indices = new Uint32Array(sewn.length)
  const wedges = new Uint32Array(sewn.length)
  const faceMaterials = new Uint16Array(owners.length)
  const rewound: number[] = []
  let used = 0
  for (let face = 0; face < owners.length; face++) {
    if (owners[face] !== owner) continue
    const first = face * 3
    const second = first + 1 + flipped[face]
    const third = first + 2 - flipped[face]
    if (flipped[face]) rewound.push(used / 3)
    faceMaterials[used / 3] = source.faceMaterials[face]
    indices[used] = sewn[first]
    wedges[used++] = source.wedges[first]
    indices[used] = sewn[second]
    wedges[used++] = source.wedges[second]
    indices[used] = sewn[third]
    wedges[used++] = source.wedges[third]
  }
  const compact = compactIndices(indices.subarray(0, used), positions.length / 3)
  const { uvs, attributes, targets } = source
  const welded = { positions: gather(positions, 3, compact.kept), indices: compact.indices }
  let cloth: Cloth = {
    ...welded,
    wedges: wedges.subarray(0, used),
    uvs,
    attributes,
    faceMaterials: faceMaterials.slice(0, used / 3),
  }
  if (targets) {
    const unwelded = { positions: source.positions, targets, indices: gather(wedgeVertices(source), 1, cloth.wedges) }
    cloth = mergeVertices({ ...cloth, ...unwelded }, welded).cloth
  }
  cloth = shareWedges(cloth)
  if (attributes?.NORMAL) faceNormalsForward(cloth, rewound)
  return targets || attributes?.NORMAL || attributes?.TANGENT ? { ...cloth, authoredPositions: cloth.positions } : cloth
}

/**
 * Reverses, in place, the normals that point behind the `rewound` faces. If most of the cloth's do, as after an export
 * with a mirrored transform, that goes for every face.
 */
function faceNormalsForward(cloth: Cloth, rewound: number[]): void {
  const { wedges, faceMaterials, attributes: { NORMAL, TANGENT } = {} } = cloth
  const isBehind = (corner: number): boolean =>
    vec3.dot(pointAt(NORMAL.values, wedges[corner]), faceNormal(cloth, (corner / 3) | 0)) < 0
  let votes = 0
  for (let corner = 0; corner < wedges.length; corner += Math.ceil(wedges.length / SIDE_SAMPLES))
    votes += isBehind(corner) ? 1 : -1
  for (const face of votes > 0 ? faceMaterials.keys() : rewound) {
    for (let corner = face * 3; corner < face * 3 + 3; corner++) {
      if (!isBehind(corner)) continue
      for (let axis = 0; axis < 3; axis++) NORMAL.values[wedges[corner] * 3 + axis] *= -1
      if (TANGENT) TANGENT.values[wedges[corner] * 4 + 3] *= -1
    }
  }
}
