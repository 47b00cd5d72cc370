import fc from 'fast-check'
import { expect, it } from 'vitest'
import { editValue, renameKey } from '../../../src/shared/config/edit'
import { withValue } from '../../../src/shared/config/json'
import { parseJsonc } from '../../../src/shared/config/jsonc'

it.each([
  ['a value alone', '{ "a":1.50, "b" :2 } // c', ['b'], 3, '{ "a":1.50, "b" :3 } // c'],
  ['nothing for an equal value', '{ "a": 1e-3 }', ['a'], 0.001, '{ "a": 1e-3 }'],
  ['a key after a comment', '{\r\n\t"a": 1 // one\r\n}', ['b'], [1, 2], '{\r\n\t"a": 1, // one\r\n\t"b": [1, 2]\r\n}'],
  ['a key after a trailing comma', '{\n  "a": 1,\n}', ['b'], 2, '{\n  "a": 1,\n  "b": 2,\n}'],
  ['a key on one line', '{ "a": 1 }', ['b', 'c'], 2, '{ "a": 1, "b": { "c": 2 } }'],
  ['missing blocks', '{}', ['a', 'b'], 1, '{\n  "a": {\n    "b": 1\n  }\n}'],
  ['a block over null', '{ "a": null }', ['a', 'b'], 1, '{ "a": {\n  "b": 1\n} }'],
  ['the last key away', '{\n  "a": 1, // one\n  "b": 2\n}', ['b'], undefined, '{\n  "a": 1 // one\n}'],
  [
    'the first key away',
    '{\r\n  // one\r\n  "a": 1,\r\n  "b": 2\r\n}',
    ['a'],
    undefined,
    '{\r\n  // one\r\n  "b": 2\r\n}',
  ],
  ['a key away on one line', '{ "a": 1, "b": 2, "c": 3 }', ['b'], undefined, '{ "a": 1, "c": 3 }'],
  ['a list item away', '{"a": [\n 1, // x\n 2,\n 3 // z\n]}', ['a'], [1, 3], '{"a": [\n 1, // x\n 3 // z\n]}'],
])('changes %s', (_what, text, path, value, expected) => {
  expect(editValue(text, path, value)).toBe(expected)
})

it('starts a new line for a block that is too long to join a short one', () => {
  const edited = editValue('{ "a": 1 }', ['b'], { c: 'x'.repeat(80) })
  expect(edited).toBe(`{ "a": 1,\n  "b": {\n    "c": "${'x'.repeat(80)}"\n  } }`)
})

it('renames a key in place', () => {
  expect(renameKey('{ "a": /* x */ 1, "b": 2 }', ['a'], 'c"')).toBe('{ "c\\"": /* x */ 1, "b": 2 }')
})

it('gives the meant value and loses no comment, wherever comments stand', () => {
  const key = fc.constantFrom('a', 'b', 'c')
  const leaf = fc.oneof(fc.nat(9), fc.array(fc.nat(3), { maxLength: 3 }))
  const block = fc.dictionary(key, leaf, { noNullPrototype: true })
  const gaps = fc.infiniteStream(fc.constantFrom('', ' ', '\n  ', '\r\n', ' /* note */ ', ' // note\n'))
  const path = fc.array(key, { minLength: 1, maxLength: 2 })
  const notes = (text) => text.split('note').length
  fc.assert(
    fc.property(fc.dictionary(key, block), gaps, path, fc.option(leaf, { nil: undefined }), (json, gap, at, value) => {
      const text = JSON.stringify(json).replace(/[{}[\],:]/g, (mark) => gap.next().value + mark + gap.next().value)
      const old = at.reduce((parent, name) => parent?.[name], json)
      fc.pre(value !== undefined || old !== undefined)
      const edited = editValue(text, at, value)
      expect(parseJsonc(edited, 'file')).toEqual(withValue(json, at, value))
      if (value !== undefined && typeof old !== 'object') expect(notes(edited)).toBe(notes(text))
    }),
    { seed: 7, numRuns: 1500 },
  )
})
