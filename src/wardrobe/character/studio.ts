/** The fixed cameras and the look of a character's pictures. A camera depends on the posed body alone. */

import { Deformer } from '../../engine/core/geometry/deformer'
import { boundsOf } from '../../engine/core/geometry/mesh'
import { wholeBody } from '../../engine/core/geometry/whole-body'
import { frameBounds } from '../../engine/core/render/camera'
import { type Drawing, type DrawOptions, drawScene } from '../../engine/core/render/draw'
import type { Camera, SceneObject } from '../../engine/core/render/scene'
import type { Body, Garment, Pose, Vec3 } from '../../shared/model'
import type { View } from '../../shared/wardrobe/records'

export const VIEW_SIZE = { width: 768, height: 1152 }

export const EYES: Record<View, Vec3> = {
  front: [0, -1, 0],
  side: [1, 0, 0],
  back: [0, 1, 0],
  three_quarter: [0.64, -0.77, 0],
}

/** Cloth this far behind its surroundings is as dark as it gets; much farther, it is another surface. */
const FOLD_DEPTH = 0.03
const FOLD_DARKNESS = 0.35
const FOLD_REACHES = [0.01, 0.024]

/** A character is drawn with its hair, eyes and clothes. */
export function posedBody(body: Body, pose: Pose): SceneObject {
  const { mesh, materials, rig } = wholeBody(body)
  return { mesh: { ...mesh, positions: new Deformer(rig, pose).mesh(mesh) }, materials }
}

/** With its corrective shapes, and its swinging cloth at rest in a stance or where a clip has left it. */
export function posedGarment({ parts, materials }: Garment, { rig }: Body, pose: Pose): SceneObject[] {
  const deformer = new Deformer(rig, pose)
  return parts.map((part) => ({ mesh: { ...part.mesh, positions: deformer.part(part) }, materials }))
}

/** All views share one scale, so that they line up side by side. */
export function cameraOf(body: SceneObject, view: View): Camera {
  const bounds = boundsOf(body.mesh.positions)
  const framed = (from: Vec3): Camera => frameBounds(bounds, from, VIEW_SIZE.width / VIEW_SIZE.height)
  return { ...framed(EYES[view]), height: Math.max(framed(EYES.front).height, framed(EYES.side).height) }
}

export async function drawShaded(objects: SceneObject[], camera: Camera, options: DrawOptions): Promise<Drawing> {
  const drawing = await drawScene({ objects, camera }, options)
  shadeFolds(drawing, drawing.height / camera.height)
  return drawing
}

/** Ambient occlusion from depth: a pixel darkens where the two sides of it are, on average, nearer the camera. */
function shadeFolds({ width, height, data, depth }: Drawing, pixelsPerMetre: number): void {
  const offsets = FOLD_REACHES.flatMap((reach, ring) =>
    [0, 1, 2].map((step) => {
      const angle = ((step + ring / 2 + 0.25) * Math.PI) / 3
      return (
        Math.round(Math.sin(angle) * reach * pixelsPerMetre) * width +
        Math.round(Math.cos(angle) * reach * pixelsPerMetre)
      )
    }),
  )
  const margin = Math.max(...offsets.map(Math.abs))
  for (let pixel = margin; pixel < width * height - margin; pixel++) {
    const own = depth[pixel]
    if (own === Infinity) continue
    let hidden = 0
    for (const offset of offsets) {
      const hollow = (own - (depth[pixel - offset] + depth[pixel + offset]) / 2) / FOLD_DEPTH
      if (hollow > 0) hidden += (2 * hollow) / (1 + hollow * hollow)
    }
    const light = 1 - (FOLD_DARKNESS * hidden) / offsets.length
    for (let at = pixel * 4; at < pixel * 4 + 3; at++) data[at] = data[at] * light + 0.5
  }
}
