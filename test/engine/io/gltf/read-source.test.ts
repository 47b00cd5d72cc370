import { readdirSync, readFileSync, rmSync, truncateSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import {
  EXTMeshGPUInstancing,
  EXTMeshoptCompression,
  EXTTextureWebP,
  KHRDracoMeshCompression,
  KHRTextureTransform,
} from '@gltf-transform/extensions'
import draco from 'draco3dgltf'
import { MeshoptEncoder } from 'meshoptimizer/encoder'
import sharp from 'sharp'
import { describe, expect, test } from 'vitest'
import { boundsOf, faceAreaVectors } from '../../../../src/engine/core/geometry/mesh'
import { mappedUvs } from '../../../../src/engine/core/geometry/textures'
import { readGltfSource } from '../../../../src/engine/io/gltf/read-source'
import { LIMITS } from '../../../../src/shared/limits'
import {
  accessor,
  expectRefusal,
  gltfIO,
  largestDifference,
  quadDocument,
  saveBytes,
  saveDocument,
  saveJson,
} from '../../../helpers/gltf-files'
import { dataPath, hasSharedData } from '../../../helpers/shared-data'
import { tempFolder } from '../../../helpers/temp-folder'

async function read(path) {
  const [notes, files] = [[], []]
  const source = await readGltfSource(path, { dependOn: (file) => files.push(file), note: (note) => notes.push(note) })
  return { ...source, notes, files }
}

const FRONT_FACING = [0, -0.5, 0, 0, -0.5, 0]
const swatch = () => sharp({ create: { width: 2, height: 2, channels: 3, background: 'red' } })

async function texturedQuad(format = 'png') {
  const quad = quadDocument()
  const image = await swatch().toFormat(format).toBuffer()
  const texture = quad.document.createTexture('Wool').setMimeType(`image/${format}`).setImage(image)
  const material = quad.document.createMaterial('Wool').setBaseColorTexture(texture)
  quad.primitive.setMaterial(material)
  return { ...quad, material, texture }
}

describe('geometry', () => {
  test('is turned to Z up and keeps its vertex sharing', async () => {
    const source = await read(await saveDocument(quadDocument().document))
    expect(largestDifference(source.positions, [0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 1])).toBe(0)
    expect([...source.indices]).toEqual([0, 1, 2, 1, 3, 2])
    expect(source.groups).toEqual(['Quad'])
  })

  test.each([
    ['a strip', 5, [0, 1, 2, 3]],
    ['a fan', 6, [0, 1, 3, 2]],
  ])('reads %s with every face wound alike', async (_, mode, corners) => {
    const { document, primitive } = quadDocument()
    primitive.setMode(mode).getIndices().setArray(new Uint16Array(corners))
    expect(largestDifference(faceAreaVectors(await read(await saveDocument(document))), FRONT_FACING)).toBe(0)
  })

  test('joins the corners of an unindexed mesh', async () => {
    const { document, primitive } = quadDocument()
    const corners = new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0])
    primitive.setIndices(null).setAttribute('TEXCOORD_0', null).getAttribute('POSITION').setArray(corners)
    expect([...(await read(await saveDocument(document))).indices]).toEqual([0, 1, 2, 1, 3, 2])
  })

  test('places each use of a mesh, and keeps a mirrored one facing outward', async () => {
    const { document, scene, node } = quadDocument()
    const mirrored = document.createNode('Left').setMesh(node.getMesh()).setScale([-1, 1, 1])
    scene.addChild(document.createNode().setTranslation([0, 2, 0]).addChild(mirrored))
    document.createNode('Outside the scene').setMesh(node.getMesh())
    const source = await read(await saveDocument(document))
    expect(boundsOf(source.positions)).toMatchObject({
      min: [-1, expect.closeTo(0), 0],
      max: [1, expect.closeTo(0), 3],
    })
    expect(largestDifference(faceAreaVectors(source), [...FRONT_FACING, ...FRONT_FACING])).toBe(0)
    expect([...source.faceGroups].map((group) => source.groups[group])).toEqual(['Quad', 'Quad', 'Left', 'Left'])
  })

  test('places GPU instances', async () => {
    const { document, node } = quadDocument()
    const instances = document.createExtension(EXTMeshGPUInstancing).createInstancedMesh()
    instances.setAttribute('TRANSLATION', accessor(document, 'VEC3', new Float32Array([0, 0, 0, 5, 0, 0])))
    node.setExtension('EXT_mesh_gpu_instancing', instances)
    const source = await read(await saveDocument(document))
    expect([source.indices.length, boundsOf(source.positions).max[0]]).toEqual([12, 6])
  })

  test('shares vertices, but not wedges, between materials that use one accessor', async () => {
    const { document, node, primitive } = quadDocument()
    const half = (corners) => accessor(document, 'SCALAR', new Uint16Array(corners))
    const other = primitive
      .clone()
      .setIndices(half([1, 3, 2]))
      .setMaterial(document.createMaterial('Trim'))
    primitive.setIndices(half([0, 1, 2]))
    node.getMesh().addPrimitive(other)
    const source = await read(await saveDocument(document))
    expect([...source.indices]).toEqual([0, 1, 2, 1, 3, 2])
    expect([...source.wedges]).toEqual([0, 1, 2, 3, 4, 5])
    expect([...source.faceMaterials].map((index) => source.materials[index].name)).toEqual(['Default', 'Trim'])
  })

  test('applies a sparse shape key that is switched on', async () => {
    const { document, node, primitive } = quadDocument()
    const offsets = accessor(document, 'VEC3', new Float32Array(12).fill(4, 9, 10)).setSparse(true)
    primitive.addTarget(document.createPrimitiveTarget().setAttribute('POSITION', offsets))
    node.getMesh().setWeights([0.5])
    expect((await read(await saveDocument(document))).positions[9]).toBe(3)
  })

  test.each([
    ['Draco', KHRDracoMeshCompression],
    ['meshopt', EXTMeshoptCompression],
  ])('decodes %s', async (_, extension) => {
    const { document } = quadDocument()
    document.createExtension(extension).setRequired(true)
    await MeshoptEncoder.ready
    const encoders = { 'draco3d.encoder': await draco.createEncoderModule(), 'meshopt.encoder': MeshoptEncoder }
    const source = await read(saveBytes(await gltfIO().registerDependencies(encoders).writeBinary(document)))
    expect(largestDifference(faceAreaVectors(source), FRONT_FACING)).toBeLessThan(1e-3)
  })
})

