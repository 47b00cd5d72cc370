/** How much two garments differ in shaded pictures, with their exported normals, colour and normal maps. */
import type { Garment, Vec3 } from '../../../shared/model'
import { concat } from '../../core/geometry/cloth'
import { boundsOf } from '../../core/geometry/mesh'
import type { Image } from '../../core/image/image'
import { frameBounds } from '../../core/render/camera'
import { drawScene } from '../../core/render/draw'
import { Relief } from '../../core/render/relief'
import type { Camera, SceneObject } from '../../core/render/scene'

export type Drawn = Pick<Garment, 'materials'> & { parts: Pick<Garment['parts'][number], 'mesh'>[] }

/** From the front, the back and both sides, each a little turned and raised so that no panel is seen edge-on. */
export const VIEWS: Vec3[] = [
  [0.25, -1, 0.15],
  [-0.25, 1, 0.15],
  [1, 0.25, 0.15],
  [-1, -0.25, 0.15],
]

export interface PictureDifference {
  /** The mean over all views. */
  difference: number
  views: { camera: Camera; difference: number }[]
}

/** Draws both garments from each of `VIEWS`, `side` pixels square, and gives their `imageDifference`. */
export async function pictureDifference(dense: Drawn, reduced: Drawn, side = 256): Promise<PictureDifference> {
  const bounds = boundsOf(concat(dense.parts.map(({ mesh }) => mesh.positions)))
  const scenes = [await sceneObjects(dense), await sceneObjects(reduced)]
  const views: PictureDifference['views'] = []
  for (const from of VIEWS) {
    const camera = frameBounds(bounds, from, 1)
    const [before, after] = await Promise.all(
      scenes.map((objects) => drawScene({ objects, camera }, { width: side, height: side, background: 'transparent' })),
    )
    views.push({ camera, difference: imageDifference(before, after) })
  }
  return { difference: views.reduce((sum, view) => sum + view.difference, 0) / views.length, views }
}

export function sceneObjects({ parts, materials }: Drawn): Promise<SceneObject[]> {
  return Promise.all(parts.map(async ({ mesh }) => ({ mesh, materials, relief: await Relief.of(mesh, materials) })))
}

/**
 * The mean difference, from 0 to 1, over the pixels that either image covers. Both have a transparent background.
 * Where both cover a pixel their sRGB channels are compared, and what only one covers counts in full.
 */
export function imageDifference({ data: first }: Image, { data: second }: Image): number {
  let [difference, covered] = [0, 0]
  for (let at = 0; at < first.length; at += 4) {
    const both = Math.min(first[at + 3], second[at + 3])
    const either = Math.max(first[at + 3], second[at + 3])
    let channels = 0
    for (let i = at; i < at + 3; i++) channels += Math.abs(first[i] - second[i])
    difference += either - both + (both * channels) / (3 * 255)
    covered += either
  }
  return covered && difference / covered
}
