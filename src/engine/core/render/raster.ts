import type { Surface } from './surface'

/**
 * The visibility buffer: which face is nearest at each sample of a picture. Shading comes later, once for each pixel.
 */
export class VisibilityBuffer {
  /** The face seen at each sample, counted through all the surfaces from 1. Zero is the background. */
  readonly faces: Int32Array
  readonly depths: Float32Array
  /** The number of each surface's first face, and then of the face after the last. */
  readonly firstFaces = [1]

  /** `width` and `height` are in samples, of which a pixel has `samples` each way. */
  constructor(
    readonly width: number,
    readonly height: number,
    readonly samples: number,
  ) {
    this.faces = new Int32Array(width * height)
    this.depths = new Float32Array(width * height).fill(Infinity)
  }

  draw(surface: Surface): void {
    const { indices, points } = surface
    const first = this.firstFaces[this.firstFaces.length - 1]
    for (let face = 0; face * 3 < indices.length; face++) {
      const a = indices[face * 3] * 3
      const b = indices[face * 3 + 1] * 3
      const c = indices[face * 3 + 2] * 3
      const upper = points[a + 1] <= points[b + 1] ? a : b
      const lower = a + b - upper
      if (points[c + 1] < points[upper + 1]) this.drawFace(surface, face, first + face, c, upper, lower)
      else if (points[c + 1] < points[lower + 1]) this.drawFace(surface, face, first + face, upper, c, lower)
      else this.drawFace(surface, face, first + face, upper, lower, c)
    }
    this.firstFaces.push(first + indices.length / 3)
  }

  /** An edge is always walked from its upper end, so the two faces that share it leave no crack. */
  private drawFace(surface: Surface, face: number, id: number, top: number, middle: number, bottom: number): void {
    const { width, faces, depths } = this
    const { points } = surface
    const y0 = points[top + 1]
    const y1 = points[middle + 1]
    const y2 = points[bottom + 1]
    const firstRow = Math.max(0, Math.ceil(y0 - 0.5))
    const endRow = Math.min(this.height, Math.ceil(y2 - 0.5))
    if (!(firstRow < endRow)) return
    const x0 = points[top]
    const x1 = points[middle]
    const x2 = points[bottom]
    const area = (x1 - x0) * (y2 - y0) - (y1 - y0) * (x2 - x0)
    if (area === 0 || Math.max(x0, x1, x2) < 0 || Math.min(x0, x1, x2) > width) return
    const z0 = points[top + 2]
    const depthAcross = ((points[middle + 2] - z0) * (y2 - y0) - (points[bottom + 2] - z0) * (y1 - y0)) / area
    const depthDown = ((points[bottom + 2] - z0) * (x1 - x0) - (points[middle + 2] - z0) * (x2 - x0)) / area
    const longSlope = (x2 - x0) / (y2 - y0)
    const upperSlope = (x1 - x0) / (y1 - y0)
    const lowerSlope = (x2 - x1) / (y2 - y1)
    const opaque = !surface.seeThrough || surface.finish(face).alphaMode === 'OPAQUE'
    for (let row = firstRow | 0; row < endRow; row++) {
      const y = row + 0.5
      const long = x0 + (y - y0) * longSlope
      const short = y < y1 ? x0 + (y - y0) * upperSlope : x1 + (y - y1) * lowerSlope
      const left = Math.ceil(Math.min(long, short) - 0.5)
      const right = Math.ceil(Math.max(long, short) - 0.5)
      const start = left < 0 ? 0 : left < width ? left | 0 : width
      const end = row * width + (right < 0 ? 0 : right < width ? right | 0 : width)
      let depth = z0 + (start + 0.5 - x0) * depthAcross + (y - y0) * depthDown
      for (let sample = row * width + start; sample < end; sample++, depth += depthAcross) {
        if (depth < depths[sample] && (opaque || this.covers(surface, face, sample - row * width, row))) {
          depths[sample] = depth
          faces[sample] = id
        }
      }
    }
  }

  /**
   * Whether a face covers a sample. A blended face covers a share of each pixel's samples, so faces need no sorting.
   */
  private covers(surface: Surface, face: number, column: number, row: number): boolean {
    const { samples } = this
    surface.locate(face, column, row)
    return surface.covers(((row % samples) * samples + (column % samples) + 0.5) / (samples * samples))
  }
}