describe('materials', () => {
  test('gives each texture its own UV set and transform', async () => {
    const { document, primitive, material, texture } = await texturedQuad()
    const second = accessor(document, 'VEC2', new Uint8Array([255, 0, 0, 255, 0, 0, 0, 0])).setNormalized(true)
    primitive.setAttribute('TEXCOORD_1', second)
    const transform = document.createExtension(KHRTextureTransform).createTransform()
    transform
      .setOffset([10, 20])
      .setScale([2, 3])
      .setRotation(Math.PI / 2)
    material
      .setNormalTexture(texture)
      .getBaseColorTextureInfo()
      .setTexCoord(1)
      .setExtension('KHR_texture_transform', transform)
    const source = await read(await saveDocument(document))
    const uvs = mappedUvs(source, source.materials, 'baseColorTexture')
    expect(largestDifference(uvs.slice(0, 6), [10, 18, 13, 20, 10, 20])).toBeLessThan(1e-5)
    expect([...mappedUvs(source, source.materials, 'normalTexture')]).toEqual([0, 0, 1, 0, 0, 1, 1, 1])
    expect(source.notes).toEqual([])
  })

  test('turns WebP into PNG', async () => {
    const { document } = await texturedQuad('webp')
    document.createExtension(EXTTextureWebP).setRequired(true)
    const { bytes } = (await read(await saveDocument(document))).materials[0].baseColorTexture
    expect(await sharp(bytes).metadata()).toMatchObject({ format: 'png', width: 2 })
  })

  test('names the files beside a .gltf as inputs, even a texture that is missing', async () => {
    const { document, texture } = await texturedQuad()
    texture.setURI('red wool.png')
    const path = await saveJson(document, (json) => {
      json.images[0].uri = 'red%20wool.png'
    })
    expect((await read(path)).materials[0].baseColorTexture.name).toBe('Wool')
    rmSync(join(dirname(path), 'red wool.png'))
    const source = await read(path)
    expect(source.files.map((file) => basename(file)).sort()).toEqual(['mesh.bin', 'red wool.png', 'red%20wool.png'])
    expect(source.notes).toEqual([expect.stringContaining('was not found')])
  })

  test("finds a texture beside the file when its path is the author's own", async () => {
    const { document, texture } = await texturedQuad()
    texture.setURI('wool.png')
    const path = await saveJson(document, (json) => {
      json.images[0].uri = 'D:\\Old Work\\tex\\WOOL.PNG'
    })
    expect((await read(path)).materials[0].baseColorTexture.mimeType).toBe('image/png')
  })
})

