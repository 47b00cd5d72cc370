/** What an artist puts into a source comes out of the mesh stages, or is reported. */
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { NodeIO } from '@gltf-transform/core'
import fc from 'fast-check'
import { vec3 } from 'gl-matrix'
import { describe, expect, it } from 'vitest'
import { readSource } from '../../../../src/engine/adapters/sources/read-source'
import { gather, selectFaces, wedgeVertices } from '../../../../src/engine/core/geometry/cloth'
import { faceAreas, faceNormal, pointAt } from '../../../../src/engine/core/geometry/mesh'
import { mappedUvs } from '../../../../src/engine/core/geometry/textures'
import { transferAttributes } from '../../../../src/engine/core/geometry/transfer-attributes'
import { withCornerValues } from '../../../../src/engine/core/geometry/wedges'
import { encodePng } from '../../../../src/engine/core/image/image'
import { readBody } from '../../../../src/engine/io/gltf/read-body'
import { writeGlb } from '../../../../src/engine/io/gltf/write-glb'
import { run as runFit } from '../../../../src/engine/pipeline/stages/fit'
import { run as runPrepare } from '../../../../src/engine/pipeline/stages/prepare'
import { run as runReduce } from '../../../../src/engine/pipeline/stages/reduce'
import { run as runSkin } from '../../../../src/engine/pipeline/stages/skin'
import { asSource, fixtureBody, fixtureSkirt, joinCloths, moved, plainMaterial, tube } from '../../../helpers/fixture'
import {
  accessor,
  bodyDocument,
  largestDifference,
  quadDocument,
  saveBytes,
  saveDocument,
  saveJson,
} from '../../../helpers/gltf-files'
import { stepContext } from '../../../helpers/step-context'
import { validateGlb } from '../../../helpers/validate-glb'

const { rig, materials: skinMaterials } = fixtureBody()
/** A round body, which a round skirt clears whichever way it is turned. */
const barrel = tube({ top: 1.2, bottom: 0.4, radius: 0.23, capped: true })
const slots = (barrel.positions.length / 3) * 4
const onHips = { joints: new Uint16Array(slots), weights: new Float32Array(slots).map((_, slot) => +(slot % 4 === 0)) }
const body = { rig, materials: skinMaterials, mesh: { ...barrel, skin: onHips } }
/** Clear of the body, so that the fit leaves it alone. */
const loose = (options = {}) => fixtureSkirt({ radius: 0.25, bottomRadius: 0.3, segments: 12, rings: 6, ...options })
const PNG = await encodePng({ width: 1, height: 1, data: Uint8Array.of(128, 128, 255, 255) })

/** Runs a source, or its file, from `prepare` to a GLB. */
async function ship(given, { part = {}, on = body, ...config } = {}) {
  const notes = []
  const note = (message, concern) => notes.push({ message, concern })
  const checkpoints = { census: typeof given === 'string' ? await readSource(given, { dependOn() {}, note }) : given }
  const context = stepContext({
    body: on,
    checkpoints,
    config: { skin: { repair: false }, align: {}, parts: { Skirt: part }, ...config },
  })
  checkpoints.prepare = await runPrepare(context)
  checkpoints.fit = await runFit(context)
  checkpoints.bake = await runReduce(context)
  const { parts, materials } = await runSkin(context)
  const bytes = await writeGlb({ rig: body.rig, materials, meshes: parts })
  expect(await validateGlb(bytes)).toEqual([])
  const mesh = await readSource(saveBytes(bytes), { dependOn() {}, note: expect.fail })
  const lost = [...notes, ...context.logs].filter(({ concern }) => concern === 'not_kept').map(({ message }) => message)
  return {
    mesh,
    skin: parts[0].skin,
    part: parts[0],
    json: (await new NodeIO().binaryToJSON(bytes)).json,
    lost: lost.join('\n'),
  }
}

const rowsOf = (values, size) =>
  Array.from({ length: values.length / size }, (_, row) => [...values.subarray(row * size, (row + 1) * size)])
/** Each attribute is a function of the first UV set, by which a point of the cloth is known again. */
const painted = (uvs, size) =>
  Float32Array.from(rowsOf(uvs, 2).flatMap(([u, v]) => [v, 1 - v, u / 2, 0.5].slice(0, size)))
const flare = (positions) => positions.map((value, i) => (i % 3 === 1 ? 0 : value * 0.1))

