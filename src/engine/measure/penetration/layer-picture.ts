import { frameName } from '../../../shared/plain-names'
import { encodePng } from '../../core/image/image'
import { drawScene } from '../../core/render/draw'
import type { SceneObject } from '../../core/render/scene'
import type { LayerCrossing, LayerMeter } from './layer-meter'
import { CLOTH, POKE_COLOR, SIZE, SKIN, VIEW_HEIGHT } from './picture-task'

/** A PNG of the meter's current pose, aimed at a crossing, with the inner garment red where it shows. */
export async function drawCrossing(meter: LayerMeter, crossing: LayerCrossing, frame: string): Promise<Uint8Array> {
  const caption = frameName(frame)
  const { at = [0, 0, 1], outward = [0, -1, 0] } = crossing.deepest ?? {}
  const cloths = meter.meshes.map((mesh, garment): SceneObject => {
    const color = CLOTH[garment % CLOTH.length]
    if (garment !== crossing.inner) return { mesh, color }
    const faceColors = new Uint8Array(mesh.indices.length).map(
      (_, i) => (crossing.faces.has((i / 3) | 0) ? POKE_COLOR : color)[i % 3],
    )
    return { mesh, color, faceColors }
  })
  const objects = [{ mesh: meter.scene.solid.mesh, color: SKIN }, ...cloths]
  return encodePng(
    await drawScene(
      { objects, camera: { target: at, from: [outward[0], outward[1], outward[2] / 2], height: VIEW_HEIGHT }, caption },
      SIZE,
    ),
  )
}
