import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { quat, vec3 } from 'gl-matrix'
import { beforeAll, describe, expect, test } from 'vitest'
import { readSource } from '../../../../src/engine/adapters/sources/read-source'
import { samplePose } from '../../../../src/engine/core/geometry/clip'
import { gather } from '../../../../src/engine/core/geometry/cloth'
import { countUpTo } from '../../../../src/engine/core/geometry/join'
import { findBones, findLimbs } from '../../../../src/engine/core/geometry/limbs'
import { boundsOf } from '../../../../src/engine/core/geometry/mesh'
import { worldMatrices } from '../../../../src/engine/core/geometry/rig'
import { jointPosition } from '../../../../src/engine/core/geometry/turn-bones'
import { selectSkinnedFaces, wholeBody } from '../../../../src/engine/core/geometry/whole-body'
import { encodePng } from '../../../../src/engine/core/image/image'
import { buildClip, buildRig } from '../../../../src/engine/core/mannequin/rigging'
import { findInvisibleFaces } from '../../../../src/engine/core/render/invisible-faces'
import { openClipPack } from '../../../../src/engine/io/gltf/clip-pack'
import { readBody } from '../../../../src/engine/io/gltf/read-body'
import { writeGlb } from '../../../../src/engine/io/gltf/write-glb'
import { stillBones } from '../../../../src/engine/measure/penetration/clip-motion'
import { findClips } from '../../../../src/engine/measure/penetration/find-clips'
import { choosePacks } from '../../../../src/engine/services/propose/choose-packs'
import { buildMotions } from '../../../../src/engine/services/sample/motions'
import { inAPose, inFileSpace, renamed, sampleCharacter, saveBody, withAxes } from '../../../helpers/characters'
import { fixtureBody } from '../../../helpers/fixture'
import { expectRefusal, gltfIO, largestDifference, saveBytes } from '../../../helpers/gltf-files'
import { dataPath, hasSharedData } from '../../../helpers/shared-data'
import { tempFolder } from '../../../helpers/temp-folder'
import { validateGlb } from '../../../helpers/validate-glb'

let sample
beforeAll(async () => {
  sample = await sampleCharacter()
})

const UNREAL = 'upperarm lowerarm hand thigh calf foot'.split(' ')
const numbered = (_, node) => `joint${node}`
const yTurn = (degrees) => quat.fromEuler([], 0, degrees, 0)

/** `limbs` has a name for each of `UNREAL`, with # for the side. */
const convention = (limbs, sides) => (name, node) => {
  const [stem, side] = name.split('_')
  const limb = limbs.split(',')[UNREAL.indexOf(stem)]
  return limb ? limb.replace('#', sides.split(' ')[side === 'l' ? 0 : 1]) : numbered(name, node)
}

