import { truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { encodePng } from '../../src/engine/core/image/image'
import { LIMITS } from '../../src/shared/limits'
import { runCli } from '../helpers/cli'
import { fixtureWorkspace } from '../helpers/fixture-files'
import { changeConfig } from '../helpers/game'
import { copyOfSample } from '../helpers/sample'

const HEAP_MB = 96

async function hugeTexture({ workspace, sourcePath }) {
  const png = Buffer.from(await encodePng({ width: 1, height: 1, data: new Uint8Array(4) }))
  for (const at of [16, 20]) png.writeUInt32BE(60_000, at)
  writeFileSync(join(workspace, 'huge.png'), png)
  writeFileSync(join(workspace, 'huge.mtl'), `newmtl a\nmap_Kd ${join(workspace, 'huge.png')}\n`)
  writeFileSync(sourcePath, `mtllib ${join(workspace, 'huge.mtl')}\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n`)
}

async function heavyTexture(fixture) {
  await hugeTexture(fixture)
  truncateSync(join(fixture.workspace, 'huge.png'), LIMITS.imageBytes + 1)
}

const gltfSource =
  (text) =>
  ({ workspace, configPath }) => {
    writeFileSync(join(workspace, 'big.gltf'), text())
    changeConfig(configPath, { source: 'big.gltf' })
  }

function gltfTriangles() {
  const accessors = [{ type: 'VEC3', componentType: 5126, count: LIMITS.sourceTriangles * 3 + 3 }]
  const meshes = [{ primitives: [{ attributes: { POSITION: 0 } }] }]
  return JSON.stringify({ asset: { version: '2.0' }, accessors, meshes, nodes: [{ mesh: 0 }] })
}

function heavyGltfTexture(fixture) {
  writeFileSync(join(fixture.workspace, 'huge.png'), '')
  truncateSync(join(fixture.workspace, 'huge.png'), LIMITS.imageBytes + 1)
  gltfSource(() => JSON.stringify({ asset: { version: '2.0' }, images: [{ uri: 'huge.png' }] }))(fixture)
}

const pattern =
  (write) =>
  async ({ workspace, configPath }) => {
    const path = join(workspace, 'pattern.json')
    writeFileSync(path, '')
    write(path)
    changeConfig(configPath, { source: null, body: (await copyOfSample()).bodyPath, md: { pattern: 'pattern.json' } })
  }

const nested = () => `{"a":${'['.repeat(4_000_000)}`

function manyTriangles({ sourcePath }) {
  writeFileSync(sourcePath, `v 0 0 0\nv 1 0 0\nv 0 1 0\n${'f 1 2 3\n'.repeat(LIMITS.sourceTriangles + 1)}`)
}

function manyParents({ workspace, configPath }) {
  for (let depth = 0; depth <= LIMITS.extendsDepth + 1; depth++)
    writeFileSync(join(workspace, 'configs', `${depth}.json`), JSON.stringify({ extends: `${depth + 1}.json` }))
  changeConfig(configPath, { extends: '0.json' })
}

it.each([
  ["a source's size", ({ sourcePath }) => truncateSync(sourcePath, LIMITS.sourceBytes + 1), /1 GB/],
  ['triangles', manyTriangles, /triangles/],
  ['pixels', hugeTexture, /16384 x 16384 pixels/],
  ["an image's size", heavyTexture, /512 MB/],
  ["a glTF image's size", heavyGltfTexture, /512 MB/],
  ["a glTF's triangles", gltfSource(gltfTriangles), /5 million triangles/],
  ["a glTF's nesting", gltfSource(nested), /over 64 deep/],
  ["a glTF's values", gltfSource(() => `{"a":[${'{},'.repeat(LIMITS.gltfValues / 2)}{}]}`), /10 million values/],
  ["a pattern's size", pattern((path) => truncateSync(path, LIMITS.configBytes + 1)), /8 MB/],
  ["a pattern's nesting", pattern((path) => writeFileSync(path, nested())), /over 64 deep/],
  ["a config's size", ({ configPath }) => truncateSync(configPath, LIMITS.configBytes + 1), /8 MB/],
  ['parents', manyParents, /over 32 deep/],
  ['nesting', ({ configPath }) => writeFileSync(configPath, nested()), /over 64 deep/],
])(`refuses past the limit on %s within a heap of ${HEAP_MB} MB`, async (_, spoil, message) => {
  const fixture = await fixtureWorkspace()
  await spoil(fixture)
  const env = { NODE_OPTIONS: `--max-old-space-size=${HEAP_MB}` }
  expect(await runCli(['run', fixture.configPath], { env })).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(message),
  })
})
