import fc from 'fast-check'
import { expect, it } from 'vitest'
import { CROWDED, linkEdges, nextCorner, OPEN } from '../../../../src/engine/core/geometry/edge-links'

it('links edges as a search of all pairs does', () => {
  const faces = fc.array(fc.uniqueArray(fc.nat(7), { minLength: 3, maxLength: 3 }), { maxLength: 14 })
  fc.assert(
    fc.property(faces, (list) => {
      const indices = Uint32Array.from(list.flat())
      const corners = indices.map((_, corner) => corner)
      const across = new Int32Array(indices.length)
      linkEdges(indices, 8, corners, across)
      const edgeOf = (corner) => [indices[corner], indices[nextCorner(corner)]].sort().join()
      const expected = [...corners].map((corner) => {
        const others = corners.filter((other) => other !== corner && edgeOf(other) === edgeOf(corner))
        return others.length > 1 ? CROWDED : (others[0] ?? OPEN)
      })
      expect([...across]).toEqual(expected)
    }),
    { seed: 3 },
  )
})
