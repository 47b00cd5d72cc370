import { mat4, quat, vec3 } from 'gl-matrix'
import { describe, expect, test } from 'vitest'
import { samplePose } from '../../../../src/engine/core/geometry/clip'
import { gather } from '../../../../src/engine/core/geometry/cloth'
import { boundsOf } from '../../../../src/engine/core/geometry/mesh'
import { poseMesh, skinMatrices } from '../../../../src/engine/core/geometry/rig'
import { buildClip, buildPose } from '../../../../src/engine/core/mannequin/rigging'
import { openClipPack } from '../../../../src/engine/io/gltf/clip-pack'
import { readBody } from '../../../../src/engine/io/gltf/read-body'
import { readSkinnedGarment } from '../../../../src/engine/io/gltf/read-skinned'
import { fixtureBody, fixturePose, fixtureRig } from '../../../helpers/fixture'
import { accessor, bodyDocument, expectRefusal, largestDifference, saveDocument } from '../../../helpers/gltf-files'
import { dataPath, hasSharedData } from '../../../helpers/shared-data'

const LUNGE = buildPose(fixtureRig(), { Hips: [0, 0, 30], ThighL: [-50, 0, 0] }, { Hips: [0.05, -0.2, -0.1] })
const lungeClip = () => buildClip(fixtureRig(), 'Lunge', 1, [fixtureRig().rest, LUNGE])
const plain = fixtureBody()

/** Face corners, which do not depend on how a reader numbers vertices. */
const corners = (mesh, rig, pose = rig.rest) => gather(poseMesh(mesh, skinMatrices(rig, pose)), 3, mesh.indices)

/** The fixture body's file after an edit. */
async function edited(edit = (_parts) => {}, clips = []) {
  const parts = await bodyDocument(clips)
  edit(parts)
  return saveDocument(parts.document)
}

function rebind(skin) {
  const matrices = skin.listJoints().flatMap((joint) => [...mat4.invert([], joint.getWorldMatrix())])
  skin.getInverseBindMatrices().setArray(Float32Array.from(matrices))
}

/** How far the body, posed by the pack's clip, is from the plain body in the same pose. */
async function lungeError(bodyPath, editPack) {
  const body = await readBody(bodyPath)
  const { clips, notes } = await (await openClipPack(await edited(editPack, [lungeClip()]))).bind(['Lunge'], body)
  const posed = corners(body.mesh, body.rig, samplePose(body.rig, clips[0], 1))
  return { metres: largestDifference(posed, corners(plain.mesh, plain.rig, LUNGE)), notes }
}

function inCentimetres({ document, scene, skin, node }) {
  const turn = quat.fromEuler([], 90, 0, 0)
  const back = quat.invert([], turn)
  scene.addChild(document.createNode('Armature').setScale([0.01, 0.01, 0.01]).setRotation(turn).addChild(node('Hips')))
  for (const joint of skin.listJoints()) joint.setTranslation(vec3.scale([], joint.getTranslation(), 100))
  node('Hips')
    .setRotation(back)
    .setTranslation(vec3.transformQuat([], node('Hips').getTranslation(), back))
  rebind(skin)
}

