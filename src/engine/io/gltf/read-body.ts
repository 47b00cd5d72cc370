import type { Node } from '@gltf-transform/core'
import { mat4, vec3 } from 'gl-matrix'
import type { CharacterCorrections } from '../../../shared/character'
import { InputError } from '../../../shared/errors'
import type { Body, Mesh, Rig } from '../../../shared/model'
import { gather } from '../../core/geometry/cloth'
import { boundsOf, faceAreas, mergeMeshes } from '../../core/geometry/mesh'
import { placeRig } from '../../core/geometry/placement'
import { fileToEngine, matrixAt, worldMatrices } from '../../core/geometry/rig'
import { rehang } from '../../core/geometry/rigify'
import { jointPosition } from '../../core/geometry/turn-bones'
import { restMesh, weldedFaces } from './bind-pose'
import { someNames } from './bone-names'
import { withCharacter, withCorrectedBones } from './character'
import { type DependOn, damaged, withGltf } from './file'
import { readMaterials } from './materials'
import { descend, type FileRig, rigOf } from './nodes'
import { GltfScene, type SceneMesh } from './scene'
import { inStandingPose } from './standing-pose'
import { placedCloth } from './surfaces'
import { withVrmBones } from './vrm'

/** A mesh with less than this share of the skin's area is a prop. Two hands have about three times as much. */
const PROP_SHARE = 0.02
/** A mesh over this many times the body's size is scenery. */
const SCENERY_FACTOR = 2
/** A floor or a backdrop has bones on it but not in it. They must lie this share of the body's size inside. */
const INSIDE_SHARE = 0.002

/** A character's skin as one welded mesh in the rest pose and in engine space, with its skeleton. */
export function readBody(path: string, dependOn?: DependOn, corrections: CharacterCorrections = {}): Promise<Body> {
  return withGltf(path, dependOn, async (file) => {
    const scene = await GltfScene.of(file)
    const meshes = scene.meshNodes.filter((node) => node.getSkin()).map((node) => scene.read(node))
    if (meshes.length === 0) {
      throw new InputError({
        file: path,
        message: 'The body has no skin: none of its meshes is bound to a skeleton.',
        fix: 'Export the character with its armature and weights.',
      })
    }
    const joints = meshes.flatMap((mesh) => mesh.skin?.joints ?? [])
    const inFile = rigOf(file, scene.order, joints)
    const { rig: hung, indices } = rehang(withVrmBones(file, scene.document.getRoot().listNodes(), inFile))
    const read = { rig: hung, indexOf: (node: Node | null) => indices[inFile.indexOf(node)] ?? -1 }
    const corrected = withCorrectedBones(path, hung, corrections)
    const standing = inStandingPose(corrected, inverseBindsOf(meshes, read))
    const { rig, placement } = placeRig(standing, corrections)
    const { faces, ...mesh } = weldedFaces(restMesh(file, meshes, rig, (skin) => skin.joints.map(read.indexOf)))
    if (mesh.indices.length === 0) throw damaged(file, undefined, 'It has no face with any area.')
    const notKept = [...scene.notKept]
    const body = {
      mesh,
      rig,
      notKept,
      materials: await readMaterials(file, scene.materials, (text) => notKept.push(text)),
    }

    checkUnskinned(path, scene, joints, body)
    const sources = meshes.flatMap(({ name, groups }) =>
      groups.flat().flatMap(({ indices }) => Array<string>(indices.length / 3).fill(name)),
    )
    return withCharacter(path, body, (face) => sources[faces[face]], placement, corrections)
  })
}

/** The inverse bind matrices of the skin that has the most joints, by node of the rig. */
function inverseBindsOf(meshes: SceneMesh[], { indexOf }: FileRig): Map<number, mat4> {
  const [{ joints, inverseBinds }] = meshes
    .flatMap(({ skin }) => skin ?? [])
    .sort((a, b) => b.joints.length - a.joints.length)
  if (!inverseBinds) return new Map()
  return new Map(
    joints.slice(0, inverseBinds.length / 16).map((joint, i) => [indexOf(joint), matrixAt(inverseBinds, i)]),
  )
}

/** Props are left out with a note. A part of the body that has lost its skin is refused. */
function checkUnskinned(path: string, scene: GltfScene, joints: Node[], body: Body): void {
  const unskinned = scene.meshNodes.filter((node) => !node.getSkin())
  if (unskinned.length === 0) return
  body.notKept?.push(`Meshes with no skin are left out: ${someNames(unskinned.map((node) => node.getName()))}.`)
  const carried = new Set<Node>(descend(joints.filter((joint) => !joints.includes(joint.getParentNode() as Node))))
  const lost = unskinned.find((node) => !carried.has(node) && isPartOfBody(placed(scene.read(node), body.rig), body))
  if (!lost) return
  throw new InputError({
    file: path,
    place: `mesh ${lost.getName()}`,
    message: 'It lies round bones of the body but has no skin, so it would neither move nor be checked.',
    fix: 'Export it with its armature and weights. If it is a prop, parent it to a bone or leave it out.',
  })
}

function placed({ node, groups }: SceneMesh, rig: Rig): Mesh {
  const matrix = mat4.multiply(mat4.create(), fileToEngine(rig), node.getWorldMatrix())
  return mergeMeshes(groups.map((group) => placedCloth(group, matrix)))
}

function isPartOfBody(mesh: Mesh, { mesh: skin, rig }: Body): boolean {
  const [own, whole] = [mesh, skin].map((each) => {
    const { min, max } = boundsOf(gather(each.positions, 3, each.indices))
    return { min, max, size: vec3.distance(min, max), area: faceAreas(each).reduce((sum, area) => sum + area, 0) }
  })
  const world = worldMatrices(rig)
  const bones = rig.joints.map((joint) => jointPosition(world, joint))
  const skeleton = boundsOf(Float32Array.from(bones.flat()))
  const size = Math.max(whole.size, vec3.distance(skeleton.min, skeleton.max))
  if (own.area < whole.area * PROP_SHARE || own.size > size * SCENERY_FACTOR) return false
  return bones.some((bone) =>
    bone.every((at, axis) => Math.min(at - own.min[axis], own.max[axis] - at) > size * INSIDE_SHARE),
  )
}
