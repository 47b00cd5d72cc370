import { join } from 'node:path'
import { Document } from '@gltf-transform/core'
import { vec3 } from 'gl-matrix'
import { expect, test } from 'vitest'
import { checkReadBack } from '../../../../src/engine/cloth/export/read-back'
import { selectFaces } from '../../../../src/engine/core/geometry/cloth'
import { rimsOf } from '../../../../src/engine/core/geometry/rims'
import { encodePng } from '../../../../src/engine/core/image/image'
import { buildSkin } from '../../../../src/engine/core/mannequin/rigging'
import { readBody } from '../../../../src/engine/io/gltf/read-body'
import { readSkinnedGarment } from '../../../../src/engine/io/gltf/read-skinned'
import { writeGlb } from '../../../../src/engine/io/gltf/write-glb'
import { run } from '../../../../src/engine/pipeline/stages/export'
import { fixtureBody, fixtureClip, fixtureSkirt, plainMaterial } from '../../../helpers/fixture'
import { expectRefusal, gltfIO, saveBytes } from '../../../helpers/gltf-files'
import { dataPath, hasSharedData } from '../../../helpers/shared-data'
import { stepContext } from '../../../helpers/step-context'
import { validateGlb } from '../../../helpers/validate-glb'

const body = fixtureBody()
const EXPORT = { set: 'Kapahaka', gender: 'Female', out_dir: 'out' }
const LEGS = 'export/Female_Kapahaka_Legs.glb'

function skirt(fields = {}) {
  const mesh = fixtureSkirt()
  const skin = buildSkin(body.rig, mesh.positions, ([x]) => ({ Hips: 1, ThighL: 0.3 + x, ThighR: 0.3 - x }))
  return { name: 'Skirt', slot: 'Legs', kind: 'cloth', layer: 0, mesh, skin, ...fields }
}

function contextFor(parts, materials = [plainMaterial()], options = {}) {
  return stepContext({ config: { export: EXPORT }, body, checkpoints: { skin: { parts, materials } }, ...options })
}

async function exported(...inputs) {
  const context = contextFor(...inputs)
  await run(context)
  return context
}

const rootOf = async (bytes) => (await gltfIO().readBinary(bytes)).getRoot()

test('writes and places one valid GLB a slot, with the same bytes each time', async () => {
  const shell = (name) => skirt({ name, kind: 'bodyshell' })
  const parts = [skirt(), shell('Waist'), shell('Hip'), skirt({ name: 'Top', slot: 'Body' })]
  const { written, placed } = await exported(parts)
  expect(placed.map(({ destination }) => destination)).toEqual(
    ['Legs', 'Body'].map((slot) => join('out', `Female_Kapahaka_${slot}.glb`)),
  )
  for (const bytes of written.values()) expect(await validateGlb(bytes)).toEqual([])
  const root = await rootOf(written.get(LEGS))
  const skinned = root.listNodes().filter((node) => node.getSkin())
  expect(skinned.map((node) => node.getName())).toEqual(['GARM_Skirt', 'BODY_SHELL'])
  expect(
    root
      .listSkins()[0]
      .listJoints()
      .map((joint) => joint.getName()),
  ).toEqual(body.rig.names)
  expect(root.listMaterials().map((material) => material.getDoubleSided())).toEqual([true])
  expect((await exported(parts)).written).toEqual(written)
})

test('leaves a skirt with its waist and hem as the only openings', async () => {
  const [part] = (await readSkinnedGarment(saveBytes((await exported([skirt()])).written.get(LEGS)), body)).parts
  expect([part.name, ...rimsOf(part.mesh).map((rim) => rim.length / 2)]).toEqual(['Skirt', 24, 24])
})

test('keeps the files in the work folder when the config has no export block', async () => {
  const { written, placed } = await exported([skirt()], undefined, { config: {} })
  expect([[...written.keys()], placed]).toEqual([['export/garment_Legs.glb'], []])
})

test.each([0.6, 1.4, 0.9999983])('makes weights that sum to %f valid', async (sum) => {
  const { skin } = skirt()
  const part = skirt({ skin: { ...skin, weights: skin.weights.map((weight) => weight * sum) } })
  expect(await validateGlb((await exported([part])).written.get(LEGS))).toEqual([])
})

