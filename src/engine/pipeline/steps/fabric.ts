/** Dresses a drape in its fabric, as a mesh with a group and a UV island for each panel. */
import { DEFAULT_FABRIC_COLOR, type MdConfig } from '../../../shared/config/md'
import type { Material, SourceMesh } from '../../../shared/model'
import { type Pattern, panelBounds } from '../../../shared/pattern'
import { layOut } from '../../../shared/pattern-layout'
import type { Draped } from '../../cloth/drape/drape'
import { encodePng } from '../../core/image/image'
import { LINEAR } from '../../core/render/color'
import { readTexture } from '../../io/image/read-image'

const PRINT_PIXELS = 512
const FLAX = Uint8Array.of(226, 200, 138, 255)
const DYE = Uint8Array.of(30, 24, 22, 255)

export async function fabricOf({ texture, fabric_color = DEFAULT_FABRIC_COLOR }: MdConfig): Promise<Material> {
  const plain = { name: 'Fabric', roughness: 0.9, metallic: 0, alphaMode: 'OPAQUE' } as const
  if (texture) return { ...plain, baseColor: [1, 1, 1, 1], baseColorTexture: await readTexture(texture) }
  const channel = (at: number): number => LINEAR[Number.parseInt(fabric_color.slice(at, at + 2), 16)]
  return { ...plain, baseColor: [channel(1), channel(3), channel(5), 1] }
}

/** The pattern's own stripes on flax. It is the plain fabric if the config names one, or the pattern has no stripes. */
export async function printedFabric(pattern: Pattern, md: MdConfig, plain: Material): Promise<Material> {
  if (md.texture || md.fabric_color || !pattern.panels.some(({ stripes }) => stripes)) return plain
  const { offsets, width, height } = layOut(pattern)
  const pixel = (metres: number): number => Math.round((metres / Math.max(width, height)) * PRINT_PIXELS)
  const data = Buffer.alloc(PRINT_PIXELS ** 2 * 4, FLAX)
  pattern.panels.forEach((panel, index) => {
    const [x, y] = offsets[index]
    const { min, max } = panelBounds(panel)
    const [left, right] = [pixel(x + min[0]) - 2, pixel(x + max[0]) + 2]
    for (const [low, high] of panel.stripes ?? []) {
      for (let row = pixel(y - high); row < pixel(y - low); row++) {
        data.fill(DYE, (row * PRINT_PIXELS + left) * 4, (row * PRINT_PIXELS + right) * 4)
      }
    }
  })
  const bytes = await encodePng({ width: PRINT_PIXELS, height: PRINT_PIXELS, data })
  return { ...plain, baseColor: [1, 1, 1, 1], baseColorTexture: { name: 'stripes', mimeType: 'image/png', bytes } }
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
