import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { takeCensus } from '../../../../src/engine/cloth/census/take-census'
import { islandsOfParts } from '../../../../src/engine/cloth/prepare/part-map'
import { selectFaces, wedgeVertices } from '../../../../src/engine/core/geometry/cloth'
import { boundsOf, faceAreaVectors, pointAt } from '../../../../src/engine/core/geometry/mesh'
import { adjacencyOf, edgesOf, piecesOf } from '../../../../src/engine/core/geometry/topology'
import { encodePng } from '../../../../src/engine/core/image/image'
import { readBody } from '../../../../src/engine/io/gltf/read-body'
import { readImage } from '../../../../src/engine/io/image/read-image'
import { run as runCensus } from '../../../../src/engine/pipeline/stages/census'
import { run as runPrepare } from '../../../../src/engine/pipeline/stages/prepare'
import { InputError } from '../../../../src/shared/errors'
import { asSource, fixtureBody, fixtureSkirt, joinCloths, moved, plainMaterial, tube } from '../../../helpers/fixture'
import { writeObjFile } from '../../../helpers/fixture-files'
import { dataPath, hasSharedData } from '../../../helpers/shared-data'
import { stepContext } from '../../../helpers/step-context'
import { tempFolder } from '../../../helpers/temp-folder'

const body = fixtureBody()
const skirt = fixtureSkirt()
const SKIRT_VERTICES = 24 * 9

async function prepare(source, config = {}, onBody = body, configPath = 'configs/garment.json') {
  const context = stepContext({
    config: { align: { scale_z: 1 }, parts: { Skirt: {} }, ...config },
    body: onBody,
    checkpoints: { census: source },
  })
  const garment = await runPrepare({ ...context, configPath })
  const warnings = context.logs.filter(({ level }) => level === 'warn').map(({ message }) => message)
  return { ...garment, mesh: garment.parts[0].mesh, warnings, recorded: context.recorded }
}

const findings = (source) => Object.fromEntries(takeCensus(source, 'a.obj', []).findings.map((f) => [f.kind, f]))
const openEdges = (mesh) => edgesOf(adjacencyOf(mesh), true).length / 2
const vertexCount = (mesh) => mesh.positions.length / 3
const faceNumbers = (mesh) => Array.from({ length: mesh.indices.length / 3 }, (_, face) => face)
const centreOf = (mesh, face, axis) =>
  [0, 1, 2].reduce((sum, i) => sum + pointAt(mesh.positions, mesh.indices[face * 3 + i])[axis] / 3, 0)
const half = (mesh, side) =>
  selectFaces(
    mesh,
    faceNumbers(mesh).filter((f) => centreOf(mesh, f, 1) * side > 0),
  ).cloth
const reversed = (mesh) => ({ ...mesh, indices: mesh.indices.toReversed(), wedges: mesh.wedges.toReversed() })
const scaled = (mesh, factor) => moved(mesh, (point) => point.map((value) => value * factor))
const [front, back] = [half(skirt, -1), half(skirt, 1)]

function inwardFaces(mesh) {
  const normals = faceAreaVectors(mesh)
  const outward = (f) => normals[f * 3] * centreOf(mesh, f, 0) + normals[f * 3 + 1] * centreOf(mesh, f, 1)
  return faceNumbers(mesh).filter((face) => outward(face) < 0).length
}

describe('census', () => {
  it('lists islands by their first face, in source units, and draws them', async () => {
    const source = writeObjFile(join(tempFolder(), 'skirt.obj'), asSource({ Back: back, Front: front }))
    const context = stepContext({ config: { source } })
    await runCensus(context)
    const census = JSON.parse(context.written.get('census.json'))
    const panel = { verts: 13 * 9, tris: 192, z_min: 550, z_max: 1100, materials: ['Fabric'] }
    expect(census).toMatchObject({ version: 1, tris: 384, findings: [], picture: 'census.png' })
    expect(census.islands).toMatchObject([
      { index: 0, ...panel, groups: ['Back'], y_max: 200 },
      { index: 1, ...panel, groups: ['Front'], y_min: -200 },
    ])
    const { data, width } = await readImage(context.written.get('census.png'))
    const isBlue = (x) => data[(420 * width + x) * 4 + 2] > data[(420 * width + x) * 4]
    expect([isBlue(200), isBlue(760)]).toEqual([false, true])

    const quiet = stepContext({ config: { source }, drawsPictures: false })
    await runCensus(quiet)
    expect([...quiet.written.keys()]).toEqual(['census.json'])
  })

  it('finds an avatar by its shape or its name, and prepare leaves it out unless asked', async () => {
    const figure = tube({ top: 1.7, bottom: 0, radius: [0.18, 0.1], capped: true })
    const dressed = asSource({ Skirt: skirt, Mara: figure })
    expect(findings(dressed).avatar.islands).toEqual([1])
    expect(findings(asSource({ Skirt: skirt, Avatar_Hips: body.mesh })).avatar.islands).toEqual([1, 2, 3])
    const gown = tube({ top: 1.5, bottom: 0, radius: [0.2, 0.12] })
    expect(findings(asSource({ Skirt: skirt, Body: gown }))).toEqual({})

    const { mesh, warnings } = await prepare(dressed)
    expect(vertexCount(mesh)).toBe(SKIRT_VERTICES)
    expect(warnings).toEqual([expect.stringContaining('island 1')])
    const { islands } = takeCensus(dressed, 'a.obj', [])
    expect(islandsOfParts({ A: {}, B: { islands: [1] } }, islands)).toEqual({ A: [0], B: [1] })
  })
})