test('stores an image once, and gives a normal map tangents whose green points up the image', async () => {
  const bytes = await encodePng({ width: 1, height: 1, data: new Uint8Array([128, 128, 255, 255]) })
  const texture = () => ({ name: 'Weave', mimeType: 'image/png', bytes: new Uint8Array(bytes) })
  const material = { ...plainMaterial(), baseColorTexture: texture(), normalTexture: texture() }
  const part = skirt()
  part.mesh.uvs = part.mesh.uvs.map((value, i) => (i % 2 ? value : Math.abs(value - 0.5)))
  const glb = (await exported([part], [material])).written.get(LEGS)
  expect(await validateGlb(glb)).toEqual([])
  const root = await rootOf(glb)
  expect(root.listTextures()).toHaveLength(1)
  const primitive = root.listMeshes()[0].listPrimitives()[0]
  for (let vertex = 0; vertex < primitive.getAttribute('TANGENT').getCount(); vertex++) {
    const [normal, tangent] = ['NORMAL', 'TANGENT'].map((name) => primitive.getAttribute(name).getElement(vertex, []))
    expect(vec3.cross([], normal, tangent)[1] * tangent[3]).toBeGreaterThan(0.9)
  }
})

test.each([
  [/has no skin/, () => ({ skin: undefined })],
  [/no weights/, ({ skin }) => ({ skin: { ...skin, weights: skin.weights.fill(0, 0, 4) } })],
  [/not a number/, ({ mesh }) => ({ mesh: { ...mesh, positions: mesh.positions.fill(Number.NaN, 3, 4) } })],
  [/no faces/, ({ mesh }) => ({ mesh: selectFaces(mesh, []).cloth })],
  [/one file on Windows/, () => ({ slot: 'body' })],
])('writes nothing when lint finds %s', async (pattern, spoil) => {
  const context = contextFor([skirt({ name: 'Top', slot: 'Body' }), skirt(spoil(skirt()))])
  await expectRefusal(run(context), pattern)
  expect(context.written.size).toBe(0)
})

test('warns of a name that Godot would act on', async () => {
  const { logs } = await exported([skirt({ name: 'Shirt_Col' })])
  expect(logs).toContainEqual({ level: 'warn', message: expect.stringContaining('GARM_Shirt_Col') })
})

test('the read-back check finds a wrong bind pose and a lost face', async () => {
  const part = skirt()
  const bytes = await writeGlb({ rig: body.rig, meshes: [part], materials: [] })
  expect(await checkReadBack('a.glb', bytes, [part], body.rig)).toBeLessThan(0.001)
  const holed = { ...part, mesh: selectFaces(part.mesh, [0, 1]).cloth }
  await expectRefusal(checkReadBack('a.glb', bytes, [holed], body.rig), /did not all read back/)
  const root = await rootOf(bytes)
  root.listSkins()[0].setInverseBindMatrices(null)
  const unbound = await gltfIO().writeBinary(Document.fromGraph(root.getGraph()))
  await expectRefusal(checkReadBack('a.glb', unbound, [part], body.rig), /mm from where it was fitted/)
})

test('a clip pack and a rig with two roots are valid', async () => {
  const rig = { ...body.rig, parents: body.rig.parents.map((parent, node) => (node === 2 ? -1 : parent)) }
  expect(await validateGlb(await writeGlb({ rig, meshes: [], materials: [], clips: [fixtureClip()] }))).toEqual([])
})

test
  .skipIf(!hasSharedData)
  .each(['bodies/Superhero_Female_FullBody.glb', 'other-rigs/CesiumMan.glb', 'other-rigs/Fox/Fox.gltf'])(
  'exports on the skeleton of %s',
  async (file) => {
    const real = await readBody(dataPath(file))
    const { written } = await exported([skirt({ mesh: real.mesh, skin: real.mesh.skin })], real.materials, {
      body: real,
    })
    expect(await validateGlb(written.get(LEGS))).toEqual([])
  },
)