describe('a body', () => {
  test('comes back welded, in engine space, with no binding', async () => {
    const { mesh, rig } = await readBody(await edited())
    expect(mesh.positions.length).toBe(plain.mesh.positions.length)
    expect(mesh.binding).toBeUndefined()
    expect(rig.joints.map((node) => rig.names[node])).toEqual(plain.rig.names)
    expect(largestDifference(corners(mesh, rig), corners(plain.mesh, plain.rig))).toBeLessThan(1e-6)
  })

  test('is all its skinned meshes and none of its props, each in the space of its own skin', async () => {
    const path = await edited(({ document, scene, skin, node }) => {
      const lifted = skin
        .getInverseBindMatrices()
        .getArray()
        .map((value, i) => (i % 16 === 13 ? value + 2 : value))
      const other = skin.clone().setInverseBindMatrices(accessor(document, 'MAT4', lifted))
      scene.addChild(document.createNode('Twin').setMesh(node('Body').getMesh()).setSkin(other))
      const unskinned = (name) => document.createNode(name).setMesh(node('Body').getMesh())
      scene.addChild(unskinned('Charm').setScale([0.05, 0.05, 0.05]).setTranslation(node('Hips').getTranslation()))
      scene.addChild(unskinned('Statue').setTranslation([3, 0, 0]))
      scene.addChild(unskinned('Room').setScale([50, 50, 50]).setTranslation([0, -40, 0]))
      node('Hips').addChild(unskinned('Armour'))
    })
    const { mesh } = await readBody(path)
    expect(mesh.indices.length).toBe(plain.mesh.indices.length * 2)
    expect(boundsOf(mesh.positions).max[2]).toBeCloseTo(3.2, 5)
    expect(mesh.binding).toBeUndefined()
  })

  test('keeps the four heaviest of five weights when the largest is in the second set', async () => {
    const path = await edited(({ document, primitive }) => {
      const { length } = primitive.getAttribute('WEIGHTS_0').getArray()
      primitive.getAttribute('JOINTS_0').getArray().set([0, 1, 2, 3])
      primitive.getAttribute('WEIGHTS_0').getArray().set([0.1, 0.2, 0.05, 0.15])
      primitive.setAttribute('JOINTS_1', accessor(document, 'VEC4', new Uint8Array(length).fill(4, 0, 1)))
      primitive.setAttribute('WEIGHTS_1', accessor(document, 'VEC4', new Float32Array(length).fill(0.5, 0, 1)))
    })
    const { mesh, rig } = await readBody(path)
    const bones = [...mesh.skin.joints.slice(0, 4)].map((node) => rig.names[node])
    expect(bones).toEqual(['KneeR', 'ThighL', 'KneeL', 'Hips'])
    const expected = [0.5, 0.2, 0.15, 0.1].map((weight) => weight / 0.95)
    expect(largestDifference(mesh.skin.weights.slice(0, 4), expected)).toBeLessThan(1e-6)
  })

  test.each([0.6, 1.4, 0.9999983])('has weights that summed to %f made whole', async (sum) => {
    const path = await edited(({ primitive }) => {
      const weights = primitive.getAttribute('WEIGHTS_0')
      weights.setArray(weights.getArray().map((weight) => weight * sum))
    })
    const { weights } = (await readBody(path)).mesh.skin
    for (let i = 0; i < weights.length; i += 4) expect(weights.slice(i, i + 4).reduce((a, b) => a + b)).toBe(1)
  })

  test.each([
    [/has no skin/, ({ node }) => node('Body').setSkin(null)],
    [
      /mesh Legs: It lies round bones/,
      ({ document, scene, node }) => scene.addChild(document.createNode('Legs').setMesh(node('Body').getMesh())),
    ],
    [/Vertex 0 has no weights/, ({ primitive }) => primitive.getAttribute('WEIGHTS_0').getArray().fill(0, 0, 4)],
    [/joint 9, but its skin has only 5/, ({ primitive }) => primitive.getAttribute('JOINTS_0').getArray().set([9])],
    [/scaled to nothing/, ({ node }) => node('Hips').setScale([0, 0, 0])],
  ])('is refused with %s', async (pattern, edit) => {
    await expectRefusal(readBody(await edited(edit)), pattern)
  })
})

