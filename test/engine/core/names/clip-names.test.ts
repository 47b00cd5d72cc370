import { expect, it } from 'vitest'
import { resolveClipName } from '../../../../src/engine/core/names/clip-names'

const clips = ['Walker', 'Walk_Formal_Loop', 'Walk_Loop', 'Sword_Idle', 'Idle_Loop', 'Jog_Fwd_Loop', 'Dance Body Roll']

it.each([
  ['Walk', [...clips, 'Walk_Fwd_Loop'], {}, 'Walk_Fwd_Loop'],
  ['Walk', clips, {}, 'Walk_Loop'],
  ['walk', clips, {}, 'Walk_Loop'],
  ['Walk', ['Sidewalk', 'Walk'], {}, 'Walk'],
  ['Idle', clips, {}, 'Idle_Loop'],
  ['Dance', clips, {}, 'Dance Body Roll'],
  ['dance_body_roll', clips, {}, 'Dance Body Roll'],
  ['Fwd', [...clips, 'Crouch_Fwd_Loop'], {}, 'Jog_Fwd_Loop'],
  ['Walk', clips, { Walk: 'Walk_Formal_Loop' }, 'Walk_Formal_Loop'],
  ['Run', clips, { Run: 'Jog' }, 'Jog_Fwd_Loop'],
  ['Walk', clips, { Walk: 'Strut' }, undefined],
  ['Haka', clips, {}, undefined],
  ['constructor', clips, {}, undefined],
  ['', clips, {}, undefined],
])('resolves %j (case %#)', (wanted, available, aliases, expected) => {
  expect(resolveClipName(wanted, available, aliases)).toBe(expected)
})
