import { randomBytes } from 'node:crypto'
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { imageDimensionsFromData } from 'image-dimensions'
import { expect, it } from 'vitest'
import { withLodTextures } from '../../../../src/engine/cloth/export/lod-textures'
import { decodeImage, encodePng } from '../../../../src/engine/core/image/image'
import { splitAtImages } from '../../../../src/engine/io/gltf/split-at-images'
import { readCheckpoint } from '../../../../src/engine/pipeline/checkpoints/checkpoints'
import { backupBytes, keepCopy, listBackups } from '../../../../src/engine/project/work/backups'
import { TOY_GLB, toyWorkspace } from '../../../helpers/toy-pipeline'

const MEGABYTE = 1024 ** 2

function glbOf(mesh, image, view = { byteOffset: mesh.length, byteLength: image.length }) {
  const json = Buffer.from(JSON.stringify({ images: [{ bufferView: 0 }], bufferViews: [view] }))
  const header = Buffer.alloc(20)
  header.writeUInt32LE(json.length, 12)
  return Buffer.concat([header, json, Buffer.alloc(8), Buffer.from(mesh), image])
}

/** Hard links count once. */
function megabytesIn(folder) {
  const files = readdirSync(folder, { recursive: true }).map((name) => statSync(join(folder, name)))
  const sizes = new Map(files.filter((file) => file.isFile()).map(({ ino, size }) => [ino, size]))
  return Math.round([...sizes.values()].reduce((sum, size) => sum + size, 0) / MEGABYTE)
}

function texturedToy(image) {
  const toy = toyWorkspace()
  toy.image = image
  for (const stage of ['census', 'prepare', 'fit', 'reduce', 'skin']) {
    const code = toy.code[stage]
    toy.code[stage] = async (context) => ({
      ...(await code(context)),
      materials: [{ baseColorTexture: { name: 'flax', mimeType: 'image/png', bytes: toy.image } }],
    })
  }
  return toy
}

it('stores a texture once for all checkpoints and sign-offs, and gives each copy back whole', async () => {
  const image = randomBytes(MEGABYTE)
  const toy = texturedToy(image)
  await toy.run()
  const versions = ['first', 'second cut', 'third'].map((mesh) => glbOf(mesh, image))
  for (const glb of versions) {
    toy.write(TOY_GLB, glb)
    await keepCopy(toy.workDir, toy.path(TOY_GLB), 'signed-off')
  }
  expect(megabytesIn(toy.workDir)).toBe(1)
  rmSync(toy.path('work/toy/checkpoints'), { recursive: true })
  const copies = await Promise.all(listBackups(toy.workDir).map(backupBytes))
  expect(versions.map((glb) => copies.some((copy) => glb.equals(copy)))).toEqual([true, true, true])

  const [{ copy, pieces }] = listBackups(toy.workDir)
  writeFileSync(join(copy, pieces[1]), 'damaged')
  await expect(backupBytes(listBackups(toy.workDir)[0])).rejects.toThrow('missing or damaged')
})

it("reads a checkpoint's texture back, makes a lost one again and drops an unused one", async () => {
  const toy = texturedToy(randomBytes(MEGABYTE))
  await toy.run()
  await toyWorkspace({ parts: { Skirt: { layer: 3 } } }).run()
  const [{ baseColorTexture }] = (await readCheckpoint(toy.workDir, 'fit')).materials
  expect([Object.keys(baseColorTexture), toy.image.equals(baseColorTexture.bytes)]).toEqual([
    ['name', 'mimeType', 'bytes'],
    true,
  ])
  rmSync(toy.path('work/toy/checkpoints/textures'), { recursive: true })
  expect((await toy.run()).ran).toContain('census')
  toy.image = randomBytes(2 * MEGABYTE)
  await toy.run({ force: true })
  expect(megabytesIn(toy.workDir)).toBe(2)
})

it('keeps replaced files whole, and equal ones once', async () => {
  const toy = toyWorkspace()
  const glb = glbOf('mesh', randomBytes(MEGABYTE))
  for (const name of ['out/a.glb', 'out/b.glb']) {
    toy.write(name, glb)
    const { copy } = await keepCopy(toy.workDir, toy.path(name), 'replaced')
    expect(readFileSync(copy).equals(glb)).toBe(true)
  }
  expect(megabytesIn(toy.workDir)).toBe(1)
})

it('cuts any file into pieces that join to it, whatever its header claims', () => {
  const image = randomBytes(100_000)
  const number = fc.oneof(fc.integer({ min: -200_000, max: 200_000 }), fc.double())
  const joins = (file) => Buffer.concat(splitAtImages(file)).equals(file)
  fc.assert(
    fc.property(number, number, fc.nat(100_200), (byteOffset, byteLength, end) =>
      joins(glbOf('mesh', image, { byteOffset, byteLength }).subarray(0, end)),
    ),
    { seed: 1 },
  )
})

it('halves a texture at each level of detail, down to 1024 pixels, and keeps its colour', async () => {
  const [width, height] = [4096, 16]
  const data = randomBytes(width * height * 4).map((noise, at) => [200, 100, noise, 255][at % 4])
  const normalTexture = { name: 'weave', mimeType: 'image/png', bytes: await encodePng({ width, height, data }) }
  const levels = await Promise.all([1, 2, 3].map((level) => withLodTextures([{ normalTexture }], level)))
  const images = levels.map(([material]) => material.normalTexture.bytes)
  expect(images.map((image) => imageDimensionsFromData(image).width)).toEqual([2048, 1024, 1024])
  expect([...(await decodeImage(images[1])).data.subarray(0, 2)]).toEqual([200, 100])
})
