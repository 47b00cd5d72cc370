import fc from 'fast-check'
import { expect, it } from 'vitest'
import { mergeTexts, rebaseDraft } from '../../../src/shared/config/draft'
import { editValue } from '../../../src/shared/config/edit'
import { parseJsonc } from '../../../src/shared/config/jsonc'

const BASE = `{
  // Draped in May.
  "name": "skirt",
  "source": "a.obj",
  "body": "b.glb",
  "parts": { "Skirt": { "slot": "Legs", "tris": 2200 } },
  "bake": false
}
`
const TRIS = ['parts', 'Skirt', 'tris']
const SLOT = ['parts', 'Skirt', 'slot']
const KEYS = [['name'], ['bake'], TRIS, SLOT, ['parts', 'Skirt', 'layer'], ['skin', 'repair'], ['skin', 'sliders']]
const edited = (text, edits) => edits.reduce((rest, [path, value]) => editValue(rest, path, value), text)

it('merges any edits to different keys, whatever the line endings, and keeps the comment', () => {
  const value = fc.option(fc.oneof(fc.integer(), fc.array(fc.nat(), { maxLength: 3 })), { nil: undefined })
  const edits = fc.tuple(...KEYS.map((path) => fc.tuple(fc.constant(path), value, fc.constantFrom(0, 1, 2))))
  const property = fc.property(edits, fc.constantFrom('\n', '\r\n'), (all, ending) => {
    const [mine, theirs] = [1, 2].map((side) => all.filter(([, , by]) => by === side))
    const { text } = mergeTexts(BASE, edited(BASE, mine), edited(BASE, theirs).replaceAll('\n', ending))
    expect(parseJsonc(text, '')).toEqual(parseJsonc(edited(BASE, [...mine, ...theirs]), ''))
    expect(text).toContain('// Draped in May.')
  })
  fc.assert(property, { seed: 1, numRuns: 100 })
})

it('keeps the comments of both sides, and text that is half typed', () => {
  const theirs = BASE.replace('May', 'June')
  const mine = BASE.replace('false', 'true // for the weave')
  expect(mergeTexts(BASE, mine, theirs)).toEqual({ text: mine.replace('May', 'June') })
  expect(mergeTexts(BASE, BASE.replace('false', 'fa'), theirs)).toEqual({ text: theirs.replace('false', 'fa') })
  expect(mergeTexts(BASE, BASE.replace('May', 'July'), theirs)).toEqual({ conflicts: [] })
})

it('asks only about a key that both changed, and merges the others for either answer', () => {
  const mine = editValue(editValue(BASE, TRIS, 900), ['bake'], true)
  const theirs = editValue(editValue(BASE, TRIS, 1200), SLOT, 'Feet')
  expect(mergeTexts(BASE, mine, theirs)).toEqual({ conflicts: [{ path: TRIS, mine: 900, theirs: 1200 }] })
  expect(mergeTexts(BASE, mine, theirs, 'mine').text).toBe(editValue(mine, SLOT, 'Feet'))
  expect(mergeTexts(BASE, mine, theirs, 'theirs').text).toBe(editValue(theirs, ['bake'], true))
})

it('does not bring back a part that the other side removed', () => {
  const merged = mergeTexts(BASE, editValue(BASE, ['parts', 'Skirt', 'layer'], 1), editValue(BASE, ['parts'], {}))
  expect(merged.conflicts).toMatchObject([{ path: ['parts', 'Skirt'], theirs: undefined }])
})

it("undoes only the artist's own edit after a merge, and asks about a draft from 0.2.0", () => {
  const saved = { text: editValue(BASE, SLOT, 'Feet'), hash: 'new' }
  const draft = { text: editValue(BASE, TRIS, 900), baseHash: 'old' }
  expect(rebaseDraft({ ...draft, baseText: BASE, past: [BASE] }, saved).past).toEqual([saved.text])
  expect(rebaseDraft(draft, saved)).toEqual({ conflicts: [] })
})
