import type { Image } from '../image/image'
import { LINEAR, toSrgb } from './color'
import { shade } from './lighting'
import { drawOverlay } from './overlay'
import { VisibilityBuffer } from './raster'
import type { Rgb, Scene } from './scene'
import { Surface } from './surface'

export interface DrawOptions {
  width: number
  height: number
  /**
   * The samples along each side of a pixel, 2 by default. 1 is aliased and fastest, and more than 4 is not worth its
   * time.
   */
  samples?: number
  /** The background, which is a light grey studio backdrop by default. */
  background?: Rgb | 'transparent'
}

/**
 * A picture with depth and object buffers, which describe each pixel's nearest sample. Markers and the caption are not
 * in them.
 */
export interface Drawing extends Image {
  /** The distance behind the camera's target, negative in front of it, and `Infinity` on the background. */
  depth: Float32Array
  /** An index into the scene's `objects`, or -1 on the background. */
  objectIds: Int16Array
}

const BACKDROP_TOP: Rgb = [238, 240, 243]
const BACKDROP_BOTTOM: Rgb = [208, 212, 219]
/** Samples of one object that are this many pixels apart in depth lie on separate folds, and are shaded apart. */
const FOLD_PIXELS = 3

/** Draws a scene with no GPU and no system font. The same scene always gives the same bytes. */
export async function drawScene(scene: Scene, options: DrawOptions): Promise<Drawing> {
  const { width, height, samples = 2, background } = options
  const surfaces = await Promise.all(
    scene.objects.map((object) => Surface.of(object, scene.camera, width, height, samples)),
  )
  const raster = new VisibilityBuffer(width * samples, height * samples, samples)
  for (const surface of surfaces) raster.draw(surface)
  const drawing: Drawing = {
    width,
    height,
    data: backdrop(width, height, background),
    depth: new Float32Array(width * height).fill(Infinity),
    objectIds: new Int16Array(width * height).fill(-1),
  }
  const foldDepth = (FOLD_PIXELS * scene.camera.height) / height
  for (let y = 0; y < height; y++) resolveRow(raster, surfaces, foldDepth, drawing, y)
  drawOverlay(drawing, scene)
  return drawing
}

function backdrop(width: number, height: number, background: DrawOptions['background']): Uint8Array {
  const data = new Uint8Array(width * height * 4)
  if (background === 'transparent') return data
  const pixels = new Uint32Array(data.buffer)
  const top = background ?? BACKDROP_TOP
  const bottom = background ?? BACKDROP_BOTTOM
  for (let y = 0; y < height; y++) {
    for (let i = 0; i < 3; i++) data[y * width * 4 + i] = 0.5 + top[i] + ((bottom[i] - top[i]) * y) / height
    data[y * width * 4 + 3] = 255
    pixels.fill(pixels[y * width], y * width, (y + 1) * width)
  }
  return data
}

const lit = new Float64Array(3)

/** Averages each pixel's samples over the backdrop, shading again only where they leave one patch of surface. */
function resolveRow(
  raster: VisibilityBuffer,
  surfaces: Surface[],
  foldDepth: number,
  drawing: Drawing,
  y: number,
): void {
  const { faces, depths, firstFaces, samples, width: stride } = raster
  const { data, depth, objectIds, width } = drawing
  for (let x = 0; x < width; x++) {
    const pixel = y * width + x
    let red = 0
    let green = 0
    let blue = 0
    let covered = 0
    let shadedId = 0
    let shadedDepth = 0
    let object = 0
    let nearest = Infinity
    for (let row = y * samples; row < (y + 1) * samples; row++) {
      for (let column = x * samples; column < (x + 1) * samples; column++) {
        const id = faces[row * stride + column]
        if (id === 0) continue
        const sampleDepth = depths[row * stride + column]
        if (id !== shadedId) {
          const shadedObject = object
          for (object = 0; id >= firstFaces[object + 1]; ) object++
          const first = firstFaces[object]
          const samePatch = covered > 0 && object === shadedObject && Math.abs(sampleDepth - shadedDepth) < foldDepth
          if (!samePatch || !surfaces[object].alike(id - first, shadedId - first)) {
            shade(surfaces[object], id - first, column, row, lit)
            shadedDepth = sampleDepth
          }
          shadedId = id
        }
        if (sampleDepth < nearest) {
          nearest = sampleDepth
          objectIds[pixel] = object
        }
        red += lit[0]
        green += lit[1]
        blue += lit[2]
        covered++
      }
    }
    if (covered === 0) continue
    depth[pixel] = nearest
    const out = pixel * 4
    const behind = data[out + 3] === 0 ? 0 : samples * samples - covered
    const share = 1 / (covered + behind)
    data[out] = toSrgb((red + behind * LINEAR[data[out]]) * share)
    data[out + 1] = toSrgb((green + behind * LINEAR[data[out + 1]]) * share)
    data[out + 2] = toSrgb((blue + behind * LINEAR[data[out + 2]]) * share)
    data[out + 3] = (255 * (covered + behind)) / (samples * samples)
  }
}
