import fc from 'fast-check'
import { expect, test } from 'vitest'
import { weldPositions } from '../../../../src/engine/core/geometry/weld'

function weldByBruteForce(points, tolerance) {
  const kept = []
  return points.map((point) => {
    const near = (other) => point.reduce((sum, value, axis) => sum + (value - other[axis]) ** 2, 0) <= tolerance ** 2
    const match = kept.findIndex(near)
    return match >= 0 ? match : kept.push(point) - 1
  })
}

test('agrees with brute force on clusters that straddle cell borders', () => {
  const coordinate = fc.integer({ min: -25, max: 25 }).map((step) => step * 0.37)
  const jitter = fc.array(fc.tuple(...Array(3).fill(fc.integer({ min: -9, max: 9 }))), { minLength: 1, maxLength: 12 })
  const clusters = fc.array(fc.tuple(fc.tuple(coordinate, coordinate, coordinate), jitter), { maxLength: 12 })
  fc.assert(
    fc.property(clusters, fc.constantFrom(1e-5, 0.013, 7), fc.constantFrom(0, 1), (groups, unit, share) => {
      const points = groups.flatMap(([centre, offsets]) =>
        offsets.map((offset) => centre.map((value, axis) => Math.fround((value + offset[axis] * 0.11) * unit))),
      )
      const { positions, remap } = weldPositions(Float32Array.from(points.flat()), unit * share)
      const expected = weldByBruteForce(points, unit * share)
      expect([...remap]).toEqual(expected)
      expect([...positions]).toEqual(points.filter((_, i) => expected.indexOf(expected[i]) === i).flat())
    }),
    { seed: 1, numRuns: 200 },
  )
})

test('joins negative zero to zero, and copes with far vertices', () => {
  const { remap } = weldPositions(new Float32Array([0, 0, 0, -0, 0, -0, 1e30, 0, 0, 1e30, 0, 0]), 0)
  expect([...remap]).toEqual([0, 0, 1, 1])
})
