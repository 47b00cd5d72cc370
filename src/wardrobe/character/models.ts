/** A character's body and garments, which the store keeps as whole GLBs. */
import { mkdtemp, readFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { wholeBody } from '../../engine/core/geometry/whole-body'
import { removePath, writeAtomic } from '../../engine/io/files/atomic'
import { hashBytes } from '../../engine/io/files/hash'
import { readBody } from '../../engine/io/gltf/read-body'
import { readSkinnedGarment } from '../../engine/io/gltf/read-skinned'
import { writeGlb } from '../../engine/io/gltf/write-glb'
import { InputError, toProblem } from '../../shared/errors'
import type { Body, Garment } from '../../shared/model'
import type { Owned, StorageRef } from '../../shared/wardrobe/records'
import type { Store } from '../store/store'
import { loadBody } from '../workspace/load-body'

const KEPT_MODELS = 12
const kept = new Map<string, Body | Garment>()

async function keep<Model extends Body | Garment>(key: string, load: () => Promise<Model>): Promise<Model> {
  const model = (kept.get(key) as Model | undefined) ?? (await load())
  kept.delete(key)
  kept.set(key, model)
  for (const oldest of [...kept.keys()].slice(0, -KEPT_MODELS)) kept.delete(oldest)
  return model
}

/** The glTF readers take a path. `file` is what a message calls the bytes. */
async function readBytes<Model>(
  bytes: Uint8Array,
  read: (path: string) => Promise<Model>,
  file?: string,
): Promise<Model> {
  const folder = await mkdtemp(join(tmpdir(), 'garment-model-'))
  const path = join(folder, 'model.glb')
  try {
    await writeAtomic(path, bytes, { durable: false })
    return await read(path).catch((error) => {
      throw new InputError({ ...toProblem(error), file })
    })
  } finally {
    await removePath(folder)
  }
}

export function storedBody(store: Store, owner: Owned, ref: StorageRef): Promise<Body> {
  return keep(ref, () => readBytes(store.file(owner, ref), readBody))
}

export async function storedGarment(
  store: Store,
  owner: Owned,
  ref: StorageRef,
  bodyRef: StorageRef,
): Promise<Garment> {
  const body = await storedBody(store, owner, bodyRef)
  return keep(`${ref} on ${bodyRef}`, () => readBytes(store.file(owner, ref), (path) => readSkinnedGarment(path, body)))
}

/** A body in another format, or in several files, is packed into one GLB. */
export async function importBody(path: string): Promise<{ bytes: Uint8Array; body: Body }> {
  const { body, files } = await loadBody(resolve(path))
  const { rig, mesh, materials } = wholeBody(body)
  const isWhole = files.size === 1 && /\.(glb|vrm)$/i.test(path)
  const bytes = isWhole
    ? await readFile(path)
    : await writeGlb({ rig, meshes: [{ name: 'Body', mesh, skin: mesh.skin }], materials })
  return {
    bytes,
    body: await keep(hashBytes(bytes), async () => (isWhole ? body : readBytes(bytes, readBody, path))),
  }
}

/** So is a garment whose textures or buffers lie beside it. */
export async function importGarment(path: string, body: Body): Promise<{ bytes: Uint8Array; garment: Garment }> {
  if (!/\.(glb|gltf)$/i.test(path))
    throw new InputError({
      file: path,
      message: 'This is not a skinned GLB.',
      fix: 'Run the garment to its export stage, and add that file.',
    })
  const garment = await readSkinnedGarment(resolve(path), body)
  const own = await readFile(path)
  const images = (one: Garment): number => one.materials.filter((material) => material.baseColorTexture).length
  const alone = await readBytes(own, (copy) => readSkinnedGarment(copy, body)).catch(() => undefined)
  if (alone && images(alone) === images(garment)) return { garment, bytes: own }
  const meshes = garment.parts.flatMap(({ name, mesh, skin, extras }) => (skin ? [{ name, mesh, skin, extras }] : []))
  // The extras and the garment's own bones carry its corrective shapes' driver and its swing.
  return { garment, bytes: await writeGlb({ ...garment, rig: garment.rig ?? body.rig, meshes }) }
}