const ATTRIBUTES = { COLOR_0: 4, COLOR_1: 3, TEXCOORD_1: 2, _WIND: 1, _PIVOT: 3, WOBBLE: 2 }
const unit = fc.nat(8).map((eighths) => eighths / 8)
const pair = fc.tuple(unit, unit)
const optional = (model) => fc.record(model, { requiredKeys: [], noNullPrototype: true })
const textureInfo = (more = {}) =>
  fc
    .tuple(
      fc.nat(1),
      optional({
        texCoord: fc.constant(1),
        extensions: fc.record({ KHR_texture_transform: fc.record({ offset: pair, rotation: unit, scale: pair }) }),
        ...more,
      }),
    )
    .map(([index, info]) => ({ index, ...info }))
const material = optional({
  pbrMetallicRoughness: optional({
    roughnessFactor: unit,
    baseColorTexture: textureInfo(),
    metallicRoughnessTexture: textureInfo(),
  }),
  normalTexture: textureInfo({ scale: unit }),
  occlusionTexture: textureInfo({ strength: unit }),
  emissiveTexture: textureInfo(),
  emissiveFactor: fc.tuple(unit, unit, unit),
  doubleSided: fc.boolean(),
  extras: fc.constant({ weaveTexture: { threads: 40 } }),
  extensions: optional({
    KHR_materials_sheen: optional({ sheenRoughnessFactor: unit, sheenColorTexture: textureInfo() }),
    KHR_materials_clearcoat: optional({ clearcoatFactor: unit, clearcoatNormalTexture: textureInfo({ scale: unit }) }),
    KHR_materials_anisotropy: optional({ anisotropyStrength: unit }),
    KHR_materials_of_next_year: optional({ fuzz: unit, fuzzTexture: textureInfo() }),
    ACME_shader: fc.constant({ program: 3 }),
  }),
})
const SAMPLERS = [
  { wrapS: 33071, wrapT: 33648, magFilter: 9728, minFilter: 9987 },
  { wrapS: 10497, wrapT: 10497 },
]

/** A material with each texture's sampler in place of its number. */
const spelledOut = (json, index) =>
  JSON.parse(
    JSON.stringify(json.materials[index], (key, value) =>
      key === 'index' ? json.samplers[json.textures[value].sampler] : value,
    ),
  )

/** The loose skirt as a .gltf in units of `1 / scale` metres, with a morph target that flares it. */
function skirtFile(names, definition, scale) {
  const cloth = loose()
  const { document, primitive } = quadDocument()
  const positions = Float32Array.from(
    rowsOf(gather(cloth.positions, 3, wedgeVertices(cloth)), 3).flatMap(([x, y, z]) =>
      [x, z, -y].map((value) => value * scale),
    ),
  )
  primitive.getAttribute('POSITION').setArray(positions)
  primitive.getAttribute('TEXCOORD_0').setArray(cloth.uvs)
  primitive.getIndices().setArray(cloth.wedges)
  primitive.addTarget(
    document.createPrimitiveTarget('Flare').setAttribute('POSITION', accessor(document, 'VEC3', flare(positions))),
  )
  for (const name of names) {
    const size = ATTRIBUTES[name]
    primitive.setAttribute(name, accessor(document, size > 1 ? `VEC${size}` : 'SCALAR', painted(cloth.uvs, size)))
  }
  document.createTexture('weave').setImage(PNG).setMimeType('image/png')
  return saveJson(document, (json) => {
    json.meshes[0].primitives[0].material = 0
    const textures = SAMPLERS.map((_, sampler) => ({ source: 0, sampler }))
    Object.assign(json, { materials: [definition], samplers: SAMPLERS, textures })
  })
}