describe('the bones of a humanoid', () => {
  test.each([
    [
      'Mixamo',
      'mixamorig1:#Arm,mixamorig1:#ForeArm,mixamorig1:#Hand,mixamorig1:#UpLeg,mixamorig1:#Leg,mixamorig1:#Foot',
      'Left Right',
    ],
    ['Sketchfab', '#Arm_09,#ForeArm_010,#Hand_011,#UpLeg_055,#Leg_056,#Foot_057', 'Left Right'],
    ['Daz', '#Shldr,#ForeArm,#Hand,#Thigh,#Shin,#Foot', 'l r'],
    ['Genesis 8', '#ShldrBend,#ForearmBend,#Hand,#ThighBend,#Shin,#Foot', 'l r'],
    [
      'Character Creator',
      'CC_Base_#_Upperarm,CC_Base_#_Forearm,CC_Base_#_Hand,CC_Base_#_Thigh,CC_Base_#_Calf,CC_Base_#_Foot',
      'L R',
    ],
    ['Biped', 'Bip001 # UpperArm,Bip001 # Forearm,Bip001 # Hand,Bip001 # Thigh,Bip001 # Calf,Bip001 # Foot', 'L R'],
    ['joints', '# arm,# elbow,# wrist,# leg,# knee,# ankle', 'Left Right'],
  ])('are found by the names of %s', (_, limbs, sides) => {
    const { rig } = renamed(sample.body, convention(limbs, sides))
    const { l, r, hips, spine } = findLimbs(sample.body.rig)
    expect(findLimbs(rig)).toMatchObject({ l, r, hips, spine })
    expect(findBones(rig).sources).toMatchObject({ leftUpperArm: 'name', rightUpperLeg: 'name', leftFoot: 'name' })
  })

  test('have for hips the bone that carries both the legs and the spine', () => {
    const rig = buildRig([
      { name: 'CC_Base_Hip', at: [0, 0, 1] },
      { name: 'CC_Base_Pelvis', parent: 'CC_Base_Hip', at: [0, 0, 1] },
      { name: 'CC_Base_L_Thigh', parent: 'CC_Base_Pelvis', at: [0.1, 0, 0.9] },
      { name: 'CC_Base_L_Upperarm', parent: 'CC_Base_Hip', at: [0.2, 0, 1.4] },
    ])
    expect(findLimbs(rig).hips).toBe(0)
  })

  test('are found by shape, in any stance of the arms and facing any way', () => {
    const property = fc.property(fc.integer({ min: 0, max: 75 }), fc.integer({ min: 0, max: 359 }), (droop, facing) => {
      const { rig } = renamed(inFileSpace(inAPose(sample.body, droop), 1, yTurn(facing)), numbered)
      expect(findLimbs(rig)).toEqual(findLimbs(sample.body.rig))
    })
    fc.assert(property, { seed: 16, numRuns: 20 })
  })

  test.each([
    ['0.x', (node) => ({ VRM: { humanoid: { humanBones: [{ bone: 'leftHand', node }] } } })],
    ['1.0', (node) => ({ VRMC_vrm: { humanoid: { humanBones: { leftHand: { node } } } } })],
  ])('come from the map of a VRM %s before their names, and from the config before that', async (_, extensionsOf) => {
    const extensions = extensionsOf(sample.body.rig.names.indexOf('middle_01_l'))
    const path = await saveBody(sample.body, { extensions, name: 'avatar.vrm' })
    expect((await readBody(path)).character.bones.leftHand).toEqual({ name: 'middle_01_l', source: 'vrm' })
    const { character } = await readBody(path, undefined, { bones: { leftHand: 'ring_01_l' } })
    expect(character.bones.leftHand).toEqual({ name: 'ring_01_l', source: 'config' })
    await expectRefusal(readBody(path, undefined, { bones: { head: 'Haed' } }), /no bone named Haed/)
  })
})

/** The farthest that a joint of `copy` gets from the original's in the pack's clips, in millimetres. */
async function jointError(original, copy, packPath, names = undefined) {
  const pack = await openClipPack(packPath)
  const [wanted, got] = await Promise.all([original, copy].map((body) => pack.bind(names ?? pack.names, body)))
  let worst = 0
  for (const [index, clip] of wanted.clips.entries()) {
    for (const seconds of [0, 0.2, 0.5]) {
      const a = worldMatrices(original.rig, samplePose(original.rig, clip, seconds))
      const b = worldMatrices(copy.rig, samplePose(copy.rig, got.clips[index], seconds))
      for (const node of original.rig.joints)
        worst = Math.max(worst, 1000 * vec3.distance(jointPosition(a, node), jointPosition(b, node)))
    }
  }
  return { millimetres: worst, notes: got.notes.join(' ') }
}