describe('a clip', () => {
  test('poses a body with a plain node between its joints', async () => {
    const path = await edited(({ document, node }) => {
      const turn = quat.fromEuler([], 0, 40, 0)
      const between = document.createNode('Offset').setTranslation(node('ThighL').getTranslation()).setRotation(turn)
      node('Hips').addChild(
        between.addChild(node('ThighL').setTranslation([0, 0, 0]).setRotation(quat.invert([], turn))),
      )
    })
    expect((await lungeError(path)).metres).toBeLessThan(1e-5)
  })

  test("poses a body in centimetres under a turned armature, whatever the pack's own armature does", async () => {
    const { metres } = await lungeError(await edited(inCentimetres), ({ document, scene, node }) => {
      const armature = document.createNode('Armature').addChild(node('Hips'))
      scene.addChild(armature)
      const sampler = document.createAnimationSampler().setInput(accessor(document, 'SCALAR', new Float32Array(1)))
      sampler.setOutput(accessor(document, 'VEC3', new Float32Array([1, 1, 1])))
      const channel = document.createAnimationChannel().setSampler(sampler).setTargetNode(armature)
      document.getRoot().listAnimations()[0].addSampler(sampler).addChannel(channel.setTargetPath('scale'))
    })
    expect(metres).toBeLessThan(1e-5)
  })

  test("moves bones by their offset from the pack's rest pose", async () => {
    const taller = ({ document, node }) => {
      node('Hips').setTranslation(vec3.add([], node('Hips').getTranslation(), [0, 0.3, 0]))
      const channels = document.getRoot().listAnimations()[0].listChannels()
      const output = channels
        .find((channel) => channel.getTargetPath() === 'translation')
        .getSampler()
        .getOutput()
      output.setArray(output.getArray().map((value, i) => (i % 3 === 1 ? value + 0.3 : value)))
    }
    expect((await lungeError(await edited(), taller)).metres).toBeLessThan(1e-5)
  })

  test('binds a bone that differs in letter case, and notes it and the bones that only the body has', async () => {
    const { metres, notes } = await lungeError(await edited(), ({ node }) => {
      node('ThighL').setName('thighl')
      node('KneeL').setName('Shin')
    })
    expect(metres).toBeLessThan(1e-5)
    expect(notes).toEqual([expect.stringMatching(/letter case.*thighl/), expect.stringMatching(/lacks.*KneeL/)])
  })

  test('is refused from a pack that lacks over half of the weighted bones, or has no clips', async () => {
    const renamed = ({ node }) => ['ThighL', 'KneeL', 'KneeR'].map((name) => node(name).setName(`DEF-${name}`))
    await expectRefusal(lungeError(await edited(), renamed), /lacks 3 of the body's 5 weighted bones/)
    await expectRefusal(openClipPack(await edited()), /no clips/)
  })

  test.skipIf(!hasSharedData)('of a real pack keeps a real body on its feet', async () => {
    const body = await readBody(dataPath('bodies', 'Superhero_Female_FullBody.glb'))
    const pack = await openClipPack(dataPath('anim', 'UAL1_Standard_65bone.glb'))
    const { clips, notes } = await pack.bind(['Walk_Loop', 'Idle_Loop'], body)
    expect([clips.map((clip) => clip.name), notes]).toEqual([['Walk_Loop', 'Idle_Loop'], []])
    const { min, max } = boundsOf(corners(body.mesh, body.rig, samplePose(body.rig, clips[0], 0.3)))
    expect(Math.abs(min[2])).toBeLessThan(0.06)
    expect(max[2]).toBeGreaterThan(1.6)
    expect(max[0] - min[0]).toBeLessThan(0.8)
  })
})

describe('a skinned garment', () => {
  async function worn(edit) {
    const [part] = (await readSkinnedGarment(await edited(edit), plain)).parts
    return { ...part.mesh, skin: part.skin, binding: part.binding }
  }

  test('binds by name when its joints are listed in reverse', async () => {
    const mesh = await worn(({ skin, primitive }) => {
      for (const joint of skin.listJoints().toReversed()) skin.removeJoint(joint).addJoint(joint)
      const joints = primitive.getAttribute('JOINTS_0')
      joints.setArray(joints.getArray().map((joint) => 4 - joint))
      rebind(skin)
    })
    expect(mesh.binding).toBeUndefined()
    expect(largestDifference(corners(mesh, plain.rig, LUNGE), corners(plain.mesh, plain.rig, LUNGE))).toBeLessThan(1e-5)
  })

  test('that was bound with a thigh at 20 degrees is drawn as the game would draw it', async () => {
    const mesh = await worn(({ skin, node }) => {
      node('ThighL').setRotation(quat.fromEuler([], 20, 0, 0))
      rebind(skin)
    })
    const stored = corners(plain.mesh, plain.rig)
    expect(largestDifference(gather(mesh.positions, 3, mesh.indices), stored)).toBeGreaterThan(0.2)
    expect(largestDifference(corners(mesh, plain.rig, fixturePose({ ThighL: [20, 0, 0] })), stored)).toBeLessThan(1e-5)
  })

  test('with identity bind matrices is lifted off the body, as in the game', async () => {
    const mesh = await worn(({ skin }) => skin.setInverseBindMatrices(null))
    expect(boundsOf(mesh.positions).max[2]).toBeCloseTo(1.2 + 0.95, 5)
  })

  test('is refused with no skin, or with weights on bones that the body lacks', async () => {
    await expectRefusal(
      worn(({ node }) => node('Body').setSkin(null)),
      /mesh Body: It has no skin/,
    )
    await expectRefusal(
      worn(({ node }) => node('KneeL').setName('skirt_01')),
      /body lacks: skirt_01/,
    )
  })
})