describe('bad input', () => {
  test('refuses files that are missing, empty, cut short, of another kind or too large', async () => {
    const whole = readFileSync(await saveDocument(quadDocument().document))
    await expectRefusal(read(join(tempFolder(), 'gone.glb')), /does not exist/)
    await expectRefusal(read(tempFolder()), /not a file/)
    await expectRefusal(read(saveBytes('')), /empty/)
    await expectRefusal(read(saveBytes('v 0 0 0\n')), /not a glTF/)
    await expectRefusal(read(saveBytes('{"name": "skirt"}')), /not a glTF 2.0/)
    await expectRefusal(read(saveBytes('{"asset": {"vers')), /cut short/)
    for (const length of [6, 30, whole.length - 4]) {
      await expectRefusal(read(saveBytes(whole.subarray(0, length))), /cut short/)
    }
    const huge = saveBytes(whole)
    truncateSync(huge, LIMITS.sourceBytes + 1)
    await expectRefusal(read(huge), /over 1 GB/)
  })

  test('names the vertex that is not a number, and the index that is out of range', async () => {
    const { document, primitive } = quadDocument()
    primitive.getIndices().getArray()[4] = 9
    await expectRefusal(read(await saveDocument(document)), /mesh Quad: A face uses vertex 9, but there are only 4/)
    primitive.getAttribute('POSITION').getArray()[7] = Number.NaN
    await expectRefusal(read(await saveDocument(document)), /mesh Quad, vertex 2: It holds NaN/)
  })

  test.each([
    [/cycle/, (json) => Object.assign(json.nodes[0], { children: [0] })],
    [/nodes\[7\]/, (json) => Object.assign(json.nodes[0], { children: [7] })],
    [/transform/, (json) => Object.assign(json.nodes[0], { scale: [1, null, 1] })],
    [/past the end/, (json) => Object.assign(json.accessors[0], { count: 900 })],
    [/5 million triangles/, (json) => json.accessors.map((each) => Object.assign(each, { count: 2e7 }))],
    [/cut short/, (json) => Object.assign(json.bufferViews[0], { byteOffset: 4000 })],
    [/needs gone.bin, and that file does not exist/, (json) => Object.assign(json.buffers[0], { uri: 'gone.bin' })],
    [/nothing is fetched/, (json) => Object.assign(json.buffers[0], { uri: 'remote:mesh.bin' })],
    [/needs ACME_packing/, (json) => Object.assign(json, { extensionsRequired: ['ACME_packing'] })],
    [/no faces/, (json) => Object.assign(json.meshes[0].primitives[0], { mode: 1 })],
  ])('refuses with %s', async (pattern, edit) => {
    await expectRefusal(read(await saveJson(quadDocument().document, edit)), pattern)
  })

  test('reads a .gltf that was saved with a byte order mark', async () => {
    const { json, resources } = await gltfIO().writeJSON(quadDocument().document)
    json.buffers[0].uri = `data:application/octet-stream;base64,${Buffer.from(Object.values(resources)[0]).toString('base64')}`
    expect((await read(saveBytes(`\uFEFF${JSON.stringify(json)}`, 'mesh.gltf'))).indices).toHaveLength(6)
  })
})

test.skipIf(!hasSharedData)('reads every real file, and compressed ones as their plain twin', async () => {
  const sources = {}
  for (const file of readdirSync(dataPath(), { recursive: true }).filter((name) => /\.gl(b|tf)$/.test(name))) {
    const { positions, indices } = await read(dataPath(file))
    sources[basename(file)] = { faces: indices.length / 3, bounds: Object.values(boundsOf(positions)).flat() }
  }
  expect(sources['pleated_skirt.glb'].faces).toBe(291_020)
  for (const kind of ['draco', 'meshopt', 'quantized']) {
    expect(largestDifference(sources[`CesiumMan.${kind}.glb`].bounds, sources['CesiumMan.glb'].bounds)).toBeLessThan(
      1e-3,
    )
  }
})