describe('alignment', () => {
  const skirtAt = (move) => asSource({ Skirt: moved(skirt, move) })

  it.each([1, 10, 100, 1000, 39.37])('works out the unit of a skirt at x%d', async (factor) => {
    const { mesh, recorded } = await prepare(asSource({ Skirt: scaled(skirt, factor) }), { align: undefined })
    expect(recorded.align).toMatchObject({ scale_z: expect.closeTo(1 / factor, 5), up: 'y' })
    expect(boundsOf(mesh.positions).max[2]).toBeCloseTo(1.1, 4)
  })

  it('offers the unit when the given one is wrong', async () => {
    await expect(prepare(asSource({ Skirt: scaled(skirt, 1000) }))).rejects.toThrow(/does not sit.*"scale_z": 0\.001/)
  })

  it('works out a Z-up file, and offers that when the config says Y', async () => {
    const lying = skirtAt(([x, y, z]) => [x, -z, y])
    const { mesh, recorded } = await prepare(lying, { align: undefined })
    expect(recorded.align.up).toBe('z')
    expect(boundsOf(mesh.positions)).toEqual(boundsOf(skirt.positions))
    await expect(prepare(lying)).rejects.toThrow(/does not sit.*"up": "z"/)
  })

  it('stops a skirt that is off the body, with an offset that seats it', async () => {
    const sunk = skirtAt(([x, y, z]) => [x, y, z - 1.2])
    await expect(prepare(sunk, { align: undefined })).rejects.toThrow(/any unit[\s\S]*millimetres[\s\S]*inches/)
    const { message } = await prepare(sunk).catch((error) => error)
    const align = JSON.parse(/"align": (\{.*?\})/.exec(message)[1])
    expect(align.offset[2]).toBeGreaterThan(1)
    await expect(prepare(sunk, { align })).resolves.toBeDefined()
  })

  it('stops a skirt that hangs 0.9 m too low', async () => {
    const low = skirtAt(([x, y, z]) => [x, y, z - 0.9])
    for (const align of [{ scale_z: 1 }, undefined]) {
      await expect(prepare(low, { align })).rejects.toThrow(/does not sit on the body.*"offset"/)
    }
  })

  it('stops cloth that is deep inside the body', async () => {
    const buried = tube({ top: 1.15, bottom: 0.95, radius: [0.18, 0.1], bottomRadius: [0.05, 0.02] })
    await expect(prepare(asSource({ buried }))).rejects.toThrow(/over 40 mm inside/)
  })

  it('lists the candidates when several fit', async () => {
    const pole = { ...body, mesh: { ...body.mesh, ...tube({ top: 1.8, bottom: 0, radius: 0.02, capped: true }) } }
    const sleeve = asSource({ Sleeve: tube({ top: 60, bottom: 40, radius: 1.9 }) })
    await expect(prepare(sleeve, { align: undefined }, pole)).rejects.toThrow(
      /more than one unit(?=[\s\S]*inches)[\s\S]*centimetres/,
    )
  })

  it('scales, turns and then moves, and says when the garment is back to front', async () => {
    const bellied = { ...body, mesh: moved(body.mesh, ([x, y, z]) => [x, y - 0.03, z]) }
    const source = skirtAt(([x, y, z]) => [x * 2, (y + 0.03) * 2, z * 4 - 1])
    const align = { scale_z: 0.25, scale_xy: 0.5, offset: [0, 0, 0.25] }
    expect((await prepare(source, { align }, bellied)).warnings).toEqual([
      expect.stringMatching(/back to front.*"rotate_z_deg": 180/),
    ])
    const { mesh, warnings } = await prepare(source, { align: { ...align, rotate_z_deg: 180 } }, bellied)
    expect(warnings).toEqual([])
    expect(boundsOf(mesh.positions).min).toEqual([-0.27, -0.23, 0.55].map((value) => expect.closeTo(value, 5)))
  })

  it('turns a garment that is back to front, where the config leaves the alignment to it', async () => {
    const bellied = { ...body, mesh: moved(body.mesh, ([x, y, z]) => [x, y - 0.03, z]) }
    const { recorded, warnings } = await prepare(
      skirtAt(([x, y, z]) => [x, y + 0.03, z]),
      { align: undefined },
      bellied,
    )
    expect([recorded.align.rotate_z_deg, warnings]).toEqual([180, []])
  })
})