it('keeps or reports every attribute, morph target, material field and extension', async () => {
  const names = fc
    .subarray(Object.keys(ATTRIBUTES))
    .map((some) => (some.includes('COLOR_0') ? some : some.filter((name) => name !== 'COLOR_1')))
  const placing = fc.record({
    scale: fc.constantFrom(1, 1000),
    turn: fc.constantFrom(0, 90),
    tris: fc.constantFrom(144, 72),
  })
  const property = fc.asyncProperty(names, material, placing, async (given, definition, { scale, turn, tris }) => {
    const path = await skirtFile(given, definition, scale)
    const { mesh, json, lost } = await ship(path, { part: { tris }, align: { scale_z: 1 / scale, rotate_z_deg: turn } })
    expect(mesh.indices.length / 3).toBeLessThanOrEqual(tris)
    for (const name of given) {
      if (name === 'WOBBLE') expect(lost).toContain(name)
      else
        expect(largestDifference(mesh.attributes[name].values, painted(mesh.uvs, ATTRIBUTES[name]))).toBeLessThan(1e-5)
    }
    expect(mesh.targets.map(({ name }) => name)).toEqual(['Flare'])
    const flared = mesh.positions.map((value, i) => (i % 3 === 2 ? 0 : value * 0.1))
    expect(largestDifference(mesh.targets[0].positions, flared)).toBeLessThan(1e-3)

    const { extensions: { ACME_shader, ...extensions } = {}, ...fields } = spelledOut(
      { materials: [definition], samplers: SAMPLERS, textures: [{ sampler: 0 }, { sampler: 1 }] },
      0,
    )
    const { extensions: written = {}, ...writtenFields } = spelledOut(json, 0)
    expect(writtenFields).toMatchObject({ doubleSided: false, ...fields })
    expect(written).toEqual(extensions)
    expect(lost.includes('ACME_shader')).toBe(ACME_shader !== undefined)
    if (!ACME_shader && !given.includes('WOBBLE')) expect(lost).toBe('')
  })
  await fc.assert(property, { numRuns: 30, seed: 12 })
})

/** The largest angle in degrees between a corner's normal and what `expected` gives for the corner. */
function largestTurn(mesh, expected) {
  const angles = Array.from(mesh.wedges, (wedge, corner) =>
    vec3.angle(pointAt(mesh.attributes.NORMAL.values, wedge), expected(corner)),
  )
  return (Math.max(...angles) * 180) / Math.PI
}
const withCornerNormals = (cloth, normalAt) =>
  withCornerValues(cloth, {
    NORMAL: { size: 3, values: Float32Array.from([...cloth.indices.keys()].flatMap(normalAt)) },
  })

describe('authored normals', () => {
  it.each([144, 72])('keep 30 degree hard edges, turned with the cloth, at %i triangles', async (tris) => {
    const cloth = loose()
    const faceted = withCornerNormals(cloth, (corner) => faceNormal(cloth, Math.floor(corner / 3)))
    const { mesh } = await ship(asSource({ faceted }), { part: { tris }, align: { rotate_z_deg: 40 } })
    expect(largestTurn(mesh, (corner) => faceNormal(mesh, Math.floor(corner / 3)))).toBeLessThan(0.5)
  })

  it('stay as they are where they are stylised, however far the cloth is reduced', async () => {
    const cloth = loose({ segments: 32, rings: 16 })
    const tilted = (mesh) => (corner) => {
      const [x, y] = pointAt(mesh.positions, mesh.indices[corner])
      return [x, y, Math.hypot(x, y)]
    }
    const { mesh } = await ship(asSource({ cloth: withCornerNormals(cloth, tilted(cloth)) }), { part: { tris: 128 } })
    expect(largestTurn(mesh, tilted(mesh))).toBeLessThan(0.5)
  })

  it('follow cloth that the fit has pushed out of the body', async () => {
    const cloth = fixtureSkirt({ radius: 0.2, bottomRadius: 0.26, segments: 48, rings: 24 })
    const faceted = withCornerNormals(cloth, (corner) => faceNormal(cloth, Math.floor(corner / 3)))
    const { mesh, part } = await ship(asSource({ faceted }))
    const meanError = (normals, { wedges }) =>
      wedges.reduce(
        (sum, wedge, corner) => sum + vec3.angle(pointAt(normals, wedge), faceNormal(mesh, Math.floor(corner / 3))),
        0,
      )
    expect(meanError(mesh.attributes.NORMAL.values, mesh)).toBeLessThan(
      meanError(part.mesh.attributes.NORMAL.values, part.mesh) * 0.7,
    )
  })
})

it('lets a morph target part a welded seam', async () => {
  const cloth = loose()
  const [upper, lower] = [0, 72].map(
    (first) =>
      selectFaces(
        cloth,
        Array.from({ length: 72 }, (_, face) => first + face),
      ).cloth,
  )
  const targets = [{ name: 'Drop', positions: lower.positions.map((_, i) => (i % 3 === 2 ? -0.125 : 0)) }]
  const { mesh, part } = await ship(asSource({ upper, lower: { ...lower, targets } }))
  expect(part.mesh.positions.length).toBe(cloth.positions.length)
  const drops = Array.from(mesh.indices, (vertex) => mesh.targets[0].positions[vertex * 3 + 2])
  expect(
    largestDifference(
      drops,
      drops.map((_, corner) => (corner < 216 ? 0 : -0.125)),
    ),
  ).toBeLessThan(1e-5)
})