describe('a clip pack', () => {
  const rolled = (body) => withAxes(body, (node) => yTurn(node * 47))
  const COPIES = [
    ['other names', (body) => renamed(body, numbered), true],
    ['other rolls', rolled, true],
    ['an A-pose', inAPose, false],
    ['an A-pose and other rolls', (body) => rolled(inAPose(body)), true],
    ['centimetres', (body) => inFileSpace(body, 100), false],
    ['another facing', (body) => inFileSpace(body, 1, yTurn(180)), true],
    ['all of these', (body) => renamed(inFileSpace(rolled(inAPose(body)), 100, yTurn(90)), numbered), true],
  ] as const

  test.each(COPIES)('plays on a copy of the body with %s', async (_, change, isRetargeted) => {
    const copy = await readBody(await saveBody(change(sample.body)))
    const { millimetres, notes } = await jointError(sample.body, copy, sample.packPath)
    expect(millimetres).toBeLessThan(5)
    expect(/was retargeted/.test(notes)).toBe(isRetargeted)
  })

  test.skipIf(!hasSharedData).each(COPIES)('of another figure plays on a real body with %s', async (_, change) => {
    const body = await readBody(dataPath('bodies', 'Superhero_Female_FullBody.glb'))
    const copy = await readBody(await saveBody(change(body)))
    const clips = ['Roll', 'Sprint_Loop', 'Sitting_Idle_Loop']
    const { millimetres } = await jointError(body, copy, dataPath('anim', 'UAL1_Standard_65bone.glb'), clips)
    expect(millimetres).toBeLessThan(5)
  })

  test('that matches the body keeps its own keys', async () => {
    const [made] = buildMotions(sample.body.rig)
    const { clips, notes } = await (await openClipPack(sample.packPath)).bind([made.name], sample.body)
    const turns = (clip) => clip.tracks.filter(({ path }) => path === 'rotation').sort((a, b) => a.node - b.node)
    expect([turns(clips[0]), notes]).toEqual([turns(made), []])
  })

  test('that holds its own rest pose is no check on a body that rests in another', async () => {
    const { rig } = sample.body
    const held = {
      node: 1,
      path: 'rotation',
      interpolation: 'LINEAR',
      times: Float32Array.of(0),
      values: Float32Array.of(0, 0, 0, 1),
    }
    const clips = [{ ...buildClip(rig, 'Idle', 1, [rig.rest]), tracks: [held] }]
    const pack = await openClipPack(saveBytes(await writeGlb({ rig, meshes: [], materials: [], clips })))
    const body = renamed(inAPose(sample.body), numbered)
    const sleeve = Float64Array.from(rig.names, (name) => +(name === 'upperarm_l'))
    expect(stillBones(body.rig, (await pack.bind(['Idle'], body)).clips, sleeve)[0]).toHaveLength(1)
  })

  test('may be a folder of FBX files, each with one clip in centimetres', async () => {
    const folder = tempFolder()
    writeFileSync(join(folder, 'Kick.FBX'), kickFbx(renamed(sample.body, (name) => `rig:${name}`).rig))
    writeFileSync(join(folder, '._Kick.fbx'), 'not a clip')
    const { found, library, notes } = await findClips(sample.body, 'all', [folder])
    expect([library, notes]).toEqual([['Kick'], [expect.stringMatching(/Kick.FBX was retargeted/)]])
    const { rig } = sample.body
    const world = worldMatrices(rig, samplePose(rig, found[0].clip, 1))
    const [hip, knee] = ['thigh_l', 'calf_l'].map((name) => jointPosition(world, rig.names.indexOf(name)))
    expect([knee[1] - hip[1], knee[2] - hip[2]]).toEqual([expect.closeTo(-0.425, 2), expect.closeTo(0, 1)])
    await expectRefusal(openClipPack(saveBytes('not FBX at all', 'Walk.fbx')), /cannot be read as FBX/)
  })

  test('that a new config passes over is kept from its run too', async () => {
    const workspace = tempFolder()
    mkdirSync(join(workspace, 'anim'))
    writeFileSync(join(workspace, 'anim', 'UAL1.glb'), readFileSync(sample.packPath))
    expect(await choosePacks(workspace, fixtureBody(), undefined)).toMatchObject({ packs: [], isPinned: true })
    expect((await choosePacks(workspace, renamed(sample.body, numbered), undefined)).packs).toHaveLength(1)
  })
})

/** A text FBX of the skeleton, in which the left thigh swings forward to level in a second. */
function kickFbx({ names, parents, rest }) {
  const block = (head, ...lines) => [`${head} {`, ...lines.flat().map((line) => `\t${line}`), '}']
  const models = names.map((name, node) => {
    const at = [...rest.translations.subarray(node * 3, node * 3 + 3)].map((metres) => metres * 100)
    const properties = block('Properties70: ', `P: "Lcl Translation", "Lcl Translation", "", "A",${at}`)
    return block(`Model: ${node + 100}, "Model::${name}", "LimbNode"`, properties)
  })
  const curves = [-90, 0, 0].map((degrees, axis) =>
    block(
      `AnimationCurve: ${axis + 4}, "AnimCurve::", ""`,
      block('KeyTime: *2', 'a: 0,46186158000'),
      block('KeyValueFloat: *2', `a: 0,${degrees}`),
    ),
  )
  return [
    ['; FBX 7.4.0 project file', `; ${'-'.repeat(200)}`],
    block('FBXHeaderExtension: ', 'FBXHeaderVersion: 1003', 'FBXVersion: 7400'),
    block(
      'Objects: ',
      ...models,
      block('AnimationStack: 1, "AnimStack::mixamo.com", ""'),
      block('AnimationLayer: 2, "AnimLayer::Layer0", ""'),
      block('AnimationCurveNode: 3, "AnimCurveNode::R", ""'),
      ...curves,
    ),
    block(
      'Connections: ',
      names.map((_, node) => `C: "OO",${node + 100},${parents[node] < 0 ? 0 : parents[node] + 100}`),
      ['C: "OO",2,1', 'C: "OO",3,2', `C: "OP",3,${names.indexOf('rig:thigh_l') + 100}, "Lcl Rotation"`],
      [...'XYZ'].map((name, axis) => `C: "OP",${axis + 4},3, "d|${name}"`),
    ),
  ]
    .flat()
    .join('\n')
}

