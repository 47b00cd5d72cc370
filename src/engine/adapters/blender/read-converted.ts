/** FBX and .blend files as a garment's source or as a body. */
import { join } from 'node:path'
import type { CharacterCorrections } from '../../../shared/character'
import { InputError } from '../../../shared/errors'
import type { Body, SourceMesh } from '../../../shared/model'
import { concat } from '../../core/geometry/cloth'
import { withSourceSkin } from '../../core/geometry/source-skin'
import type { ReadHooks } from '../../io/files/read-hooks'
import { joinCloths } from '../../io/gltf/assemble'
import { heaviestInfluences } from '../../io/gltf/influences'
import { readBody } from '../../io/gltf/read-body'
import { convertFile } from './convert'
import { readMaterial, readMesh } from './exchange'
import type { BlenderContext } from './run-script'

export interface ConvertHooks extends ReadHooks {
  /** For the formats that Blender reads: which Blender, where it logs and what cancels it. */
  context?: BlenderContext
}

/** Reads every visible mesh as a group of its own, placed as Blender shows it and in Blender's units. */
export async function readConvertedSource(
  path: string,
  { dependOn, note, context }: ConvertHooks,
): Promise<SourceMesh> {
  const { folder, scene, linked } = await convertFile(path, 'source', context)
  for (const [file, sha256] of Object.entries(linked)) {
    dependOn(file)
    if (!sha256) note(`It links to ${file}, which is missing.`, 'textures')
  }
  for (const message of scene.notKept ?? []) note(message, 'not_kept')
  const cloths = scene.meshes.map((entry) => {
    const { mesh, skin } = readMesh(folder, entry)
    return skin ? withSourceSkin(mesh, heaviestInfluences([skin])) : mesh
  })
  if (cloths.every((cloth) => cloth.indices.length === 0))
    throw new InputError({ file: path, message: 'It has no visible mesh with faces.', fix: 'Unhide the garment.' })
  return {
    ...joinCloths(cloths),
    materials: await Promise.all(scene.materials.map((entry) => readMaterial(folder, entry, path))),
    bones: scene.bones.map((bone) => bone.name),
    groups: scene.meshes.map((entry) => entry.name),
    faceGroups: concat(cloths.map((cloth, group) => new Uint32Array(cloth.faceMaterials.length).fill(group))),
  }
}

export async function readConvertedBody(
  path: string,
  dependOn: (path: string) => void,
  context?: BlenderContext,
  corrections?: CharacterCorrections,
): Promise<Body> {
  const { folder, linked } = await convertFile(path, 'body', context)
  for (const file of Object.keys(linked)) dependOn(file)
  return readBody(join(folder, 'body.glb'), undefined, corrections).catch((error) => {
    throw error instanceof InputError ? new InputError({ ...error.problem, file: path }) : error
  })
}
