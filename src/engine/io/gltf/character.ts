/** Works out a body's bones, placement and skin, with the user's corrections. */
import {
  type BoneMap,
  type Character,
  type CharacterCorrections,
  HUMAN_BONES,
  type Placement,
} from '../../../shared/character'
import { InputError } from '../../../shared/errors'
import type { Body, Rig } from '../../../shared/model'
import { chooseSkin, keysOf, type NamedFaces } from '../../core/geometry/choose-skin'
import { concat } from '../../core/geometry/cloth'
import { findBones } from '../../core/geometry/limbs'
import { boundsOf } from '../../core/geometry/mesh'
import { selectSkinnedFaces } from '../../core/geometry/whole-body'
import { didYouMean } from '../../core/names/nearest'
import { findInvisibleFaces } from '../../core/render/invisible-faces'

export function withCorrectedBones(path: string, rig: Rig, { bones = {} }: CharacterCorrections): Rig {
  const names = rig.joints.map((node) => rig.names[node])
  const given: BoneMap = {}
  for (const bone of HUMAN_BONES) {
    const name = bones[bone]
    if (name === undefined) continue
    if (!names.includes(name)) throw unknownName(path, `bones.${bone}`, `bone named ${name}`, didYouMean(name, names))
    given[bone] = rig.joints[names.indexOf(name)]
  }
  const taken = Object.values(given)
  if (taken.length === 0) return rig
  const kept = Object.entries(rig.humanoid ?? {}).filter(([, node]) => !taken.includes(node))
  return { ...rig, humanoid: { ...Object.fromEntries(kept), ...given } }
}

/** The body with only its skin for a mesh. `meshOfFace` names the mesh that each face of `body` came from. */
export async function withCharacter(
  path: string,
  body: Body,
  meshOfFace: (face: number) => string,
  placement: Placement,
  corrections: CharacterCorrections,
): Promise<Body> {
  const { mesh: whole, rig, materials } = body
  const invisible = await findInvisibleFaces(whole, materials)
  const groups = new Map<string, Map<number, NamedFaces>>()
  const groupOf = (mesh: string, material: number): NamedFaces => {
    const ofMesh = groups.get(mesh) ?? new Map<number, NamedFaces>()
    const group = ofMesh.get(material) ?? { mesh, material: materials[material]?.name ?? '', faces: [] }
    groups.set(mesh, ofMesh.set(material, group))
    return group
  }
  const { faceMaterials } = whole
  let group: NamedFaces | undefined
  for (let face = 0; face < faceMaterials.length; face++) {
    const mesh = meshOfFace(face)
    if (group?.mesh !== mesh || faceMaterials[face] !== faceMaterials[face - 1])
      group = groupOf(mesh, faceMaterials[face])
    if (!invisible?.[face]) group.faces.push(face)
  }
  const named = [...groups.values()].flatMap((ofMesh) => [...ofMesh.values()])
  const keys = named.flatMap(keysOf)
  const stray = Object.keys(corrections.skin ?? {}).find((key) => !keys.includes(key))
  if (stray !== undefined) throw unknownName(path, 'skin', `mesh or material named ${stray}`, didYouMean(stray, keys))
  const surfaces = chooseSkin(whole, rig, named, corrections.skin ?? {}).map((surface) =>
    surface.triangles > 0 ? surface : { ...surface, isSkin: false, reason: 'fully transparent' },
  )
  const skinFaces = concat(named.map(({ faces }, i) => new Uint32Array(surfaces[i].isSkin ? faces : []))).sort()
  if (skinFaces.length === 0) {
    const fix = `Set one of its meshes to true in "character.skin", such as ${surfaces[0].name}.`
    throw new InputError({ file: path, message: 'None of its meshes counts as skin.', fix })
  }
  const isAllSkin = skinFaces.length === whole.faceMaterials.length
  const mesh = isAllSkin ? whole : selectSkinnedFaces(whole, skinFaces)
  const { min, max } = boundsOf(mesh.positions)
  const character: Character = {
    ...placement,
    height_m: max[2] - min[2],
    bones: describeBones(rig, corrections),
    joints: rig.joints.map((node) => rig.names[node]),
    surfaces,
    sliders: mesh.targets?.filter(({ positions }) => positions.some(Boolean)).map(({ name }) => name) ?? [],
  }
  return { ...body, mesh, character, ...(!isAllSkin && { whole: { mesh: whole, skinFaces } }) }
}

function describeBones(rig: Rig, corrections: CharacterCorrections): Character['bones'] {
  const { bones, sources } = findBones(rig)
  const entries = HUMAN_BONES.flatMap((bone) => {
    const node = bones[bone]
    const source = corrections.bones?.[bone] === undefined ? sources[bone] : 'config'
    return node === undefined ? [] : [[bone, { name: rig.names[node], source }]]
  })
  return Object.fromEntries(entries)
}

function unknownName(path: string, key: string, what: string, fix = `Correct "character.${key}".`): InputError {
  return new InputError({ file: path, message: `It has no ${what}, which "character.${key}" names.`, fix })
}
