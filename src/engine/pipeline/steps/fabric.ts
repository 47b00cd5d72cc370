/** Dresses a drape in its fabric, as a mesh with a group and a UV island for each panel. */
import { DEFAULT_FABRIC_COLOR, type MdConfig } from '../../../shared/config/md'
import type { Material, SourceMesh } from '../../../shared/model'
import { layOut } from '../../../shared/pattern-layout'
import type { Draped } from '../../cloth/drape/drape'
import { LINEAR } from '../../core/render/color'
import { readTexture } from '../../io/image/read-image'

export async function fabricOf({ texture, fabric_color = DEFAULT_FABRIC_COLOR }: MdConfig): Promise<Material> {
  const plain = { name: 'Fabric', roughness: 0.9, metallic: 0, alphaMode: 'OPAQUE' } as const
  if (texture) return { ...plain, baseColor: [1, 1, 1, 1], baseColorTexture: await readTexture(texture) }
  const channel = (at: number): number => LINEAR[Number.parseInt(fabric_color.slice(at, at + 2), 16)]
  return { ...plain, baseColor: [channel(1), channel(3), channel(5), 1] }
}

/** The UV square is the sheet that the pattern's SVG shows. */
export function inFabric({ positions, indices, points, cut }: Draped, fabric: Material): SourceMesh {
  const { offsets, width, height } = layOut(cut.pattern)
  const side = Math.max(width, height)
  const uvs = cut.flat.map((value, i) => {
    const [x, y] = offsets[cut.pointPanels[i >> 1]]
    return (i % 2 === 0 ? x + value : y - value) / side
  })
  const faceGroups = new Uint32Array(indices.length / 3).map((_, face) => cut.pointPanels[points[face * 3]])
  return {
    ...{ positions, indices, wedges: points, uvs, faceGroups },
    faceMaterials: new Uint16Array(faceGroups.length),
    materials: [fabric],
    groups: cut.pattern.panels.map(({ name }) => name),
  }
}
