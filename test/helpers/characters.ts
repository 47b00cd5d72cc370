/** Copies of the sample mannequin as other tools would export it. */
import { mat4, quat, vec3 } from 'gl-matrix'
import { clonePose, GLTF_TO_ENGINE, poseMesh, skinMatrices } from '../../src/engine/core/geometry/rig'
import { turnBones } from '../../src/engine/core/geometry/turn-bones'
import { readBody } from '../../src/engine/io/gltf/read-body'
import { writeGlb } from '../../src/engine/io/gltf/write-glb'
import { saveBytes } from './gltf-files'
import { copyOfSample } from './sample'

export async function sampleCharacter() {
  const sample = await copyOfSample()
  return { ...sample, body: await readBody(sample.bodyPath) }
}

export async function saveBody({ rig, mesh, materials }, { others = [], extensions = {}, name = 'body.glb' } = {}) {
  const meshes = [{ name: 'Body', mesh, skin: mesh.skin }, ...others]
  return saveBytes(await writeGlb({ rig, meshes, materials, extensions }), name)
}

export const renamed = (body, rename) => ({ ...body, rig: { ...body.rig, names: body.rig.names.map(rename) } })

/** Turns each bone's axes by `turnOf(node)` and leaves every joint where it is. */
export function withAxes(body, turnOf) {
  const { rig } = body
  const rest = clonePose(rig.rest)
  for (const [node, parent] of rig.parents.entries()) {
    const back = parent < 0 ? quat.create() : quat.invert([], turnOf(parent))
    const [rotation, translation] = [rest.rotations.subarray(node * 4), rest.translations.subarray(node * 3)]
    quat.multiply(rotation, quat.multiply([], back, rotation), turnOf(node))
    vec3.transformQuat(translation, translation, back)
  }
  return { ...body, rig: { ...rig, rest } }
}

export function inAPose(body, degrees = 45) {
  const { rig, mesh } = body
  const rest = turnBones(rig, [
    { node: rig.names.indexOf('upperarm_l'), axis: [0, 1, 0], degrees },
    { node: rig.names.indexOf('upperarm_r'), axis: [0, -1, 0], degrees },
  ])
  return { ...body, rig: { ...rig, rest }, mesh: { ...mesh, positions: poseMesh(mesh, skinMatrices(rig, rest)) } }
}

/** The same body in a file whose numbers are `scale` times as large, and turned by `turn`. */
export function inFileSpace(body, scale, turn = quat.create()) {
  const { rig, mesh } = body
  const rest = clonePose(rig.rest)
  rest.translations = rest.translations.map((value) => value * scale)
  quat.multiply(rest.rotations, turn, rest.rotations)
  vec3.transformQuat(rest.translations, rest.translations, turn)
  const move = mat4.multiply(
    [],
    GLTF_TO_ENGINE,
    mat4.fromRotationTranslationScale([], turn, [0, 0, 0], [scale, scale, scale]),
  )
  mat4.multiply(move, move, mat4.invert([], GLTF_TO_ENGINE))
  const positions = mesh.positions.slice()
  for (let i = 0; i < positions.length; i += 3) vec3.transformMat4(positions.subarray(i), positions.subarray(i), move)
  return { ...body, rig: { ...rig, rest }, mesh: { ...mesh, positions, attributes: undefined } }
}
