import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { COLORS, colorName, shadeOfHex } from '../../src/shared/wardrobe/colors'
import { readPhoto } from '../../src/wardrobe/intake/read-photo'
import { scoreOutfit } from '../../src/wardrobe/style/score'
import { colorNames, swatchesOf } from '../../src/wardrobe/style/swatches'
import { dataPath, hasSharedData } from '../helpers/shared-data'

const nameOf = (hex) => colorName(shadeOfHex(hex))
const TASTE = { preferences: {}, complexion: ['#c89878'] }
const item = (category, hex, more = {}) => ({
  ...{ name: category, category, fit: null, season: [], occasion: [] },
  ...{ colors: [nameOf(hex)], swatches: [{ hex, share: 1 }], ...more },
})
const scoreOf = (...items) => scoreOutfit(items, TASTE).score

describe('colours', () => {
  it('names each colour of the palette as itself', () => {
    expect(Object.values(COLORS).map(nameOf)).toEqual(Object.keys(COLORS))
  })

  it.each(
    Object.entries({
      '#3b5b84': 'blue',
      '#b9d3ee': 'blue',
      '#1a2033': 'navy',
      '#708090': 'grey',
      '#c0c0c0': 'grey',
      '#fffff0': 'white',
      '#f0e6d0': 'beige',
      '#d4a017': 'yellow',
      '#8b4513': 'brown',
      '#800020': 'burgundy',
      '#ff1493': 'pink',
      '#ffd1dc': 'pink',
      '#c8a2c8': 'purple',
      '#1e4d2b': 'green',
      '#556b2f': 'olive',
    }),
  )('calls %s %s', (hex, name) => expect(nameOf(hex)).toBe(name))

  it.each([
    [['#f4f3ef'], ['white']],
    [['#c1272d'], ['red']],
    [
      ['#1f2c52', '#f4f3ef', '#f4f3ef'],
      ['white', 'navy'],
    ],
  ])('takes the light and shade on stripes of %j for %j', (stripes, names) => {
    const data = new Uint8Array(96 * 96 * 4)
    for (let y = 6; y < 90; y++)
      for (let x = 6; x < 90; x++) {
        const levels = [...Buffer.from(stripes[Math.floor(y / 6) % stripes.length].slice(1), 'hex')]
        data.set([...levels.map((level) => level * (0.6 + (0.4 * x) / 90)), 255], (y * 96 + x) * 4)
      }
    expect(colorNames(swatchesOf({ width: 96, height: 96, data }))).toEqual(names)
  })

  it.skipIf(!hasSharedData).each([
    ['shirt-red-plaid', 'red'],
    ['shirt-white', 'white'],
    ['trousers-black', 'black'],
    ['tshirt-grey', 'grey'],
  ])('names the photo of the %s', async (photo, name) => {
    expect(colorNames(swatchesOf(await readPhoto(dataPath('photos', `garment-${photo}.jpg`))))[0]).toBe(name)
  })
})

describe('the score', () => {
  it('prefers contrast and one accent to one depth, and both to hues that compete', () => {
    const pair = (top, bottom) => scoreOutfit([item('top', COLORS[top]), item('bottom', COLORS[bottom])], TASTE)
    const points = [pair('yellow', 'black'), pair('white', 'black'), pair('grey', 'grey'), pair('red', 'green')].map(
      ({ score_breakdown }) => score_breakdown.color.points,
    )
    expect([...new Set(points)]).toEqual(points.toSorted((a, b) => b - a))
  })

  it('tells garments of one colour apart by their cut', () => {
    const top = item('top', COLORS.grey, { cut: { top: 1.45, hem: 0.95, ease_mm: 12 } })
    const bottoms = [
      [0.05, 12],
      [0.55, 45],
      [0.75, 14],
    ].map(([hem, ease_mm]) => item('bottom', COLORS.grey, { cut: { top: 1, hem, ease_mm } }))
    expect(new Set(bottoms.map((bottom) => scoreOf(top, bottom))).size).toBeGreaterThan(1)
  })

  it('ranks a top alone below the same top with any bottom, and a look with a fault between them', () => {
    const hex = fc.nat(0xffffff).map((value) => `#${value.toString(16).padStart(6, '0')}`)
    const garment = (category) =>
      fc
        .tuple(hex, fc.constantFrom(null, 'slim', 'regular', 'loose'))
        .map(([colour, fit]) => item(category, colour, { fit }))
    const holds = (top, bottom) => {
      const faulty = scoreOutfit([top, bottom], TASTE, ['A fault.']).score
      expect([scoreOf(top) < faulty, faulty < scoreOf(top, bottom) - 15]).toEqual([true, true])
    }
    fc.assert(fc.property(garment('top'), garment('bottom'), holds), { seed: 1, numRuns: 300 })
  })
})
