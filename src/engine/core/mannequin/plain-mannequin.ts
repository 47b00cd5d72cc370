import type { Body } from '../../../shared/model'
import { figure } from './figure'
import { buildSkin } from './rigging'
import { mannequinRig } from './skeleton'
import { meshSurface } from './surface'
import { weightsAt } from './weights'

let built: Promise<Body> | undefined

/** The mannequin as a coarse, bare body to fit cloth on. It is built once, and must not be changed. */
export function plainMannequin(): Promise<Body> {
  built ??= meshSurface(figure, { inside: [0, 0, 1.1], cellSize: 0.012, triangles: 4000 }).then((surface) => {
    const rig = mannequinRig()
    const mesh = {
      ...surface,
      wedges: new Uint32Array(surface.indices.length),
      uvs: new Float32Array(2),
      faceMaterials: new Uint16Array(surface.indices.length / 3),
      skin: buildSkin(rig, surface.positions, weightsAt),
    }
    return { rig, mesh, materials: [] }
  })
  return built
}
