/** Which face each texel of an atlas belongs to, and the padding of the texels that belong to none. */

/** A texel whose middle is this many texels outside a face is baked with it, so that no sliver goes without. */
const SKIRT = 0.75
const OVERLAP_SIDE = 384

/** Calls `visit` with each run of texels in a row whose middles lie on a face, or within `skirt` texels of it. */
function eachRun(
  uvs: Float32Array,
  side: number,
  skirt: number,
  visit: (face: number, first: number, end: number) => void,
): void {
  const [xs, ys] = [new Float64Array(4), new Float64Array(4)]
  for (let face = 0; face * 6 < uvs.length; face++) {
    for (let corner = 0; corner < 4; corner++) {
      xs[corner] = uvs[face * 6 + (corner % 3) * 2] * side - 0.5
      ys[corner] = uvs[face * 6 + (corner % 3) * 2 + 1] * side - 0.5
    }
    const bottom = Math.min(side, Math.max(ys[0], ys[1], ys[2]) + skirt)
    for (let y = Math.max(0, Math.ceil(Math.min(ys[0], ys[1], ys[2]) - skirt)); y < bottom; y++) {
      let left = Infinity
      let right = -Infinity
      for (let edge = 0; edge < 3; edge++) {
        const from = (y - skirt - ys[edge]) / (ys[edge + 1] - ys[edge] || 1e-9)
        const to = (y + skirt - ys[edge]) / (ys[edge + 1] - ys[edge] || 1e-9)
        if (Math.max(from, to) < 0 || Math.min(from, to) > 1) continue
        const a = xs[edge] + Math.min(1, Math.max(0, from)) * (xs[edge + 1] - xs[edge])
        const b = xs[edge] + Math.min(1, Math.max(0, to)) * (xs[edge + 1] - xs[edge])
        left = Math.min(left, a, b)
        right = Math.max(right, a, b)
      }
      const [first, end] = [Math.max(0, Math.ceil(left - skirt)), Math.min(side, Math.ceil(right + skirt))]
      if (first < end) visit(face, y * side + first, y * side + end)
    }
  }
}

/** The face of each texel, or -1, in shared memory. `uvs` has two numbers a face corner. */
export function facesOfTexels(uvs: Float32Array, side: number): Int32Array {
  const faces = new Int32Array(new SharedArrayBuffer(side * side * 4)).fill(-1)
  for (const skirt of [SKIRT, 0]) eachRun(uvs, side, skirt, (face, first, end) => faces.fill(face, first, end))
  return faces
}

/** The faces that lie on an earlier face. */
export function overlappedFaces(uvs: Float32Array): number[] {
  const isTaken = new Uint8Array(OVERLAP_SIDE ** 2)
  const overlapped = new Set<number>()
  eachRun(uvs, OVERLAP_SIDE, 0, (face, first, end) => {
    for (let texel = first; texel < end; texel++) {
      if (isTaken[texel]) overlapped.add(face)
      isTaken[texel] = 1
    }
  })
  return [...overlapped]
}

/**
 * For each texel, the nearest that has a face, by steps along rows and columns. Padding the whole image this way keeps
 * the background out of every mip level.
 */
export function nearestTexels(faces: Int32Array, side: number): Uint32Array {
  const nearest = new Uint32Array(faces.length)
  const steps = new Uint16Array(faces.length)
  for (let texel = 0; texel < faces.length; texel++) {
    if (faces[texel] < 0) steps[texel] = 2 * side
    else nearest[texel] = texel
  }
  for (const way of [1, -1]) sweep(nearest, steps, side, way)
  return nearest
}

function sweep(nearest: Uint32Array, steps: Uint16Array, side: number, way: number): void {
  let texel = way > 0 ? 0 : steps.length - 1
  for (let row = 0; row < side; row++) {
    for (let column = 0; column < side; column++, texel += way) {
      if (steps[texel] === 0) continue
      const beside = column > 0 ? texel - way : texel
      const above = row > 0 ? texel - way * side : texel
      const from = steps[beside] < steps[above] ? beside : above
      if (steps[from] + 1 >= steps[texel]) continue
      steps[texel] = steps[from] + 1
      nearest[texel] = nearest[from]
    }
  }
}
