/** Small glTF files for the readers' tests, made or edited with glTF-Transform. */
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Document, NodeIO } from '@gltf-transform/core'
import { ALL_EXTENSIONS } from '@gltf-transform/extensions'
import { expect } from 'vitest'
import { writeGlb } from '../../src/engine/io/gltf/write-glb'
import { InputError } from '../../src/shared/errors'
import { fixtureBody } from './fixture'
import { tempFolder } from './temp-folder'

export const gltfIO = () => new NodeIO().registerExtensions(ALL_EXTENSIONS)

export function saveBytes(bytes, name = 'mesh.glb') {
  const path = join(tempFolder(), name)
  writeFileSync(path, bytes)
  return path
}

export const saveDocument = async (document) => saveBytes(await gltfIO().writeBinary(document))

/** A .gltf with its files beside it, after `edit` has changed the JSON. */
export async function saveJson(document, edit = (_json) => {}) {
  const { json, resources } = await gltfIO().writeJSON(document, { basename: 'mesh' })
  edit(json)
  const path = saveBytes(JSON.stringify(json), 'mesh.gltf')
  for (const [name, bytes] of Object.entries(resources)) writeFileSync(join(path, '..', name), bytes)
  return path
}

export const accessor = (document, type, array) =>
  document.createAccessor('', document.getRoot().listBuffers()[0]).setType(type).setArray(array)

/** A unit square in glTF's XY plane that faces +Z, with UVs equal to its X and Y. */
export function quadDocument() {
  const document = new Document()
  document.createBuffer()
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', accessor(document, 'VEC3', new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0])))
    .setAttribute('TEXCOORD_0', accessor(document, 'VEC2', new Float32Array([0, 0, 1, 0, 0, 1, 1, 1])))
    .setIndices(accessor(document, 'SCALAR', new Uint16Array([0, 1, 2, 1, 3, 2])))
  const node = document.createNode('Quad').setMesh(document.createMesh().addPrimitive(primitive))
  const scene = document.createScene().addChild(node)
  return { document, scene, node, primitive }
}

/** The fixture body as a document, with its parts to hand. */
export async function bodyDocument(clips = []) {
  const { rig, mesh, materials } = fixtureBody()
  const meshes = [{ name: 'Body', mesh, skin: mesh.skin }]
  const document = await gltfIO().readBinary(await writeGlb({ rig, meshes, materials, clips }))
  const root = document.getRoot()
  return {
    document,
    scene: root.listScenes()[0],
    skin: root.listSkins()[0],
    primitive: root.listMeshes()[0].listPrimitives()[0],
    node: (name) => root.listNodes().find((node) => node.getName() === name),
  }
}

/** The largest difference between two lists of numbers. */
export function largestDifference(a, b) {
  expect(a.length).toBe(b.length)
  return Array.from(a).reduce((largest, value, i) => Math.max(largest, Math.abs(value - b[i])), 0)
}

export async function expectRefusal(promise, pattern) {
  const error = await promise.catch((thrown) => thrown)
  expect(error).toBeInstanceOf(InputError)
  expect(error.message).toMatch(pattern)
  expect(error.problem.file).toBeTruthy()
  expect(error.problem.fix).toBeTruthy()
}
