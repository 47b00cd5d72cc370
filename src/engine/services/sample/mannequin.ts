import type { Body, Material, Vec3 } from '../../../shared/model'
import { gather } from '../../core/geometry/cloth'
import { weldPositions } from '../../core/geometry/weld'
import { ease } from '../../core/mannequin/curves'
import { figure, hairline } from '../../core/mannequin/figure'
import { buildSkin } from '../../core/mannequin/rigging'
import { mannequinRig } from '../../core/mannequin/skeleton'
import { meshSurface } from '../../core/mannequin/surface'
import { weightsAt } from '../../core/mannequin/weights'
import { cutPanels } from './panels'

function finish(name: string, colour: Vec3, roughness: number): Material {
  return { name, baseColor: [...colour, 1], roughness, metallic: 0, alphaMode: 'OPAQUE' }
}

const SKIN = finish('Skin', [0.7, 0.47, 0.34], 0.55)
const HAIR = finish('Hair', [0.075, 0.04, 0.028], 0.5)
const UNDERWEAR = finish('Underwear', [0.16, 0.18, 0.22], 0.9)

const REGIONS = {
  hair: hairline,
  shorts: (x: number, _y: number, z: number) => Math.min(1.03 - z, z - 0.775 - 0.2 * Math.abs(x)),
  top: (_x: number, _y: number, z: number) => Math.min(1.355 - z, z - 1.215),
}

const fromFront = ([x, , z]: Vec3): [number, number] => [0.5 + x / 2, 1 - z / 2]

function enlargeHead([x, y, z]: Vec3): Vec3 {
  const scale = 1 + 1.5 * ease(1.5, 1.57, z)
  return [x * scale, y * scale, 1.5 + (z - 1.5) * scale]
}

/** The sample's body: one closed, skinned surface, with hair and underwear as materials on it. */
export async function buildMannequin(): Promise<Body> {
  const rig = mannequinRig()
  const surface = await meshSurface(figure, {
    inside: [0, 0, 1.1],
    cellSize: 0.0055,
    triangles: 11_800,
    magnify: enlargeHead,
    keepDetail: true,
  })
  const { materials, wedges, uvs, faceMaterials, ...panels } = cutPanels(surface, REGIONS, [
    { name: 'Skin', material: SKIN, within: { hair: false, shorts: false, top: false }, flatten: fromFront },
    { name: 'Hair', material: HAIR, within: { hair: true }, flatten: fromFront },
    { name: 'Underwear', material: UNDERWEAR, within: {}, flatten: fromFront },
  ])
  const { positions, remap } = weldPositions(panels.positions, 1e-6)
  const indices = gather(remap, 1, panels.indices)
  const skin = buildSkin(rig, positions, weightsAt)
  return { mesh: { positions, indices, wedges, uvs, faceMaterials, skin }, materials, rig }
}
