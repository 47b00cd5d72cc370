import { describe, expect, it } from 'vitest'
import { nameByPlace } from '../../../src/wardrobe/perception/anatomy'
import { LABELS } from '../../../src/wardrobe/perception/parse'
import { inverse, maskWhere } from '../../../src/wardrobe/perception/regions'
import { bodyFault } from '../../../src/wardrobe/verifier/photo/body'
import { leftCuffSize } from '../../../src/wardrobe/verifier/photo/fit'
import { underJacket } from '../../../src/wardrobe/verifier/photo/jacket'
import { lostFault } from '../../../src/wardrobe/verifier/photo/kept'

const size = { width: 100, height: 100 }
const torso = 100
const box = (left, top, side) =>
  maskWhere(size, (_, x, y) => x >= left && x < left + side && y >= top && y < top + side)
const [all, none] = [box(0, 0, 100), box(0, 0, 0)]
/** A parse of a top, with a square of another label on it. */
const parseWith = (label, square, colour = [20, 20, 20]) => ({
  raster: { ...size, data: Float32Array.from({ length: 30_000 }, (_, at) => colour[at % 3]) },
  labels: square.data.map((isIn) => LABELS.indexOf(isIn ? label : 'top')),
})

describe('what lies on the old garment', () => {
  const faultOf = (label, side, { category = 'top', stays = false, worn = all } = {}) => {
    const own = box(20, 20, side)
    const [before, after] = [{ ...parseWith(label, own), torso }, parseWith(label, stays ? own : none)]
    const items = [{ input: { item: { category } }, worn }]
    return lostFault({ before, after, changed: all, kept: none, items }, all)?.evidence
  }

  it('may not be painted over', () => {
    expect(faultOf('hair', 40)).toContain('The hair')
    expect(faultOf('bag', 20)).toContain('The bag')
    expect(faultOf('accessory', 9, { worn: none })).toContain('A watch')
  })

  it('may be drawn again, lose a wisp, go under a sleeve or be replaced', () => {
    expect(faultOf('hair', 40, { stays: true })).toBeUndefined()
    expect(faultOf('hair', 15)).toBeUndefined()
    expect(faultOf('accessory', 9)).toBeUndefined()
    expect(faultOf('bag', 20, { category: 'bag' })).toBeUndefined()
  })
})

it('measures the piece of an old sleeve that is left on a forearm', () => {
  const cuff = box(40, 40, 10)
  const sizeWith = (part) =>
    leftCuffSize(
      {
        before: { ...parseWith('top', all), torso, partAt: () => part },
        after: { ...parseWith('top', all), outline: all },
        levels: Float32Array.from(cuff.data, (isLeft) => (isLeft ? 0 : 90)),
      },
      {
        old: all,
        cut: { sleeves: [0.9, 2] },
        input: { item: { category: 'top' } },
        pictures: [{ ...parseWith('top', all, [200, 20, 20]), mask: all }],
      },
    )
  expect(sizeWith('forearm')).toBeCloseTo(0.1, 1)
  expect(sizeWith('torso')).toBe(0)
})

it.each([
  ['skin', 'background', 30, 'POSE_DRIFT'],
  ['trousers', 'skin', 30, 'POSE_DRIFT'],
  ['skin', 'background', 15, undefined],
  ['skin', 'top', 30, undefined],
  ['trousers', 'top', 30, undefined],
])('judges %s that became %s over %i pixels', (was, is, side, failureClass) => {
  const square = box(20, 20, side)
  const after = { ...parseWith(is, square), outline: is === 'background' ? inverse(square) : all }
  const edit = { before: { ...parseWith(was, square), torso }, after, changed: all, items: [{ old: inverse(square) }] }
  expect(bodyFault(edit)?.failure_class).toBe(failureClass)
})

it.each([
  ['torso', 0.2, 'outerwear'],
  ['forearm', 0.9, 'top'],
  ['thigh', 1.2, 'trousers'],
  ['torso', 0.8, 'trousers'],
])('names trousers on the %s at level %f as %s', (part, level, label) => {
  const parse = parseWith('trousers', box(20, 20, 30))
  nameByPlace(parse, { partAt: () => part, levelAt: () => level })
  expect(LABELS[parse.labels[30 * 100 + 30]]).toBe(label)
})

it.each([
  ['in shade', [205, 205, 205], { isShown: true, isReplaced: false }],
  ['in another colour', [200, 40, 40], { isShown: false, isReplaced: true }],
])('finds the top under an open jacket %s', (_, colour, expected) => {
  const before = { ...parseWith('top', all, [240, 240, 240]), torso }
  const { top, isReplaced } = underJacket(before, parseWith('outerwear', inverse(box(30, 30, 30)), colour))
  expect({ isShown: top.data[40 * 100 + 40] > 0, isReplaced }).toEqual(expected)
})