describe('cleaning', () => {
  it.each([0, 0.00002, 0.0004])('welds a seam that is %d m ajar and keeps its UVs split', async (gap) => {
    const otherPanel = { ...moved(back, ([x, y, z]) => [x, y + gap, z]), uvs: back.uvs.map((value) => value + 2) }
    const { mesh } = await prepare(asSource({ front, otherPanel }))
    expect([vertexCount(mesh), openEdges(mesh), mesh.uvs.length / 2]).toEqual([SKIRT_VERTICES, 48, 2 * 13 * 9])
    const vertices = wedgeVertices(mesh)
    expect(mesh.wedges.map((wedge) => vertices[wedge])).toEqual(mesh.indices)
  })

  it('keeps leg tubes 5 mm apart as two', async () => {
    const leg = (x) => tube({ top: 0.8, bottom: 0.1, radius: 0.0975, centre: [x, 0] })
    const { mesh } = await prepare(asSource({ left: leg(0.1), right: leg(-0.1) }))
    expect(piecesOf(mesh.indices, vertexCount(mesh)).count).toBe(2)
  })

  const lining = (gap) =>
    reversed(fixtureSkirt({ radius: [0.2 - gap, 0.12 - gap], bottomRadius: [0.27 - gap, 0.2 - gap] }))

  it('calls two shells thick, and neither fuses nor turns them', async () => {
    const rim = (z, [x, y], from, to) =>
      tube({ top: z, bottom: z, radius: [x - from, y - from], bottomRadius: [x - to, y - to], rings: 1 })
    const rims = [rim(1.1, [0.2, 0.12], 0.002, 0), rim(0.55, [0.27, 0.2], 0, 0.002)]
    const joined = asSource({ Skirt: joinCloths([skirt, lining(0.002), ...rims]) })
    expect(Object.keys(findings(joined))).toEqual(['thick'])
    const { mesh } = await prepare(joined)
    expect([vertexCount(mesh), openEdges(mesh)]).toEqual([2 * SKIRT_VERTICES, 0])

    const unjoined = await prepare(asSource({ skirt, lining: lining(0.0004) }))
    expect([vertexCount(unjoined.mesh), inwardFaces(unjoined.mesh)]).toEqual([2 * SKIRT_VERTICES, 384])
  })

  it('keeps its tolerances when a scrap lies far from the garment', () => {
    const scrap = moved(selectFaces(skirt, [0]).cloth, ([x, y, z]) => [x + 500, y, z])
    expect(findings(asSource({ skirt, scrap }))).toEqual({})
  })

  const band = tube({ top: 1.1, bottom: 1.04, radius: [0.2, 0.12], bottomRadius: [0.22, 0.14], rings: 2 })

  it.each([
    ['wound as the skirt is', reversed(band), 96],
    ['reversed to show its right side', band, 0],
  ])('turns a flipped panel and leaves a turned-down waistband %s', async (_, waistband, inward) => {
    const source = asSource({ back: reversed(back), front, waistband })
    expect(findings(source).flipped).toMatchObject({ count: 192, islands: [0] })
    expect(inwardFaces((await prepare(source)).mesh)).toBe(inward)
  })

  it('keeps a bow at the end of a long train, and leaves out one that lies by itself', async () => {
    const train = moved(back, ([x, y, z]) => [x, y + (1.1 - z) * 2, z])
    const bow = (x) => tube({ top: 0.57, bottom: 0.53, radius: 0.03, centre: [x, 1.3], segments: 4, rings: 1 })
    const close = fixtureSkirt({ bottomRadius: [0.2, 0.12] })
    const { mesh, warnings } = await prepare(asSource({ close, train, tied: bow(0), loose: bow(2) }))
    expect(warnings.join()).toMatch(/left out: island 3\./)
    expect(boundsOf(mesh.positions).max[1]).toBeCloseTo(1.33)
  })

  it('drops stray vertices, faces without area and duplicates', async () => {
    const junk = {
      positions: Float32Array.of(0, 0, 1, 0, 0, 2, 0, 0, 3, 9, 9, 9, 8, 8, 8),
      indices: Uint32Array.of(0, 1, 2, 0, 0, 1),
      wedges: Uint32Array.of(0, 1, 2, 0, 0, 1),
      uvs: new Float32Array(6),
      faceMaterials: new Uint16Array(2),
    }
    const source = asSource({ skirt, junk, copy: reversed(front) })
    expect(findings(source)).toEqual({
      stray_vertices: expect.objectContaining({ count: 2 }),
      degenerate_faces: expect.objectContaining({ count: 2, islands: [1] }),
      duplicate_faces: expect.objectContaining({ count: 192, islands: [2] }),
    })
    const { mesh } = await prepare(source)
    expect([vertexCount(mesh), mesh.indices.length / 3, inwardFaces(mesh)]).toEqual([SKIRT_VERTICES, 384, 0])
    expect((await prepare(source, { parts: { Copy: { groups: ['copy'] } } })).mesh.indices.length / 3).toBe(192)
    await expect(prepare(source, { parts: { A: {}, B: { islands: [1] } } })).rejects.toThrow(/parts.B.*has any area/)
  })
})

