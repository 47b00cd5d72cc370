import type { Body, Garment, Vec3 } from '../../../shared/model'
import type { Image } from '../../formats/image'
import { boundsOf, mergeMeshes } from '../../geometry/mesh'
import { frameBounds } from '../../render/camera'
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
