import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import { readSource } from '../../../../src/engine/adapters/sources/read-source'
import { setReadable } from '../../../../src/engine/io/trust/reach'
import { describeProblem, toProblem } from '../../../../src/shared/errors'
import { quadDocument, saveJson } from '../../../helpers/gltf-files'
import { tempFolder } from '../../../helpers/temp-folder'

const DIARY = 'Dear-diary '.repeat(100)
const diary = join(tempFolder(), 'textures', 'diary.txt')
mkdirSync(dirname(diary))
writeFileSync(diary, DIARY)
// The folder is allowed, so that only the file's kind keeps it private.
vi.stubEnv('GARMENT_USER_DATA', tempFolder())
await setReadable(dirname(diary), true)

/** All that the page could be told of a mesh: its data and notes, or its fault. */
async function told(path) {
  const notes = []
  const source = await readSource(path, { dependOn: () => {}, note: (note) => notes.push(note) }).catch((error) =>
    describeProblem(toProblem(error)),
  )
  const asText = (_, value) => (ArrayBuffer.isView(value) ? Buffer.from(value.buffer).toString('latin1') : value)
  return JSON.stringify([source, notes], asText)
}

function objWith(library, mtl = '') {
  const path = join(tempFolder(), 'quad.obj')
  writeFileSync(path, `mtllib ${library}\nusemtl wool\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n`)
  writeFileSync(join(dirname(path), 'quad.mtl'), mtl)
  return path
}

const quadWith = async (edit) => saveJson((await quadDocument()).document, edit)

describe('a file of another kind that a mesh names', () => {
  it.each([
    ['an MTL', () => objWith(diary), 'plain grey'],
    ["an MTL's texture", () => objWith('quad.mtl', `newmtl wool\nmap_Kd ${diary}\n`), 'cannot be read as an image'],
    ['a buffer', () => quadWith((json) => Object.assign(json.buffers[0], { uri: diary })), 'not a .bin file'],
    [
      "a glTF's texture",
      () =>
        quadWith((json) => {
          const materials = [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }]
          Object.assign(json, { materials, images: [{ uri: diary }], textures: [{ source: 0 }] })
          json.meshes[0].primitives[0].material = 0
        }),
      'cannot be read',
    ],
  ])('is not passed on as %s', async (_, write, message) => {
    const answer = await told(await write())
    expect(answer).toContain(message)
    expect(answer).not.toContain('Dear')
  })
})