describe('a body in a space of its own', () => {
  test('that was saved in mid-stride stands in its bind pose', async () => {
    const io = gltfIO()
    const document = await io.read(sample.bodyPath)
    const turns = { pelvis: [0, 8, 0], thigh_l: [-30, 0, 0], thigh_r: [20, 0, 0], upperarm_l: [0, 0, -70] }
    for (const node of document.getRoot().listNodes())
      if (turns[node.getName()]) node.setRotation(quat.fromEuler([], ...turns[node.getName()]))
    const { mesh } = await readBody(saveBytes(await io.writeBinary(document)))
    expect(largestDifference(mesh.positions, sample.body.mesh.positions)).toBeLessThan(1e-4)
  })

  test.each([
    [100, yTurn(0), { metres_per_unit: 0.01, up: '+y', facing_deg: 0 }],
    [1, yTurn(180), { metres_per_unit: 1, up: '+y', facing_deg: 180 }],
    [1000, yTurn(90), { metres_per_unit: 0.001, up: '+y', facing_deg: 90 }],
    [100, quat.fromEuler([], 90, 0, 0), { metres_per_unit: 0.01, up: '+z', facing_deg: 0 }],
  ])('is stood in engine space, and written back in its own (%d, %j)', async (scale, turn, placement) => {
    const path = await saveBody(inFileSpace(sample.body, scale, turn))
    const body = await readBody(path)
    expect(body.character).toMatchObject(placement)
    const extent = ({ mesh }) => Object.values(boundsOf(mesh.positions)).flat()
    expect(largestDifference(extent(body), extent(sample.body))).toBeLessThan(1e-4)

    const targets = [{ name: 'Lift', positions: body.mesh.positions.map((_, i) => (i % 3 === 2 ? 0.01 : 0)) }]
    const copy = await saveBody({ ...body, mesh: { ...body.mesh, targets } })
    expect(await validateGlb(readFileSync(copy))).toEqual([])
    const [own, written] = await Promise.all([path, copy].map(async (file) => (await gltfIO().read(file)).getRoot()))
    const primitive = (root) => root.listMeshes()[0].listPrimitives()[0]
    const reach = (root) => primitive(root).getAttribute('POSITION').getMax([])
    const binds = (root) => root.listSkins()[0].getInverseBindMatrices().getArray()
    expect(largestDifference(reach(written), reach(own))).toBeLessThan(1e-4 * scale)
    expect(largestDifference(binds(written), binds(own))).toBeLessThan(1e-4 * scale)
    const lift = primitive(written).listTargets()[0].getAttribute('POSITION').getElement(0, [])
    expect(largestDifference(lift, vec3.transformQuat([], [0, 0.01 * scale, 0], turn))).toBeLessThan(1e-4 * scale)
  })

  test('faces where its toes point, even if its left and right bones have swapped names', async () => {
    const swapped = renamed(sample.body, (name) => name.replace(/_[lr]$/, (side) => (side === '_l' ? '_r' : '_l')))
    expect((await readBody(await saveBody(swapped))).character.facing_deg).toBe(0)
  })

  test('takes the unit that the config gives', async () => {
    const { character } = await readBody(sample.bodyPath, undefined, { metres_per_unit: 0.5 })
    expect(character.height_m).toBeCloseTo(sample.body.character.height_m / 2)
  })
})

