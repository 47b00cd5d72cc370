import { extname } from 'node:path'
import { counted } from '../../../shared/counted'
import { InputError } from '../../../shared/errors'
import type { SourceMesh } from '../../../shared/model'
import { gather, selectFaces } from '../../core/geometry/cloth'
import { findInvisibleFaces, visibleFaces } from '../../core/render/invisible-faces'
import { needsBlender } from '../blender/needs-blender'
import type { ConvertHooks } from '../blender/read-converted'

/** Reads a garment mesh, without its fully transparent faces. */
export async function readSource(path: string, hooks: ConvertHooks): Promise<SourceMesh> {
  const source = await readByExtension(path, hooks)
  const invisible = await findInvisibleFaces(source, source.materials)
  if (!invisible) return source
  const faces = visibleFaces(invisible)
  hooks.note(`Fully transparent faces are not cloth: ${counted(invisible.length - faces.length, 'triangle')} left out.`)
  return { ...source, ...selectFaces(source, faces).cloth, faceGroups: gather(source.faceGroups, 1, faces) }
}

async function readByExtension(path: string, hooks: ConvertHooks): Promise<SourceMesh> {
  const extension = extname(path).toLowerCase()
  if (extension === '.obj') return (await import('../../io/obj/read-obj')).readObj(path, hooks)
  if (extension === '.glb' || extension === '.gltf') {
    return (await import('../../io/gltf/read-source')).readGltfSource(path, hooks)
  }
  if (needsBlender(path)) return (await import('../blender/read-converted')).readConvertedSource(path, hooks)
  throw new InputError({
    file: path,
    message: `${extension ? `A ${extension} file` : 'A file without an extension'} cannot be read as a garment mesh.`,
    fix: 'Export the garment as OBJ, glTF, GLB or FBX.',
  })
}
