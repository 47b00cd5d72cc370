/** `GARMENT_FUZZ_ROUNDS` and `GARMENT_FUZZ_SEED` make a longer or another round. */
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { EXTMeshGPUInstancing, KHRTextureTransform } from '@gltf-transform/extensions'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { encodePng } from '../../../../src/engine/core/image/image'
import { openClipPack } from '../../../../src/engine/io/gltf/clip-pack'
import { readBody } from '../../../../src/engine/io/gltf/read-body'
import { readSkinnedGarment } from '../../../../src/engine/io/gltf/read-skinned'
import { readGltfSource } from '../../../../src/engine/io/gltf/read-source'
import { writeGlb } from '../../../../src/engine/io/gltf/write-glb'
import { InputError } from '../../../../src/shared/errors'
import { LIMITS } from '../../../../src/shared/limits'
import { fixtureBody, fixtureClip } from '../../../helpers/fixture'
import { accessor, gltfIO, quadDocument } from '../../../helpers/gltf-files'
import { tempFolder } from '../../../helpers/temp-folder'

const numRuns = Number(process.env.GARMENT_FUZZ_ROUNDS ?? 300)
const seed = Number(process.env.GARMENT_FUZZ_SEED ?? 1)
const BODY = fixtureBody()
const ODD_VALUES = [
  ...[undefined, null, true, '', 'x', '1', 'length', [], {}, [0], [null], ['x', 'x', 'x'], [0, 0, 0], [0, 0, 0, 0]],
  ...[-1, 0, 1, 2, 3, 5, 7, 0.5, 5121, 5125, 65_536, 2 ** 31, 1e30, 1e300, 1e-300, 'VEC4', 'STEP', 'CUBICSPLINE'],
]
/** As 32 bits: NaN, infinity, the largest and the smallest float, -1, zero and all ones. */
const ODD_WORDS = [0x7fc00000, 0x7f800000, 0x7f7fffff, 1, 0xbf800000, 0, 0xffffffff]

/** A few faces of the fixture body, so that a round costs little and damage to the data often matters. */
async function skinnedDocument() {
  const [indices, wedges] = [BODY.mesh.indices.slice(0, 12), BODY.mesh.wedges.slice(0, 12)]
  const mesh = { ...BODY.mesh, indices, wedges, faceMaterials: new Uint16Array(4) }
  const meshes = [{ name: 'Body', mesh, skin: mesh.skin }]
  return gltfIO().readBinary(await writeGlb({ ...BODY, meshes, clips: [fixtureClip()] }))
}

async function dressedQuad() {
  const { document, node, primitive } = quadDocument()
  const png = await encodePng({ width: 1, height: 1, data: new Uint8Array(4) })
  const material = document.createMaterial('Wool').setBaseColorFactor([0.5, 0.5, 0.5, 1]).setRoughnessFactor(0.5)
  material.setEmissiveFactor([0.1, 0, 0]).setAlphaMode('MASK').setAlphaCutoff(0.3).setMetallicFactor(0)
  material.setBaseColorTexture(document.createTexture('wool').setImage(png).setMimeType('image/png'))
  const transform = document.createExtension(KHRTextureTransform).createTransform()
  transform.setScale([2, 2]).setOffset([0.5, 0]).setRotation(1)
  material.getBaseColorTextureInfo().setExtension('KHR_texture_transform', transform)
  const offsets = accessor(document, 'VEC3', new Float32Array(12).fill(0.1, 0, 3)).setSparse(true)
  primitive.setMaterial(material).addTarget(document.createPrimitiveTarget().setAttribute('POSITION', offsets))
  const copies = document.createExtension(EXTMeshGPUInstancing).createInstancedMesh()
  copies.setAttribute('TRANSLATION', accessor(document, 'VEC3', Float32Array.of(0, 0, 0, 2, 0, 0)))
  copies.setAttribute('SCALE', accessor(document, 'VEC3', new Float32Array(6).fill(2)))
  node.setExtension('EXT_mesh_gpu_instancing', copies).setTranslation([1, 2, 3]).setScale([2, 2, 2]).setWeights([1])
  return document
}

/** Every place in a JSON value, as its owner and its key. */
function placesIn(value) {
  if (typeof value !== 'object' || value === null) return []
  return Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])])
}

function packGlb(json, data) {
  const text = Buffer.from(JSON.stringify(json))
  const padded = Buffer.concat([text, Buffer.alloc(-text.length & 3, ' ')])
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer)
  const start = words(0x46546c67, 2, 28 + padded.length + data.length, padded.length, 0x4e4f534a)
  return Buffer.concat([start, padded, words(data.length, 0x004e4942), data])
}

const anywhere = fc.noBias(fc.nat())
const damage = fc.record({
  values: fc.array(fc.tuple(anywhere, fc.noBias(fc.constantFrom(...ODD_VALUES))), { maxLength: 2 }),
  words: fc.array(fc.tuple(anywhere, fc.constantFrom(...ODD_WORDS)), { maxLength: 1 }),
  container: fc.tuple(anywhere, fc.nat(255)),
})

