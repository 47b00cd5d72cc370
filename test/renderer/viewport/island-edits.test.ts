import fc from 'fast-check'
import { expect, it } from 'vitest'
import { islandsOfParts } from '../../../src/engine/cloth/prepare/part-map'
import { islandEdits } from '../../../src/renderer/viewport/island-edits'

const islands = ['Front', 'Back', 'Belt', 'Bow', 'Hem'].map((name, index) => ({ index, groups: [name], materials: [] }))

it('moves the clicked island and no other, however the parts chose theirs', () => {
  const click = fc.tuple(fc.constantFrom('Skirt', 'Trim', 'Hem'), fc.nat(4))
  const property = fc.property(fc.array(click, { maxLength: 8 }), (clicks) => {
    const parts = { Skirt: {}, Trim: { groups: ['B??', 'Belt'] }, Hem: { islands: [4] } }
    for (const [part, island] of clicks) {
      const before = islandsOfParts(parts, islands)
      for (const { path, value } of islandEdits(parts, before, part, island)) parts[path[1]][path[2]] = value
      const after = islandsOfParts(parts, islands)
      expect(after[part].includes(island)).toBe(!before[part].includes(island))
      expect(Object.values(after).filter((taken) => taken.includes(island)).length).toBeLessThan(2)
      for (const name of Object.keys(parts)) {
        expect(after[name].filter((other) => other !== island)).toEqual(
          before[name].filter((other) => other !== island),
        )
      }
    }
  })
  fc.assert(property, { seed: 1 })
})
