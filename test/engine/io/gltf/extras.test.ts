import { expect, it } from 'vitest'
import { readGltfSource } from '../../../../src/engine/io/gltf/read-source'
import { quadDocument, saveJson } from '../../../helpers/gltf-files'

it.each([
  ['nodes', { socket: 'belt' }, 1],
  ['meshes', { socket: 'belt' }, 1],
  ['meshes', { targetNames: [] }, 0],
])('names the custom properties that a source loses: %s with %j', async (list, extras, count) => {
  const path = await saveJson(quadDocument().document, (json) => Object.assign(json[list][0], { extras }))
  const notes = []
  await readGltfSource(path, { dependOn() {}, note: (note) => notes.push(note) })
  expect(notes.filter((note) => note.includes('extras'))).toHaveLength(count)
})