function damaged(clean, { values, words, container }) {
  const textEnd = 20 + clean.readUInt32LE(12)
  const json = JSON.parse(clean.toString('utf8', 20, textEnd))
  const data = Buffer.from(clean.subarray(textEnd + 8))
  const places = placesIn(json)
  for (const [at, value] of values) {
    const [owner, key] = places[at % places.length]
    owner[key] = structuredClone(value)
  }
  for (const [at, word] of words) data.writeUInt32LE(word, (at % (data.length / 4)) * 4)
  const bytes = packGlb(json, data)
  if (container[0] % 8 > 1) return bytes
  const [at, byte] = [container[0] >> 3, container[1]]
  return container[0] % 8 ? bytes.subarray(0, at % bytes.length) : bytes.fill(byte, at % 20, (at % 20) + 1)
}

function expectFinite(value, path = 'result') {
  if (typeof value === 'number' && !Number.isFinite(value)) expect.fail(`${path} is ${value}`)
  if (ArrayBuffer.isView(value)) expect(value.every(Number.isFinite), `${path} is finite`).toBe(true)
  else if (value && typeof value === 'object')
    for (const [key, item] of Object.entries(value)) expectFinite(item, `${path}.${key}`)
}

const isUnit = (value) => typeof value === 'number' && value >= 0 && value <= 1

function expectMesh({ positions, indices, wedges, uvs, faceMaterials }, materials) {
  expect(indices.length, 'corners').toBeGreaterThan(0)
  expect([wedges.length, faceMaterials.length * 3]).toEqual([indices.length, indices.length])
  expect(
    indices.every((vertex) => vertex * 3 < positions.length),
    'vertices exist',
  ).toBe(true)
  expect(
    wedges.every((wedge) => wedge * 2 < uvs.length),
    'UVs exist',
  ).toBe(true)
  expect(
    faceMaterials.every((material) => material < materials.length),
    'materials exist',
  ).toBe(true)
  for (const { name, baseColor, roughness, metallic, emissive = [0, 0, 0], alphaMode, alphaCutoff = 0 } of materials) {
    expect([typeof name, baseColor.length, emissive.length, typeof alphaCutoff]).toEqual(['string', 4, 3, 'number'])
    expect([...baseColor, ...emissive, roughness, metallic].every(isUnit), 'factors').toBe(true)
    expect(['OPAQUE', 'MASK', 'BLEND']).toContain(alphaMode)
  }
}

const expectNames = (names) => expect(names.filter((name) => typeof name !== 'string')).toEqual([])

async function asSource(path) {
  const source = await readGltfSource(path, { dependOn: () => {}, note: () => {} })
  expectMesh(source, source.materials)
  expectNames(source.groups)
  return source
}

async function asBody(path) {
  const body = await readBody(path)
  expectMesh(body.mesh, body.materials)
  expectNames(body.rig.names)
  expect(
    [...body.rig.joints, ...body.mesh.skin.joints].every((node) => node in body.rig.names),
    'bones',
  ).toBe(true)
  return body
}

async function asGarment(path) {
  const garment = await readSkinnedGarment(path, BODY)
  for (const { mesh } of garment.parts) expectMesh(mesh, garment.materials)
  return garment
}

async function asClips(path) {
  const pack = await openClipPack(path)
  const { clips } = await pack.bind(pack.names, BODY)
  expectNames(pack.names)
  for (const { times, interpolation } of clips.flatMap((clip) => clip.tracks)) {
    expect(['LINEAR', 'STEP', 'CUBICSPLINE']).toContain(interpolation)
    expect(
      times.every((time, key) => key === 0 || time >= times[key - 1]),
      'times are in order',
    ).toBe(true)
  }
  for (const { seconds } of clips) expect(seconds).toBeLessThanOrEqual(LIMITS.clipSeconds)
  return clips
}

it.each([
  ['source', dressedQuad, asSource],
  ['skinned source', skinnedDocument, asSource],
  ['body', skinnedDocument, asBody],
  ['garment', skinnedDocument, asGarment],
  ['clip pack', skinnedDocument, asClips],
])(`reads a damaged %s soundly or refuses it by name (seed ${seed})`, { timeout: 0 }, async (_, make, read) => {
  const clean = Buffer.from(await gltfIO().writeBinary(await make()))
  const path = join(tempFolder(), 'damaged.glb')
  writeFileSync(path, clean)
  await read(path)
  const property = fc.asyncProperty(damage, async (change) => {
    writeFileSync(path, damaged(clean, change))
    try {
      expectFinite(await read(path))
    } catch (error) {
      if (!(error instanceof InputError && error.problem.file && error.problem.fix)) throw error
    }
  })
  await fc.assert(property, { numRuns, seed })
})