it('makes any tangle of faces into cloth with no repeated vertex or face, or refuses it', async () => {
  const corners = fc.array(fc.tuple(fc.nat(11), fc.nat(11), fc.nat(11)), { minLength: 1, maxLength: 24 })
  // The second six vertices repeat the first, exactly or nearly.
  const points = [0, 1, 2, 24, 25, 26].map((vertex) => pointAt(skirt.positions, vertex))
  const positions = Float32Array.from([...points, ...points.map(([x, y, z], i) => [x, y, z + (i % 2) * 2e-6])].flat())
  await fc.assert(
    fc.asyncProperty(corners, async (faces) => {
      const indices = Uint32Array.from(faces.flat())
      const tangle = {
        positions,
        indices,
        wedges: indices,
        uvs: new Float32Array(24),
        faceMaterials: new Uint16Array(faces.length),
      }
      const source = asSource({ tangle })
      expect(takeCensus(source, 'a.obj', []).tris).toBe(faces.length)
      const { mesh, error } = await prepare(source).catch((error) => ({ error }))
      if (error) return void expect(error).toBeInstanceOf(InputError)
      const kept = faceNumbers(mesh).map((face) => [...new Set(mesh.indices.slice(face * 3, face * 3 + 3))].sort())
      expect(kept.every((face) => face.length === 3)).toBe(true)
      expect(new Set(kept.map(String)).size).toBe(kept.length)
    }),
    { seed: 11, numRuns: 120 },
  )
})

