import type { Mesh, SourceMesh } from '../../../shared/model'
import { boundsOf } from '../../core/geometry/mesh'
import { encodePng } from '../../core/image/image'
import { frameBounds } from '../../core/render/camera'
import { drawScene } from '../../core/render/draw'
import type { Rgb } from '../../core/render/scene'

const SIZE = 1000
const SKIN: Rgb = [214, 170, 140]
const PAPER: Rgb = [255, 255, 255]

/** The whole body from the front with no perspective, so that a row of pixels is one height. */
export async function frontSnapshot(body: Mesh, garment: SourceMesh): Promise<Uint8Array> {
  const objects = [
    { mesh: body, color: SKIN },
    { mesh: garment, materials: garment.materials },
  ]
  const camera = frameBounds(boundsOf(body.positions), [0, -1, 0], 1)
  return encodePng(await drawScene({ objects, camera }, { width: SIZE, height: SIZE, samples: 1, background: PAPER }))
}
