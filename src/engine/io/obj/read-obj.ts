import { readFile, stat } from 'node:fs/promises'
import type { ConcernId } from '../../../shared/concerns'
import { InputError } from '../../../shared/errors'
import { LIMITS } from '../../../shared/limits'
import type { Attributes, Cloth, SourceMesh } from '../../../shared/model'
import { gather } from '../../core/geometry/cloth'
import { shareWedges, withCornerValues } from '../../core/geometry/wedges'
import { refuseLfsPointer } from '../files/lfs'
import type { ReadHooks } from '../files/read-hooks'
import { type ObjData, parseObj } from './parse-obj'
import { readMaterials, type UvPlacement } from './read-materials'
import { type Triangles, triangulate } from './triangulate'

const LFS_POINTER_BYTES = 1024

/** Reads an OBJ with its materials, keeping the file's own vertices and the order of its faces. */
export async function readObj(path: string, hooks: ReadHooks): Promise<SourceMesh> {
  const stats = await stat(path).catch(() => undefined)
  if (!stats?.isFile()) throw new InputError({ file: path, message: 'There is no such file.', fix: 'Check the path.' })
  if (stats.size > LIMITS.sourceBytes) {
    throw new InputError({ file: path, message: 'The file is over 1 GB.', fix: 'Export a lighter mesh.' })
  }
  const obj = parseObj(path)
  if (obj.triangleCount === 0) {
    if (stats.size < LFS_POINTER_BYTES) refuseLfsPointer(path, await readFile(path))
    const noFaces = obj.positions.length ? 'The file has vertices but no faces.' : 'The file holds no OBJ mesh.'
    const message = stats.size === 0 ? 'The file is empty.' : noFaces
    throw new InputError({ file: path, message, fix: 'Export the garment again, with its patterns selected.' })
  }
  const notes = new Map<string, ConcernId | undefined>(obj.notes.map((message) => [message, undefined]))
  const triangles = triangulate(obj)
  const { materials, transforms, faceMaterials } = await readMaterials(path, obj, triangles, {
    dependOn: hooks.dependOn,
    note: (message, concern) => notes.set(message, concern),
  })
  for (const [message, concern] of notes) hooks.note(message, concern)
  const { indices, cornerUvs, faceGroups } = triangles
  const given = { positions: obj.positions, indices, wedges: cornerUvs, uvs: obj.uvs, faceMaterials }
  const attributes = cornerAttributes(obj, triangles)
  const cloth = Object.keys(attributes).length > 0 ? withCornerValues(given, attributes) : shareWedges(given)
  if (obj.uvs.length > 2) placeUvs(cloth, transforms)
  // Some exporters write "d 0" for solid, and no garment is meant to be wholly invisible.
  if (faceMaterials.every((material) => materials[material].baseColor[3] === 0)) {
    for (const material of materials)
      Object.assign(material, { alphaMode: 'OPAQUE', baseColor: material.baseColor.with(3, 1) })
  }
  return { ...cloth, materials, groups: obj.groups, faceGroups }
}

function cornerAttributes({ normals, colours, positions }: ObjData, { indices, cornerNormals }: Triangles): Attributes {
  const attributes: Attributes = {}
  if (cornerNormals.some(Boolean)) attributes.NORMAL = { size: 3, values: gather(normals, 3, cornerNormals) }
  if (!colours) return attributes
  // OBJ's vertex colours are sRGB, up to 1 or up to 255, and glTF's are linear. A vertex with none is white.
  const white = colours.some((value) => value > 2) ? 255 : 1
  const linear = positions.map((_, i) => {
    const value = colours[i] >= 0 ? colours[i] / white : 1
    return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4
  })
  return { ...attributes, COLOR_0: { size: 3, values: gather(linear, 3, indices) } }
}

/** Applies each material's repeat and offset, and turns v to run down the image. Wedges come in order of first use. */
function placeUvs({ wedges, uvs, faceMaterials }: Cloth, transforms: UvPlacement[]): void {
  let next = 0
  for (let corner = 0; corner < wedges.length; corner++) {
    if (wedges[corner] !== next) continue
    const { scale, offset } = transforms[faceMaterials[(corner / 3) | 0]]
    uvs[next * 2] = uvs[next * 2] * scale[0] + offset[0]
    uvs[next * 2 + 1] = 1 - (uvs[next * 2 + 1] * scale[1] + offset[1])
    next++
  }
}
