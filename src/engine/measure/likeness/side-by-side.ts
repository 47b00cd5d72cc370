import type { Image } from '../../core/image/image'
import { drawScene } from '../../core/render/draw'
import type { Scene } from '../../core/render/scene'

const SIDE = 520

/** Draws scenes in a row. */
export async function sideBySide(scenes: Scene[]): Promise<Image> {
  const width = SIDE * scenes.length
  const data = new Uint8Array(width * SIDE * 4)
  for (const [index, scene] of scenes.entries()) {
    const drawing = await drawScene(scene, { width: SIDE, height: SIDE })
    for (let row = 0; row < SIDE; row++) {
      data.set(drawing.data.subarray(row * SIDE * 4, (row + 1) * SIDE * 4), (row * width + index * SIDE) * 4)
    }
  }
  return { width, height: SIDE, data }
}