describe('parts', () => {
  const belt = {
    ...tube({ top: 1.15, bottom: 1.12, radius: [0.2, 0.12], rings: 1 }),
    faceMaterials: new Uint16Array(48).fill(1),
  }
  const materials = [plainMaterial('Wool'), plainMaterial('Leather')]
  const outfit = asSource({ 'Front (1)': front, Back: back, Belt: belt }, materials)
  const summary = ({ parts }) =>
    parts.map(({ name, mesh }) => [name, mesh.indices.length / 3, boundsOf(mesh.positions)])

  it('maps groups the same way whatever their order and materials', async () => {
    const parts = { Front: { groups: ['front (?)'] }, Belt: { groups: ['Leath*'] }, Rest: {} }
    const garment = await prepare(outfit, { parts })
    expect(summary(garment).map(([, faces]) => faces)).toEqual([192, 48, 192])
    const reordered = asSource({ Belt: belt, Back: back, 'Front (1)': front }, materials)
    expect(summary(await prepare(reordered, { parts }))).toEqual(summary(garment))
  })

  it.each([
    [{}, /parts: The config has no parts/],
    [{ A: { islands: [0, 1] }, B: { groups: ['Back'] } }, /parts.B: Island 1 .* claimed by both A and B/],
    [{ A: { islands: [3] } }, /parts.A.islands: There is no island 3/],
    [{ A: { groups: ['Sleeve'] } }, /parts.A.groups: .*"Sleeve".*"Belt"/],
    [{ A: { islands: [] } }, /parts.A: The part is empty/],
    [{ A: { groups: ['*'] }, B: {} }, /parts.B: The part is empty/],
    [{ A: {}, B: {} }, /Both A and B take all that is left/],
    [{ A: {}, B: { type: 'bodyshell' } }, /parts.B.band_z: A bodyshell needs a band/],
    [{ A: {}, B: { type: 'bodyshell', band_z: [950, 1200] } }, /No part of the body lies/],
  ])('refuses %j', async (parts, message) => {
    await expect(prepare(outfit, { parts })).rejects.toThrow(message)
  })

  it('gives a texture to its own part alone', async () => {
    const folder = tempFolder()
    const texture = join(folder, 'flax.png')
    writeFileSync(texture, await encodePng({ width: 1, height: 1, data: Uint8Array.of(1, 2, 3, 255) }))
    const parts = { Front: { islands: [0], texture }, Back: { islands: [1] } }
    const garment = await prepare(outfit, { parts }, body, join(folder, 'garment.json'))
    const [textured, plain] = garment.parts.map(({ mesh }) => garment.materials[mesh.faceMaterials[0]])
    expect(textured).toMatchObject({ baseColor: [1, 1, 1, 1], baseColorTexture: { mimeType: 'image/png' } })
    expect(plain).toEqual(plainMaterial('Wool'))
    expect(garment.materials).toHaveLength(2)
  })

  it("cuts a bodyshell with the body's weights and material", async () => {
    const garment = await prepare(outfit, {
      parts: { Thighs: { type: 'bodyshell', band_z: [0.7, 0.9001] }, Skirt: {} },
    })
    const [{ kind, mesh, skin }] = garment.parts
    expect([kind, garment.materials[mesh.faceMaterials[0]].name]).toEqual(['bodyshell', 'Skin'])
    expect(boundsOf(mesh.positions).min[2]).toBeCloseTo(0.7)
    const rowOf = ({ positions }, { joints, weights }, i) =>
      [pointAt(positions, i), joints.slice(i * 4, i * 4 + 4), weights.slice(i * 4, i * 4 + 4)].join()
    const rows = (of, weights) => Array.from({ length: vertexCount(of) }, (_, i) => rowOf(of, weights, i))
    expect(rows(body.mesh, body.mesh.skin)).toEqual(expect.arrayContaining(rows(mesh, skin)))
  })
})

describe.skipIf(!hasSharedData)('real garments', () => {
  async function prepareReal(...path) {
    const context = stepContext({ config: { source: dataPath(...path) }, drawsPictures: false })
    const source = await runCensus(context)
    const female = await readBody(dataPath('bodies', 'Superhero_Female_FullBody.glb'))
    return { ...(await prepare(source, { align: undefined }, female)), kinds: Object.keys(findings(source)) }
  }

  it.each([
    ['skirt', 2],
    ['dress', 4],
    ['tshirt', 4],
    ['trousers', 3],
  ])('sews the %s so that it has %d openings', async (name, openings) => {
    const { mesh, recorded, warnings, kinds } = await prepareReal('draped', `${name}.obj`)
    expect([recorded.align.scale_z, warnings, kinds]).toEqual([0.001, [], []])
    expect(piecesOf(edgesOf(adjacencyOf(mesh), true), vertexCount(mesh), 2).count).toBe(openings)
  })

  it('finds a real avatar, eyes included, under a skirt', async () => {
    const { mesh } = await readBody(dataPath('bodies', 'Superhero_Female_FullBody.glb'))
    const Mara = { ...mesh, faceMaterials: new Uint16Array(mesh.faceMaterials.length) }
    const { islands } = takeCensus(asSource({ skirt, Mara }), 'a.obj', [])
    expect(islandsOfParts({ Skirt: {} }, islands)).toEqual({ Skirt: [0] })
  })

  it('finds the hoodie thick and none of it flipped', async () => {
    expect((await prepareReal('garments', 'hoodie.glb')).kinds).toEqual(['thick', 'degenerate_faces'])
  })

  it('does not take a dress between the legs for a worn one', async () => {
    await expect(prepareReal('garments', 'diffcloth', 'dress-v7k-f14k.obj')).rejects.toThrow('does not sit')
  })
})
