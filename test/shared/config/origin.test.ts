import { describe, expect, it } from 'vitest'
import { layersOf, originOf, pinList, withEdit, withRemoval, withRename } from '../../../src/shared/config/origin'

const parents = [
  { path: 'near.json', json: { name: 'near', body: 'b.glb', parts: { Belt: { lock: [{ band_z: [0, 1] }, {}] } } } },
  { path: 'far.json', json: { body: 'a.glb', bake: true, qc: { pin: ['anim_pack'] } } },
]
const edited = (edit, own, ...args) => JSON.parse(edit(JSON.stringify(own), layersOf(own, parents), ...args))

describe('originOf', () => {
  const layers = layersOf({ source: 's.obj', expect: { penetration: { frames_per_clip: 5 } } }, parents)

  it.each([
    ['source', { from: 'own', value: 's.obj' }],
    ['body', { from: 'parent', file: 'near.json', value: 'b.glb' }],
    ['bake', { from: 'parent', file: 'far.json' }],
    ['parts.Belt.offset_mm', { from: 'default', value: 4 }],
    ['name', { from: 'unset' }],
  ])('traces %s', (key, origin) => {
    expect(originOf(layers, key.split('.'))).toMatchObject(origin)
  })

  it('keeps inherited pins when it adds one', () => {
    expect(pinList(layers, 'expect.penetration.clips', true)).toEqual(['anim_pack', 'clips'])
    expect(pinList(layers, 'expect.penetration.anim_pack', false)).toEqual([])
  })
})

it('copies an inherited list before it changes an item', () => {
  const { parts } = edited(withEdit, {}, ['parts', 'Belt', 'lock', 1, 'band_z'], [2, 3])
  expect(parts.Belt.lock).toEqual([{ band_z: [0, 1] }, { band_z: [2, 3] }])
})

it('clears away the blocks that a reset empties, but never disarms a gate', () => {
  expect(edited(withEdit, { parts: { Belt: { tris: 1 } } }, ['parts', 'Belt', 'tris'], undefined)).toEqual({})
  const gate = { expect: { penetration: { depth_mm: 2 } } }
  expect(edited(withEdit, gate, ['expect', 'penetration', 'depth_mm'], undefined)).toEqual({
    expect: { penetration: {} },
  })
})

it('removes an inherited part with null', () => {
  expect(edited(withRemoval, {}, ['parts', 'Belt'])).toEqual({ parts: { Belt: null } })
})

it("takes a renamed part's checks along", () => {
  const config = (name) => ({
    parts: { [name]: {} },
    expect: { budget: { [name]: {} }, penetration: { ignore_parts: [name], gape: { [name]: { parts: [name] } } } },
  })
  expect(edited(withRename, config('Old'), ['parts', 'Old'], 'New')).toEqual(config('New'))
})

it("takes a part's checks along when it is renamed or removed, those of a parent too", () => {
  const checks = { budget: { Old: { tris: 5 } }, penetration: { ignore_parts: ['Belt', 'Old'] } }
  const own = { parts: { Old: {} }, expect: { penetration: { gape: { Old: { band_z: [0, 1], parts: ['Old'] } } } } }
  const layers = layersOf(own, [{ path: 'parent.json', json: { expect: checks } }])
  const after = (edit) => JSON.parse(edit(JSON.stringify(own), layers, ['parts', 'Old'], 'New')).expect
  expect(after(withRename)).toEqual({
    budget: { Old: null, New: { tris: 5 } },
    penetration: { ignore_parts: ['Belt', 'New'], gape: { New: { band_z: [0, 1], parts: ['New'] } } },
  })
  expect(after(withRemoval)).toEqual({ budget: { Old: null }, penetration: { ignore_parts: ['Belt'] } })
})
