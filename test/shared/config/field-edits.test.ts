import { expect, it } from 'vitest'
import { applyQcMode } from '../../../src/engine/project/config/qc-mode'
import { fieldState, withFieldEdit } from '../../../src/shared/config/field-edits'
import { layersOf } from '../../../src/shared/config/origin'

function edited(own, key, value, parent = undefined) {
  const parents = parent ? [{ path: 'parent.json', json: parent }] : []
  const json = JSON.parse(withFieldEdit(JSON.stringify(own), layersOf(own, parents), key.split('.'), value))
  const layers = layersOf(json, parents)
  const inMode = (qc) => applyQcMode(layers.merged, { qc }, () => []).config.expect.penetration
  return { json, shown: fieldState(layers, key.split('.')), inMode }
}

const CLIPS = 'expect.penetration.clips'
const skirt = (tris, budget) => ({ parts: { Skirt: { tris } }, expect: { budget: { Skirt: { tris: budget } } } })

it.each([
  [undefined, 2200, 3000, undefined, 3000],
  [2200, 2200, 1500, 1500, 1500],
  [2000, 2500, 2200, 2200, 2500],
  [2000, 2500, 3000, 3000, 3000],
  [2000, undefined, 900, 900, undefined],
])('with %s triangles and a budget of %s, %s gives %s and %s', (tris, budget, typed, ...after) => {
  const { json, shown } = edited(JSON.parse(JSON.stringify(skirt(tris, budget))), 'parts.Skirt.tris', typed)
  expect(json).toEqual(skirt(...after))
  expect(shown.value).toBe(typed)
})

it('checks an added clip in both modes, and leaves light QC a quick look', () => {
  const { inMode, shown } = edited({}, CLIPS, ['Idle', 'Walk', 'Dance', 'Jog'])
  expect(inMode('deep').clips).toEqual(['Idle', 'Walk', 'Dance', 'Jog'])
  expect(inMode('light').clips).toEqual(['Walk', 'Jog'])
  expect(shown).toMatchObject({ from: 'own', inLightQc: ['Walk', 'Jog'] })
})

it('never narrows a deep QC of every clip by adding one, nor leaves light QC with none', () => {
  const whole = { expect: { penetration: {} }, qc: { deep: { expect: { penetration: { clips: 'all' } } } } }
  expect(edited({}, CLIPS, ['all', 'Roll'], whole).inMode('deep').clips).toEqual(['all', 'Roll'])
  expect(edited({}, CLIPS, ['Idle', 'Dance']).inMode('light').clips).toEqual(['Idle'])
})

it('uses any other value that the modes set in both, until it is reset', () => {
  const key = 'expect.penetration.frames_per_clip'
  const parent = { expect: { penetration: {} }, qc: { pin: ['anim_pack'] } }
  const { json, inMode } = edited({}, key, 5, parent)
  expect([inMode('light'), inMode('deep')]).toMatchObject([{ frames_per_clip: 5 }, { frames_per_clip: 5 }])
  expect(json.qc.pin).toEqual(['anim_pack', 'frames_per_clip'])
  const reset = edited(json, key, undefined, parent)
  expect(reset.json).toEqual({})
  expect(reset.shown).toMatchObject({ value: 8, inLightQc: 2 })
})
