/** A .blend checkpoint, ours or a studio's, as the garment that it holds. */
import type { Config } from '../../../shared/config/schema'
import { InputError } from '../../../shared/errors'
import type { Garment, Material, Part, Rig, Skin } from '../../../shared/model'
import { compactCloth } from '../../core/geometry/cloth'
import { hasSameFaces, transferAttributes } from '../../core/geometry/transfer-attributes'
import { nodeOfPart, partOfNode } from '../../core/names/node-names'
import { matchBones, someNames } from '../../io/gltf/bone-names'
import { firstUnweighted, heaviestInfluences, renumberBones, weightedBones } from '../../io/gltf/influences'
import { gatherSkin } from '../../io/gltf/surfaces'
import { convertFile } from './convert'
import { type MeshEntry, readMaterial, readMesh, type SceneEntry } from './exchange'
import type { BlenderContext } from './run-script'

interface CheckpointRequest {
  path: string
  parts: Config['parts']
  rig: Rig
  /** Whether cloth has weights at this stage. A body shell always has. */
  isSkinned: boolean
  /**
   * For hand edits, which will be exported: the garment before the stage. The file must then have the same parts and
   * only the body's bones. Its materials stand in for the file's of the same name, as Blender shows only some of each.
   */
  before?: Garment
  warn?(message: string): void
}

export async function readBlendCheckpoint(request: CheckpointRequest, context?: BlenderContext): Promise<Garment> {
  const { path, before } = request
  const { folder, scene } = await convertFile(path, 'checkpoint', context)
  const parts = scene.meshes.map((entry) => readPart(folder, scene, entry, request))
  if (parts.length === 0)
    throw new InputError({
      file: path,
      message: 'It has no mesh named GARM_<part>.',
      fix: "Name each part's mesh GARM_ followed by the part's name.",
    })
  const materials = await Promise.all(
    scene.materials.map((entry, index) => ownMaterial(scene, index, before) ?? readMaterial(folder, entry, path)),
  )
  return { parts: before ? inOrderOf(before, parts, path) : parts, materials }
}

/**
 * Finds the garment's own material for one of the file's. Where names repeat, the file's nth gets the garment's nth.
 */
function ownMaterial({ materials }: SceneEntry, index: number, before?: Garment): Material | undefined {
  const isNamesake = ({ name }: { name: string }): boolean => name === materials[index].name
  const namesakes = before?.materials.filter(isNamesake) ?? []
  return namesakes[materials.slice(0, index).filter(isNamesake).length] ?? namesakes[0]
}

function readPart(folder: string, scene: SceneEntry, entry: MeshEntry, request: CheckpointRequest): Part {
  const { parts, path: file } = request
  const byName = partOfNode(entry.name)
  const kind = entry.name.startsWith('BODY_SHELL') ? 'bodyshell' : 'cloth'
  const shells = Object.keys(parts).filter((name) => parts[name].type === 'bodyshell')
  const candidates = [entry.part, kind === 'bodyshell' ? shells[0] : undefined]
  const name = candidates.find((candidate) => candidate && Object.hasOwn(parts, candidate)) ?? byName.name
  const { mesh, skin } = readMesh(folder, entry)
  const earlier = request.before?.parts.find((part) => part.name === name)?.mesh
  if (earlier && (earlier.attributes || earlier.targets) && !hasSameFaces(earlier, mesh)) {
    request.warn?.(
      `The faces of ${name} were changed by hand, so its attributes and morph targets are those of the nearest cloth.`,
    )
  }
  const { cloth, vertices } = compactCloth(earlier ? transferAttributes(earlier, mesh) : mesh)
  const part: Part = { name, kind, slot: parts[name]?.slot ?? 'Body', layer: parts[name]?.layer ?? 0, mesh: cloth }
  if (!request.isSkinned && (kind === 'cloth' || !skin)) return part
  const weights = skin && heaviestInfluences([onRig(gatherSkin(skin, vertices), scene, entry, request)])
  const bare = weights ? firstUnweighted(cloth.indices, weights) : 0
  if (bare < 0) return { ...part, skin: weights }
  const message = `Vertex ${vertices[bare]} has no weights, so the game would pull it to the origin.`
  throw new InputError({ file, place: entry.name, message, fix: "Weight every vertex to RIG's bones." })
}

/** Renumbers a skin for the body's rig. Unless it is a hand edit, a bone that the body lacks follows its parent. */
function onRig(skin: Skin, { bones }: SceneEntry, entry: MeshEntry, { rig, path, before }: CheckpointRequest): Skin {
  const names = bones.map((bone) => bone.name)
  const own = matchBones(names, rig)
  const carrier = (bone: number): number =>
    bone < 0 ? -1 : own[bone] >= 0 ? own[bone] : carrier(names.indexOf(bones[bone].parent ?? ''))
  const nodes = before ? own : own.map((_, bone) => carrier(bone))
  const lacking = weightedBones(skin).filter((bone) => nodes[bone] < 0)
  if (lacking.length === 0) return renumberBones(skin, nodes)
  throw new InputError({
    file: path,
    place: entry.name,
    message: `It is weighted to bones that the body lacks: ${someNames(lacking.map((bone) => names[bone]))}.`,
    fix: "Use the bones of the config's body.",
  })
}

function inOrderOf(before: Garment, parts: Part[], file: string): Part[] {
  const stranger = parts.find(({ name }) => !before.parts.some((part) => part.name === name))
  if (stranger) {
    const fix = 'Join it to a part, or give it a name that does not start with GARM_.'
    throw new InputError({ file, message: `${nodeOfPart(stranger)} is not one of the config's parts.`, fix })
  }
  return before.parts.map((wanted) => {
    const found = parts.filter(({ name }) => name === wanted.name)
    if (found.length === 1) return found[0]
    const message = `It has ${found.length} meshes for the part ${wanted.name}, and needs one.`
    throw new InputError({ file, message, fix: `Keep one as ${nodeOfPart(wanted)}; join or rename any copies.` })
  })
}
