import type { Cloth, Material, Part, Rig } from '../../../shared/model'
import { mapAttributes } from '../../core/geometry/attributes'
import { gather } from '../../core/geometry/cloth'
import { doubleSided, texturesOf } from '../../core/geometry/textures'
import { gatherSkin } from '../../io/gltf/surfaces'
import { bendingJoints } from './joint-rings'
import { withoutShading, withShadingOf } from './keep-shading'
import { thinSeams } from './part-seams'
import { type Reduced, reduceCloth } from './reduce-cloth'
import type { SimplifyOptions } from './simplify-cloth'

export interface ReducedPart {
  part: Part
  /** Absent for a part that was within its budget, which is left as it was. */
  reduced?: Reduced
}

/**
 * Brings each part to its budget. Vertices that are left keep their weights, and seams stay closed. `baked` has the
 * materials of a garment that is going to be baked.
 */
export async function reduceParts(
  parts: Part[],
  budgets: number[],
  rig: Rig,
  baked?: Material[],
): Promise<ReducedPart[]> {
  const isOver = parts.map((part, index) => part.mesh.indices.length / 3 > budgets[index])
  if (!isOver.includes(true)) return parts.map((part) => ({ part }))
  const joints = bendingJoints(rig)
  const plain = parts.map((part, index) =>
    isOver[index] ? withoutShading(part.mesh) : { ...part.mesh, attributes: undefined },
  )
  const sewn = await thinSeams(plain, budgets)
  const results: ReducedPart[] = []
  for (const [index, part] of parts.entries()) {
    if (!isOver[index]) {
      results.push({ part })
      continue
    }
    const start = sewn?.[index]
    const options = {
      triangles: budgets[index],
      joints,
      isLocked: start?.isLocked,
      ...(baked && bakeFreedoms(part, baked)),
    }
    const reduced = await reduceCloth(
      start ? { ...start.cloth, ...ownOf(start.cloth, plain[index]) } : plain[index],
      options,
    )
    const vertices = start ? gather(start.vertices, 1, reduced.vertices) : reduced.vertices
    results.push({
      part: {
        ...part,
        mesh: withShadingOf(part.mesh, reduced.cloth, vertices, {
          hasLostWalls: reduced.shellFaces > 0,
          isFitted: reduced.isFitted,
        }),
        ...weightsOf(part, vertices),
      },
      reduced,
    })
  }
  return results
}

function bakeFreedoms({ kind, mesh }: Part, materials: Material[]): Pick<SimplifyOptions, 'isBaked' | 'hasFreeSeams'> {
  const isPlain = (material: Material): boolean =>
    texturesOf(material).length === 0 && material.baseColor[3] === 1 && !material.variants
  const isBaked = kind === 'cloth'
  return { isBaked, hasFreeSeams: isBaked && [...new Set(mesh.faceMaterials)].every((at) => isPlain(materials[at])) }
}

/** The materials, with those of cloth that has lost its inner shell made double-sided, since its inside would vanish. */
export function materialsAfter(results: ReducedPart[], materials: Material[]): Material[] {
  const thinned = new Set(
    results.flatMap(({ part, reduced }) => (reduced?.shellFaces ? [...new Set(part.mesh.faceMaterials)] : [])),
  )
  return materials.map((material, index) => (thinned.has(index) ? doubleSided(material) : material))
}

/** Seams are thinned on all parts as one, which gives each the attributes and morph targets of the others too. */
function ownOf({ attributes, targets }: Cloth, own: Cloth): Pick<Cloth, 'attributes' | 'targets'> {
  return {
    attributes: mapAttributes(attributes, ({ values }, name) => (own.attributes?.[name] ? values : undefined)),
    targets: own.targets && targets?.filter(({ name }) => own.targets?.some((target) => target.name === name)),
  }
}

/** The weights and the bind pose of the chosen vertices. */
function weightsOf(
  { skin, binding }: Pick<Part, 'skin' | 'binding'>,
  vertices: Uint32Array,
): Pick<Part, 'skin' | 'binding'> {
  return {
    ...(skin && { skin: gatherSkin(skin, vertices) }),
    ...(binding && { binding: { ...binding, positions: gather(binding.positions, 3, vertices) } }),
  }
}
