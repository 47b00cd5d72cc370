import fc from 'fast-check'
import { expect, it } from 'vitest'
import { erode, grow, maskWhere } from '../../../src/wardrobe/perception/regions'

const SIZE = { width: 13, height: 9 }
const place = fc.tuple(fc.nat(SIZE.width - 1), fc.nat(SIZE.height - 1))

it('grows and erodes a mask as its chamfer distances say, up to the edges', () => {
  const property = fc.property(fc.array(place, { maxLength: 5 }), fc.nat(8), (seeds, halves) => {
    const isWithin = (radius) => (_, x, y) =>
      seeds.some(([u, v]) => {
        const steps = [Math.abs(u - x), Math.abs(v - y)]
        return 5 * Math.max(...steps) + 2 * Math.min(...steps) <= radius * 5
      })
    const outside = (radius) => maskWhere(SIZE, (...at) => !isWithin(radius)(...at))
    expect(grow(maskWhere(SIZE, isWithin(0)), halves / 2)).toEqual(maskWhere(SIZE, isWithin(halves / 2)))
    expect(erode(outside(0), halves / 2)).toEqual(outside(halves / 2))
  })
  fc.assert(property, { seed: 1, numRuns: 60 })
})
