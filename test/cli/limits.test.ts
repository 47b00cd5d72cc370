import { truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { encodePng } from '../../src/engine/formats/image'
import { LIMITS } from '../../src/shared/limits'
import { runCli } from '../helpers/cli'
import { fixtureWorkspace } from '../helpers/fixture-files'
import { changeConfig } from '../helpers/game'

const HEAP_MB = 96

async function hugeTexture({ workspace, sourcePath }) {
  const png = Buffer.from(await encodePng({ width: 1, height: 1, data: new Uint8Array(4) }))
  for (const at of [16, 20]) png.writeUInt32BE(60_000, at)
  writeFileSync(join(workspace, 'huge.png'), png)
  writeFileSync(join(workspace, 'huge.mtl'), `newmtl a\nmap_Kd ${join(workspace, 'huge.png')}\n`)
  writeFileSync(sourcePath, `mtllib ${join(workspace, 'huge.mtl')}\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n`)
}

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
  ["a config's size", ({ configPath }) => truncateSync(configPath, LIMITS.configBytes + 1), /8 MB/],
  ['parents', manyParents, /over 32 deep/],
  ['nesting', ({ configPath }) => writeFileSync(configPath, `{"a":${'['.repeat(4_000_000)}`), /over 64 deep/],
])(`refuses past the limit on %s within a heap of ${HEAP_MB} MB`, async (_, spoil, message) => {
  const fixture = await fixtureWorkspace()
  await spoil(fixture)
  const env = { NODE_OPTIONS: `--max-old-space-size=${HEAP_MB}` }
  expect(await runCli(['run', fixture.configPath], { env })).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(message),
  })
})
