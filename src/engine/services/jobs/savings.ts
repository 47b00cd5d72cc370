import { readFile } from 'node:fs/promises'
import type { Saving } from '../../../shared/api/savings'
import type { ShippedFile } from '../../../shared/shipped'
import { withGltf } from '../../io/gltf/file'

function trianglesIn(path: string): Promise<number> {
  return withGltf(path, undefined, ({ json: { meshes = [], accessors = [] } }) =>
    meshes
      .flatMap((mesh) => mesh.primitives)
      .reduce((sum, { indices, attributes }) => sum + accessors[indices ?? attributes.POSITION].count / 3, 0),
  )
}

/** Counts what each level of detail and trimmed body saves. A file whose full form cannot be read is left out. */
export async function savingsOf(files: ShippedFile[]): Promise<Record<string, Saving>> {
  const savings: Record<string, Saving> = {}
  for (const { name, path, kind } of files.filter(({ kind }) => kind === 'lod' || kind === 'body')) {
    try {
      const fullTriangles: number =
        kind === 'lod'
          ? await trianglesIn(path.replace(/_lod\d+\.glb$/, '.glb'))
          : JSON.parse(await readFile(path.replace(/\.glb$/, '_mask.json'), 'utf8')).faces
      if (fullTriangles > 0) savings[name] = { triangles: await trianglesIn(path), fullTriangles }
    } catch {
      // The file's own row says that it is missing or was changed.
    }
  }
  return savings
}
