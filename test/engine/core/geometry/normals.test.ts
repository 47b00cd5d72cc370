import { expect, it } from 'vitest'
import { pointAt } from '../../../../src/engine/core/geometry/mesh'
import { shadingNormals, splitFolds } from '../../../../src/engine/core/geometry/normals'

/** Two faces that meet along a ridge from vertex 0 to vertex 1, each with its own wedges. */
function roof(indices, drop) {
  return {
    positions: Float32Array.of(0, 0, 0, 0, 1, 0, -1, 0, -drop, 1, 0, -drop),
    indices: Uint32Array.from(indices),
    wedges: Uint32Array.of(0, 1, 2, 3, 4, 5),
    uvs: new Float32Array(12),
    faceMaterials: new Uint16Array(2),
  }
}

const heights = (normals, wedges) => wedges.map((wedge) => pointAt(normals, wedge)[2])

it('shades each layer of a knife pleat as flat cloth', () => {
  const pleat = { ...roof([0, 1, 2, 1, 0, 3], 20), wedges: Uint32Array.of(0, 1, 2, 1, 0, 3) }
  const split = splitFolds(pleat)
  const normals = shadingNormals(split)
  expect(Array.from(split.wedges, (wedge) => Math.round(normals[wedge * 3]))).toEqual([-1, -1, -1, 1, 1, 1])
})

it('is smooth across a UV seam', () => {
  for (const drop of [0.2, 2])
    expect(heights(shadingNormals(roof([0, 1, 2, 1, 0, 3], drop)), [0, 1, 3, 4])).toEqual([1, 1, 1, 1])
})

it("follows a flipped panel's own winding, and does not cancel out along its seam", () => {
  expect(heights(shadingNormals(roof([0, 1, 2, 0, 1, 3], 0.2)), [0, 1, 3, 4])).toEqual([1, 1, -1, -1])
})

it('gives unit normals to faces with no area', () => {
  const normals = shadingNormals({ ...roof([0, 1, 2, 1, 0, 3], 0), positions: new Float32Array(12) })
  for (let wedge = 0; wedge < 6; wedge++) expect(Math.hypot(...pointAt(normals, wedge))).toBe(1)
})
