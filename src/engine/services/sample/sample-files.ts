import { basename, dirname, extname, join } from 'node:path/posix'
import type { Body, Clip, Rig, SourceMesh } from '../../../shared/model'
import { writeGlb } from '../../io/gltf/write-glb'
import { textureFileName, writeObj } from '../../io/obj/write-obj'
import { buildSkirt, buildStiffSkirt, buildTrousers, buildTShirt } from './clothes'
import { SAMPLE_CONFIGS } from './configs'
import { buildMannequin } from './mannequin'
import { buildMotions } from './motions'

/** The files' contents by path, with forward slashes. */
type Files = Record<string, Uint8Array | string>

const GARMENTS = { tshirt: buildTShirt, trousers: buildTrousers, skirt: buildSkirt, stiff_skirt: buildStiffSkirt }

export function bodyGlb({ rig, mesh, materials }: Body): Promise<Uint8Array> {
  return writeGlb({ rig, meshes: [{ name: 'Body', mesh, skin: mesh.skin }], materials })
}

export function clipPackGlb(rig: Rig, clips: Clip[]): Promise<Uint8Array> {
  return writeGlb({ rig, meshes: [], materials: [], clips })
}

/** An OBJ at `path`, with its MTL and textures beside it. `scale` takes the mesh's units to the file's. */
export function objFiles(path: string, source: SourceMesh, scale: number): Files {
  const mtlName = `${basename(path, extname(path))}.mtl`
  const { obj, mtl } = writeObj({ ...source, positions: source.positions.map((value) => value * scale) }, mtlName)
  const files: Files = { [path]: obj, [join(dirname(path), mtlName)]: mtl }
  for (const { baseColorTexture: texture } of source.materials) {
    if (texture) files[join(dirname(path), textureFileName(texture))] = texture.bytes
  }
  return files
}

/** Every file of the sample workspace. They are the same bytes each time. */
export async function buildSampleFiles(): Promise<Files> {
  const body = await buildMannequin()
  const files: Files = {
    'bodies/mannequin.glb': await bodyGlb(body),
    'anim/UAL1.glb': await clipPackGlb(body.rig, buildMotions(body.rig)),
  }
  for (const [name, build] of Object.entries(GARMENTS)) {
    Object.assign(files, objFiles(`garments/${name}.obj`, await build(), 1000))
  }
  for (const [name, text] of Object.entries(SAMPLE_CONFIGS)) files[`configs/${name}.json`] = text
  return files
}