it('keeps the variants of a material', async () => {
  const path = await saveJson(quadDocument().document, (json) => {
    const mappings = [{ material: 1, variants: [0] }]
    Object.assign(json.meshes[0].primitives[0], { material: 0, extensions: { KHR_materials_variants: { mappings } } })
    json.materials = [{ name: 'Red' }, { name: 'Blue' }]
    json.extensions = { KHR_materials_variants: { variants: [{ name: 'Winter' }] } }
  })
  const { materials } = await readSource(path, { dependOn() {}, note: expect.fail })
  const { mesh } = await ship(asSource({ skirt: loose() }, materials))
  expect(mesh.materials).toMatchObject([{ name: 'Red', variants: [{ name: 'Winter', material: { name: 'Blue' } }] }])
})

describe('single-sided cloth', () => {
  const oneSided = [{ ...plainMaterial(), doubleSided: false }]
  const outer = loose({ segments: 48, rings: 24 })
  const reversed = (mesh) => ({ ...mesh, indices: mesh.indices.toReversed(), wedges: mesh.wedges.toReversed() })
  const inner = reversed(moved(outer, ([x, y, z]) => [x * 0.996, y * 0.996, z]))

  it.each([
    ['stays so when it is thin', { outer }, false],
    ['shows both sides once its inner shell is dropped', { both: joinCloths([outer, inner]) }, true],
    ['shows both sides once its reversed copy is dropped', { both: joinCloths([outer, reversed(outer)]) }, true],
  ])('%s', async (_, groups, doubleSided) => {
    const { json } = await ship(asSource(groups, oneSided), { part: { tris: 400 } })
    expect(json.materials[0].doubleSided).toBe(doubleSided)
  })
})

describe("a source's weights", () => {
  const [knee, hips] = ['KneeL', 'Hips'].map((name) => body.rig.names.indexOf(name))
  const on = fixtureBody()
  /** Weighted as no transfer would do it, and tight enough for repair to have work. */
  async function skinnedFile(names = body.rig.names) {
    const mesh = fixtureSkirt({ segments: 12, rings: 6 })
    const slots = new Array((mesh.positions.length / 3) * 4).fill(0)
    const skin = {
      joints: Uint16Array.from(slots, (_, slot) => [hips, knee, 0, 0][slot % 4]),
      weights: Float32Array.from(slots, (_, slot) => [0.75, 0.25, 0, 0][slot % 4]),
    }
    return saveBytes(
      await writeGlb({ rig: { ...body.rig, names }, materials: [], meshes: [{ name: 'Skirt', mesh, skin }] }),
    )
  }
  const distinct = ({ joints, weights }) => [
    ...new Set(rowsOf(weights, 4).map((row, i) => `${joints[i * 4]} ${joints[i * 4 + 1]} ${row}`)),
  ]

  it.each(['auto', 'source'])('are kept by %s, through reduction and repair', async (weights) => {
    const { skin, lost } = await ship(await skinnedFile(), { on, part: { weights, tris: 100 }, skin: { repair: true } })
    expect([distinct(skin), lost]).toEqual([[`${hips} ${knee} 0.75,0.25,0,0`], ''])
  })

  it('give way to another rule, and to an excluded bone', async () => {
    expect(
      distinct((await ship(await skinnedFile(), { on, part: { weights: 'surface' } })).skin).length,
    ).toBeGreaterThan(10)
    const { skin } = await ship(await skinnedFile(), { on, part: { exclude_bones: ['KneeL'] } })
    expect(distinct(skin)).toEqual([`${hips} ${body.rig.names.indexOf('ThighL')} 0.75,0.25,0,0`])
  })

  it('are reported by auto and refused by source if they are for another skeleton', async () => {
    const path = await skinnedFile(body.rig.names.map((name) => (name === 'KneeL' ? 'Tail' : name)))
    expect((await ship(path, { on })).lost).toMatch(/skinned afresh.*Tail/)
    await expect(ship(path, { on, part: { weights: 'source' } })).rejects.toThrow(/parts.Skirt.weights.*Tail/)
    await expect(ship(asSource({ skirt: loose() }), { part: { weights: 'source' } })).rejects.toThrow(/has no weights/)
  })
})