describe('skin', () => {
  const heightOf = ({ positions, indices }, face) => positions[indices[face * 3] * 3 + 2]
  /** The faces of the sample's skin that pass `keep`, moved back a little. */
  function piece(name, keep, back = 0.02) {
    const { mesh } = sample.body
    const faces = countUpTo(mesh.faceMaterials.length).filter((face) => keep(heightOf(mesh, face)))
    const cut = { ...selectSkinnedFaces(mesh, faces), faceMaterials: new Uint16Array(faces.length) }
    return {
      name,
      skin: cut.skin,
      mesh: { ...cut, positions: cut.positions.map((v, i) => v + (i % 3 === 1 ? back : 0)) },
    }
  }
  const isTrunk = (z) => z > 0.9 && z < 1.5
  const skinNames = ({ character }) => [
    ...new Set(character.surfaces.filter((one) => one.isSkin).map((one) => one.name.split('/')[0])),
  ]

  test('leaves out hair and worn clothes, keeps them in the whole body, and yields to the config', async () => {
    const others = [piece('Hair001', (z) => z > 1.65), piece('Wolf3D_Outfit_Top', isTrunk, 0.03)]
    const path = await saveBody(sample.body, { others })
    const body = await readBody(path)
    expect(skinNames(body)).toEqual(['Body'])
    expect(body.mesh.indices).toHaveLength(sample.body.mesh.indices.length)
    const whole = wholeBody(body).mesh
    expect(whole.indices.length).toBe(
      others.reduce((sum, { mesh }) => sum + mesh.indices.length, body.mesh.indices.length),
    )
    const corners = gather(whole.positions, 3, gather(whole.indices, 3, body.whole.skinFaces))
    expect(largestDifference(corners, gather(body.mesh.positions, 3, body.mesh.indices))).toBe(0)
    expect(skinNames(await readBody(path, undefined, { skin: { Hair001: true } }))).toEqual(['Body', 'Hair001'])
    await expectRefusal(readBody(path, undefined, { skin: { Hare: true } }), /no mesh or material named Hare/)
  })

  test('includes hair and underwear that are materials of its own surface', () => {
    expect(sample.body.character.surfaces.map(({ isSkin }) => isSkin)).toEqual([true, true, true])
    expect(sample.body.whole).toBeUndefined()
  })

  test('includes clothes that have no skin under them', async () => {
    const rest = piece('Body', (z) => !isTrunk(z), 0)
    const path = await saveBody({ ...sample.body, mesh: rest.mesh }, { others: [piece('Shirt', isTrunk, 0)] })
    expect(skinNames(await readBody(path))).toEqual(['Body', 'Shirt'])
  })

  test('leaves out a mesh of any name that hangs from the head down the back', async () => {
    const card = piece('Plane', (z) => z > 1.2 && z < 1.4, 0.2)
    card.skin.joints.fill(sample.body.rig.names.indexOf('Head'))
    card.skin.weights = card.skin.weights.map((_, slot) => +(slot % 4 === 0))
    expect(skinNames(await readBody(await saveBody(sample.body, { others: [card] })))).toEqual(['Body'])
  })
})

describe('fully transparent faces', () => {
  async function readGhost(materials) {
    const path = saveBytes(
      'mtllib g.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nusemtl A\nf 1 2 3\nusemtl B\nf 2 4 3\n',
      'g.obj',
    )
    writeFileSync(join(path, '..', 'g.mtl'), materials)
    return readSource(path, { dependOn: () => {}, note: () => {} })
  }

  test('are not cloth, unless an exporter has marked every face so', async () => {
    expect((await readGhost('newmtl A\nnewmtl B\nd 0\n')).indices).toHaveLength(3)
    const solid = await readGhost('newmtl A\nd 0\nnewmtl B\nd 0\n')
    expect([solid.indices.length, solid.materials[0].baseColor[3]]).toEqual([6, 1])
  })

  test('are found where a texture erases a large patch, and not in the small holes of lace', async () => {
    const { mesh } = sample.body
    const data = new Uint8Array(16).fill(255).with(3, 0).with(11, 0)
    const baseColorTexture = {
      name: 'half',
      mimeType: 'image/png',
      bytes: await encodePng({ width: 2, height: 2, data }),
    }
    const materials = sample.body.materials.map((material) => ({ ...material, alphaMode: 'MASK', baseColorTexture }))
    const erasing = (isErased) => {
      const uvs = Float32Array.from({ length: mesh.indices.length * 2 }, (_, i) =>
        isErased((i / 6) | 0) ? 0.25 : 0.75,
      )
      return findInvisibleFaces({ ...mesh, uvs, wedges: countUpTo(mesh.indices.length) }, materials)
    }
    const isLow = (face) => mesh.positions[mesh.indices[face * 3] * 3 + 2] < 0.6
    expect(await erasing(isLow)).toEqual(Uint8Array.from(mesh.faceMaterials, (_, face) => +isLow(face)))
    expect(await erasing((face) => face % 200 === 0)).toBeUndefined()
    const isCap = (face) => mesh.positions[mesh.indices[face * 3] * 3 + 2] > 1.755
    expect(await erasing(isCap)).toEqual(Uint8Array.from(mesh.faceMaterials, (_, face) => +isCap(face)))
  })
})
