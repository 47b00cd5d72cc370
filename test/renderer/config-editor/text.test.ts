import fc from 'fast-check'
import { expect, it } from 'vitest'
import { changedLines } from '../../../src/renderer/config-editor/changed-lines'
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
