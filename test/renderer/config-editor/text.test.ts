import fc from 'fast-check'
import { expect, it } from 'vitest'
import { changedLines } from '../../../src/renderer/config-editor/changed-lines'
import { readNumber } from '../../../src/renderer/config-editor/form/typed-values'
import { fileOffset, viewOffset, withPlainBreaks } from '../../../src/renderer/config-editor/line-endings'

it('marks changed and removed lines, but not one that only gains a comma', () => {
  expect(changedLines('{\na: 1\n}', '{\na: 1,\nb: 2\n}')).toEqual({ added: [3], removedAbove: [] })
  expect(changedLines('a\nb\nc\nd', 'a\nc\nD')).toEqual({ added: [3], removedAbove: [2] })
})

it('maps offsets to a file with mixed line endings and back', () => {
  const text = fc.array(fc.constantFrom('a', '\n', '\r\n')).map((pieces) => pieces.join(''))
  fc.assert(
    fc.property(text, fc.nat(), (file, pick) => {
      const offset = pick % (withPlainBreaks(file).length + 1)
      expect(withPlainBreaks(file.slice(fileOffset(file, offset)))).toBe(withPlainBreaks(file).slice(offset))
      expect(viewOffset(file, fileOffset(file, offset))).toBe(offset)
    }),
    { seed: 3 },
  )
})

it.each([
  ['0,001', { value: 0.001 }],
  [' -.5', { value: -0.5 }],
  ['2,200', { fault: 'Write 2200 or 2.200.' }],
  ['0x10', { fault: 'Type a number.' }],
])('reads the typed number %j', (typed, reading) => {
  expect(readNumber(typed)).toEqual(reading)
})

it.each([
  ['3,000', { whole: true }, { value: 3000 }],
  ['3.000', { whole: true }, { value: 3000 }],
  ['2 500', { whole: true }, { value: 2500 }],
  ['2\u202f500', { whole: true }, { value: 2500 }],
  ['15OO', { whole: true }, { fault: 'Type a number.' }],
  ['2,5', { whole: true }, { fault: 'Type a whole number.' }],
  ['70 cm', { unit: 'm' }, { value: 0.7 }],
  ['0,5cm', { unit: 'mm' }, { value: 5 }],
  ['70 cm', { unit: 'degrees' }, { fault: 'Type a number.' }],
])('reads %j in a field with %j', (typed, rules, reading) => {
  expect(readNumber(typed, rules)).toEqual(reading)
})
