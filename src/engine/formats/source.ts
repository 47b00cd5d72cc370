import { extname } from 'node:path'
import { InputError } from '../../shared/errors'
import type { SourceMesh } from '../../shared/model'
import { needsBlender } from '../tools/blender/needs-blender'
import type { BlenderContext } from '../tools/blender/run-script'

export interface ReadHooks {
  /** Called with each side file that was read or looked for. */
  dependOn(path: string): void
  /** Called with what the user should know, such as a texture that is missing. */
  note(message: string): void
  /** For the formats that Blender reads: which Blender, where it logs and what cancels it. */
  context?: BlenderContext
}

/** Reads a garment mesh, choosing the reader by the file's extension. */
export async function readSource(path: string, hooks: ReadHooks): Promise<SourceMesh> {
  const extension = extname(path).toLowerCase()
  if (extension === '.obj') return (await import('./obj/read-obj')).readObj(path, hooks)
  if (extension === '.glb' || extension === '.gltf') {
    return (await import('./gltf/read-source')).readGltfSource(path, hooks)
  }
  if (needsBlender(path)) return (await import('../tools/blender/read-converted')).readConvertedSource(path, hooks)
  throw new InputError({
    file: path,
    message: `${extension ? `A ${extension} file` : 'A file without an extension'} cannot be read as a garment mesh.`,
    fix: 'Export the garment as OBJ, glTF, GLB or FBX.',
  })
}
