import { expect, it } from 'vitest'
import { matchToSkin } from '../../../../src/engine/cloth/skin/skin-match'
import { solidOf } from '../../../../src/engine/core/geometry/solid'
import { fixtureBody, joinCloths, LEG_X, tube } from '../../../helpers/fixture'

it('doubts thick cloth that has the other leg just beyond it, whatever was asked of the body before', () => {
  const body = fixtureBody()
  const shell = (radius) => tube({ top: 0.7, bottom: 0.6, radius, centre: [LEG_X, 0], segments: 24, rings: 1 })
  const inner = shell(0.09)
  const shells = joinCloths([shell(0.092), { ...inner, indices: inner.indices.toReversed() }])
  // One face joins the shells into a piece that faces both ways.
  const cuff = { ...shells, indices: Uint32Array.of(...shells.indices, 6, 7, 54) }
  const [outside, betweenLegs] = [0, 12]
  for (const side of [1, -1]) {
    expect(solidOf(body.mesh).bvh.raycast(side, 0, 0.65, -side, 0, 0, 1)).toBeLessThan(1)
    const { isSure } = matchToSkin(cuff, body)
    expect([isSure[outside], isSure[betweenLegs]]).toEqual([1, 0])
  }
})
