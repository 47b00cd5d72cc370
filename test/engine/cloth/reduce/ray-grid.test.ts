import fc from 'fast-check'
import { expect, it } from 'vitest'
import { crossingsAlong } from '../../../../src/engine/cloth/reduce/ray-grid'
import { rayDistance, trianglesOf } from '../../../helpers/brute-force'

const SEED = 20

/** The grid's rays as points in the plane across the axis: a lattice that leans by 0.29 and is shifted by 0.382. */
function latticeOver(triangles, axis, pitch) {
  const [left, top] = [1, 2].map((turn) => Math.min(...triangles.flat().map((point) => point[(axis + turn) % 3])))
  const points = []
  for (let row = 130; row < 180; row++) {
    for (let column = 0; column < 30; column++) {
      const [x, y] = [column - 0.382, row - 0.382 - 512 * 0.29]
      const scale = pitch / (1 + 0.29 ** 2)
      const point = [0, 0, 0]
      point[axis] = -1
      point[(axis + 1) % 3] = left + (x - 0.29 * y) * scale
      point[(axis + 2) % 3] = top + (y + 0.29 * x) * scale
      points.push(point)
    }
  }
  return points
}

it(`finds the crossings that testing every ray against every face finds (seed ${SEED})`, () => {
  const coordinate = fc.noBias(fc.integer({ min: 0, max: 1e6 })).map((value) => value / 1e6)
  const soup = fc.array(coordinate, { minLength: 90, maxLength: 90 })
  const property = fc.property(
    soup,
    fc.integer({ min: 0, max: 2 }),
    fc.constantFrom(0.06, 0.3),
    (values, axis, pitch) => {
      const mesh = { positions: Float32Array.from(values), indices: Uint32Array.from({ length: 30 }, (_, i) => i) }
      const triangles = trianglesOf(mesh)
      const direction = [0, 1, 2].map((i) => +(i === axis))
      const inOrder = (rays) => rays.filter((ray) => ray.length > 0).sort((a, b) => a[0].depth - b[0].depth)
      const expected = inOrder(
        latticeOver(triangles, axis, pitch).map((origin) =>
          triangles
            .map((triangle, face) => ({ face, depth: rayDistance([triangle], origin, direction) - 1 }))
            .filter(({ depth }) => depth < Infinity)
            .sort((a, b) => a.depth - b.depth),
        ),
      ).flat()
      const found = inOrder(crossingsAlong(mesh, axis, pitch)).flat()
      expect(expected.length).toBeGreaterThan(0)
      expect(found.map(({ face }) => face)).toEqual(expected.map(({ face }) => face))
      for (const [i, { depth }] of found.entries()) expect(Math.abs(depth - expected[i].depth)).toBeLessThan(0.001)
    },
  )
  fc.assert(property, { seed: SEED, numRuns: 12 })
})
