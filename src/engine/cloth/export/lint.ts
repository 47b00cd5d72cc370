/** Finds what would be valid glTF and still go wrong in the game. */
import { InputError } from '../../../shared/errors'
import type { Material, Part, Rig } from '../../../shared/model'
import { materialNameFault, nodeNameFault } from '../../core/names/godot-names'
import { firstNonFinite } from '../../io/gltf/document'
import { firstUnweighted, weightedBones } from '../../io/gltf/influences'
import type { GlbMesh } from '../../io/gltf/write-glb'
import type { SkinnedPart } from './slot-meshes'

/** Returns the part if it can be exported, and throws otherwise. */
export function lintPart(part: Part, rig: Rig, configPath: string): SkinnedPart {
  const refuse = (message: string, fix = 'Run the garment again from prepare.'): InputError =>
    new InputError({ file: configPath, place: `parts.${part.name}`, message, fix })
  const { mesh, skin } = part
  if (mesh.indices.length === 0) throw refuse('The part has no faces.', 'Give it islands or groups, or remove it.')
  if (!skin) throw refuse('The part has no skin, so it would not follow the skeleton.')
  if ([mesh.positions, mesh.uvs, skin.weights].some((values) => firstNonFinite(values) >= 0)) {
    throw refuse('The part has a position, UV or weight that is not a number.')
  }
  const bare = firstUnweighted(mesh.indices, skin)
  if (bare >= 0) throw refuse(`Vertex ${bare} has no weights, so the game would pull it to the origin.`)
  const stray = weightedBones(skin).find((node) => !rig.joints.includes(node))
  if (stray !== undefined) {
    throw refuse(`It is weighted to ${rig.names[stray]}, which is not a bone of the body's skin.`, 'Name another bone.')
  }
  return { ...part, skin }
}

/** Warns of names that Godot would act on or change. */
export function nameWarnings(meshes: GlbMesh[], materials: Material[], rig: Rig): string[] {
  const used = new Set(meshes.flatMap(({ mesh }) => [...new Set(mesh.faceMaterials)]))
  return [
    ...meshes.map(({ name }) => nodeNameFault(name, rig.names)),
    ...[...used].map((index) => materialNameFault(materials[index]?.name ?? '')),
  ].filter((warning) => warning !== undefined)
}
