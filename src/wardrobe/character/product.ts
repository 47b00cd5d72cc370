import { boundsOf, mergeMeshes } from '../../engine/core/geometry/mesh'
import type { Image } from '../../engine/core/image/image'
import { frameBounds } from '../../engine/core/render/camera'
import type { Body, Garment, Vec3 } from '../../shared/model'
import { defaultPose, poseOf } from './poses'
import { drawShaded, posedGarment } from './studio'

const SIZE = 512
const EYE: Vec3 = [0.25, -1, 0.15]

/** The garment as it hangs on the body, without the body, on a transparent ground. */
export async function drawProduct(body: Body, garment: Garment): Promise<Image> {
  const objects = posedGarment(garment, body, await poseOf(body, { pose: defaultPose(body), anim_packs: [] }))
  const bounds = boundsOf(mergeMeshes(objects.map(({ mesh }) => mesh)).positions)
  return drawShaded(objects, frameBounds(bounds, EYE, 1), { width: SIZE, height: SIZE, background: 'transparent' })
}
