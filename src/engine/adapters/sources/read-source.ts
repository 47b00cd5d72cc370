import { extname } from 'node:path'
import { InputError } from '../../../shared/errors'
import type { SourceMesh } from '../../../shared/model'
import { needsBlender } from '../blender/needs-blender'
import type { ConvertHooks } from '../blender/read-converted'

/** Reads a garment mesh, choosing the reader by the file's extension. */
export async function readSource(path: string, hooks: ConvertHooks): Promise<SourceMesh> {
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
