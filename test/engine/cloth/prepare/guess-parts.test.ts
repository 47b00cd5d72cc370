import { expect, it } from 'vitest'
import { islandsOf } from '../../../../src/engine/cloth/census/take-census'
import { guessParts } from '../../../../src/engine/cloth/prepare/guess-parts'
import { asSource, fixtureBody, joinCloths, tube } from '../../../helpers/fixture'

const body = { rig: fixtureBody().rig, mesh: tube({ top: 1.8, bottom: 0, radius: 0.1 }) }
const piece = (top, bottom, radius = 0.15, x = 0) => tube({ top, bottom, radius, centre: [x, 0] })

function slotsOf(groups) {
  const source = asSource(groups)
  const parts = guessParts(source, islandsOf(source), body, { scale_z: 1, up: 'y', rotate_z_deg: 0, offset: [0, 0, 0] })
  return Object.fromEntries(
    parts.map(({ slot, islands }) => [slot, [...new Set(islands.flatMap(({ groups }) => groups))]]),
  )
}

it("splits a costume, and keeps each object's pieces together", () => {
  const boots = joinCloths([-0.1, 0.1].flatMap((x) => [piece(0.4, 0, 0.06, x), piece(0.56, 0.38, 0.07, x)]))
  const costume = {
    ...{ Hood: piece(1.79, 1.47, 0.11), Coat: piece(1.54, 0.92), Belt: piece(1.16, 1.14, 0.16) },
    ...{ Trousers: piece(1.06, 0.41, 0.14), Boots: boots },
  }
  expect(slotsOf(costume)).toEqual({ Head: ['Hood'], Body: ['Coat', 'Belt'], Legs: ['Trousers'], Feet: ['Boots'] })
})

it('takes panels that meet along an unwelded seam for one garment', () => {
  expect(slotsOf({ Bodice: piece(1.45, 1.1), Skirt: piece(1.0995, 0.2) })).toEqual({ Body: ['Bodice', 'Skirt'] })
  expect(slotsOf({ Hood: piece(1.79, 1.5005), Top: piece(1.5, 0.9) })).toEqual({ Body: ['Hood', 'Top'] })
})

it('leaves a large pocket on its dress', () => {
  expect(slotsOf({ Dress: piece(1.45, 0.4), Pocket: piece(0.9, 0.8, 0.16) })).toEqual({ Body: ['Dress', 'Pocket'] })
})

it('tells a strapless dress from a high skirt', () => {
  expect(Object.keys(slotsOf({ Dress: piece(1.3, 0.4) }))).toEqual(['Body'])
  expect(Object.keys(slotsOf({ Skirt: piece(1.2, 0.4) }))).toEqual(['Legs'])
})
