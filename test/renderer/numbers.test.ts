import fc from 'fast-check'
import { expect, it } from 'vitest'
import { numberText, readNumber, setNumberLocale, splitNumbers } from '../../src/renderer/ui/numbers'

const LOCALES = ['en-NZ', 'de-DE', 'fr-FR', 'de-CH', 'c']

it.each([
  ['3,000', { whole: true }, { value: 3000 }],
  ['3.000', { whole: true }, { value: 3000 }],
  ['2 500', { whole: true }, { value: 2500 }],
  ['2\u202f500', {}, { value: 2500 }],
  ['15OO', { whole: true }, { fault: 'Type a number.' }],
  ['0x10', {}, { fault: 'Type a number.' }],
  ['2,5', { whole: true }, { fault: 'Type a whole number.' }],
  ['1,5', {}, { value: 1.5 }],
  ['1.5', {}, { value: 1.5 }],
  ['0,001', {}, { value: 0.001 }],
  [' -.5', {}, { value: -0.5 }],
  ['70 cm', { unit: 'm' }, { value: 0.7 }],
  ['0,5cm', { unit: 'mm', whole: true }, { value: 5 }],
  ['70 cm', { unit: 'degrees' }, { fault: 'Type a number.' }],
])('reads %j in a field with %j alike in every locale', (typed, rules, reading) => {
  for (const locale of LOCALES) {
    setNumberLocale(locale)
    expect(readNumber(typed, rules), locale).toEqual(reading)
  }
})

it.each([
  ['en-NZ', '2.200', { value: 2.2 }],
  ['en-NZ', '2,200', { fault: 'Write 2200 or 2.200.' }],
  ['de-DE', '2,200', { value: 2.2 }],
  ['de-DE', '3.000', { fault: 'Write 3000 or 3,000.' }],
  ['fr-FR', '1.200 mm', { fault: 'Write 1200 or 1,200.' }],
])('in %s, does not guess whether %j has thousands', (locale, typed, reading) => {
  setNumberLocale(locale)
  expect(readNumber(typed, { unit: 'm' })).toEqual(reading)
})

it.each(LOCALES)('reads back every number that it shows in %s', (locale) => {
  setNumberLocale(locale)
  const property = fc.property(fc.integer({ min: -1e7, max: 1e7 }), fc.nat(9), (digits, decimals) => {
    const value = digits / 10 ** decimals
    expect(readNumber(numberText(value))).toEqual({ value })
  })
  fc.assert(property, { seed: 1 })
})

it('keeps a decimal comma whole in a list', () => {
  setNumberLocale('de-DE')
  expect(splitNumbers('0,5, 0,25;1')).toEqual(['0,5', '0,25', '1'])
  setNumberLocale('en-NZ')
  expect(splitNumbers('0.5,2 3')).toEqual(['0.5', '2', '3'])
})