it("keeps an OBJ's normals, colours, bump strength and each map's own repeat, and shows both sides", async () => {
  const path = saveBytes(
    'mtllib a.mtl\nusemtl W\nv 0 0 0 255 0 0\nv 1 0 0 255 0 0\nv 0 1 0\nvt 0.25 0.5\nvn 0 3 4\nvn nan nan nan\nf 1/1/1 2/1/1 3/1/2\n',
    'a.obj',
  )
  writeFileSync(join(path, '../a.png'), PNG)
  writeFileSync(
    join(path, '../a.mtl'),
    'newmtl W\nmap_Kd -s 2 2 -o 0.5 0.25 a.png\nnorm -bm 0.5 -s 8 4 -clamp on a.png\nmap_Pr a.png\n',
  )
  const notes = []
  const source = await readSource(path, { dependOn() {}, note: (...note) => notes.push(note) })
  expect([...source.attributes.NORMAL.values]).toEqual([0, -4, 3, 0, -4, 3, 0, 0, 0])
  expect([...source.attributes.COLOR_0.values]).toEqual([1, 0, 0, 1, 0, 0, 1, 1, 1])
  expect(source.materials[0].normalTexture).toMatchObject({ scale: 0.5, sampler: { wrapS: 33071 } })
  expect([...source.uvs.slice(0, 2), ...mappedUvs(source, source.materials, 'normalTexture').slice(0, 2)]).toEqual([
    1, -0.25, 2, -1,
  ])
  expect(notes).toEqual([[expect.stringContaining('map_pr'), 'not_kept']])
  expect((await ship(asSource({ skirt: loose() }, source.materials))).json.materials[0].doubleSided).toBe(true)
})

it("keeps a body's attributes and morph targets when faces are taken from it", async () => {
  const { document, primitive } = await bodyDocument()
  const positions = primitive.getAttribute('POSITION').getArray()
  primitive.setAttribute(
    'COLOR_0',
    accessor(document, 'VEC3', painted(primitive.getAttribute('TEXCOORD_0').getArray(), 3)),
  )
  primitive.addTarget(
    document.createPrimitiveTarget('Heavy').setAttribute('POSITION', accessor(document, 'VEC3', flare(positions))),
  )
  const { cloth } = selectFaces((await readBody(await saveDocument(document))).mesh, [40, 7, 90])
  expect(largestDifference(cloth.attributes.COLOR_0.values, painted(cloth.uvs, 3))).toBe(0)
  expect(
    largestDifference(
      cloth.targets[0].positions,
      cloth.positions.map((value, i) => (i % 3 === 2 ? 0 : value * 0.1)),
    ),
  ).toBeLessThan(1e-6)
})

it.each([
  ['the same faces', {}, 1e-6],
  ['other faces', { segments: 24, rings: 9 }, 0.02],
])('gives a hand edit with %s the attributes that it lost in Blender', (_, options, tolerance) => {
  const plain = loose()
  const targets = [{ name: 'Flare', positions: plain.positions.map((value) => value * 0.1) }]
  const before = { ...plain, targets, attributes: { COLOR_0: { size: 3, values: painted(plain.uvs, 3) } } }
  const edited = transferAttributes(before, loose(options))
  expect(largestDifference(edited.attributes.COLOR_0.values, painted(edited.uvs, 3))).toBeLessThan(tolerance)
  expect(
    largestDifference(
      edited.targets[0].positions,
      edited.positions.map((value) => value * 0.1),
    ),
  ).toBeLessThan(tolerance)
})

it('leaves no hole and blurs no colour in a band whose facets each have a colour of their own', async () => {
  const band = loose({ top: 1.1, bottom: 1, bottomRadius: 0.25, rings: 1 })
  const values = Float32Array.from({ length: band.indices.length * 3 }, (_, i) => Math.floor(i / 18) % 2)
  const { mesh } = await ship(asSource({ band: withCornerValues(band, { COLOR_0: { size: 3, values } }) }), {
    part: { tris: 16 },
  })
  const areaOf = (cloth) => faceAreas(cloth).reduce((sum, area) => sum + area)
  expect(mesh.indices.length / 3).toBe(16)
  expect(areaOf(mesh) / areaOf(band)).toBeGreaterThan(0.95)
  const reds = Array.from(mesh.wedges, (wedge) => mesh.attributes.COLOR_0.values[wedge * 3])
  expect(rowsOf(Float32Array.from(reds), 3).filter((face) => new Set(face).size > 1)).toEqual([])
  expect(new Set(reds).size).toBe(2)
})
