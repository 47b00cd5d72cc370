import type { Body, Garment, Pose, Vec3 } from '../../../shared/model'
import { Deformer } from '../../core/geometry/deformer'
import { boundsOf } from '../../core/geometry/mesh'
import { wholeBody } from '../../core/geometry/whole-body'
import type { Image } from '../../core/image/image'
import { frameBounds } from '../../core/render/camera'
import { drawScene } from '../../core/render/draw'
import type { Rgb, SceneObject } from '../../core/render/scene'

const VIEW = { width: 320, height: 512 }
/** The two view directions: from the front and from behind, each a little to one side. */
const EYES: Vec3[] = [
  [0.45, -1, 0.1],
  [-0.45, 1, 0.1],
]
/** The backdrop is far from both white and black, so that a changed outline counts as a difference on any cloth. */
const BACKDROP: Rgb = [104, 120, 146]
const SKIN: Rgb = [226, 196, 172]

/** Two views side by side. The camera follows the body alone, so a changed garment cannot move it. */
export async function drawOutfit(body: Body, garments: Garment[], pose: Pose): Promise<Image> {
  const deformer = new Deformer(body.rig, pose)
  const { mesh } = wholeBody(body)
  const positions = deformer.mesh(mesh)
  const objects: SceneObject[] = [
    { mesh: { positions, indices: mesh.indices }, color: SKIN },
    ...garments.flatMap(({ parts, materials }) =>
      parts.map((part) => ({ mesh: { ...part.mesh, positions: deformer.part(part) }, materials })),
    ),
  ]
  const width = VIEW.width * EYES.length
  const data = new Uint8Array(width * VIEW.height * 4)
  const rowBytes = VIEW.width * 4
  for (const [column, from] of EYES.entries()) {
    const camera = frameBounds(boundsOf(positions), from, VIEW.width / VIEW.height)
    const view = await drawScene({ objects, camera }, { ...VIEW, background: BACKDROP })
    for (let row = 0; row < VIEW.height; row++)
      data.set(view.data.subarray(row * rowBytes, (row + 1) * rowBytes), (row * EYES.length + column) * rowBytes)
  }
  return { width, height: VIEW.height, data }
}
