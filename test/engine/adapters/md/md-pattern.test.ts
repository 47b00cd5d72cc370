import { expect, it } from 'vitest'
import { toMdPattern } from '../../../../src/engine/adapters/md/md-pattern'
import { fittingRoom } from '../../../helpers/pattern'

it.each([
  [0.18, 1],
  [0.55, 2],
])('puts a sleeve of %f m on point %i of the arm', async (sleeve, zone) => {
  const pattern = await (await fittingRoom()).load({ template: 'dress', params: { sleeve } })
  const firstChoices = toMdPattern(pattern).panels.map(({ point_rules }) => point_rules[0])
  const zones = firstChoices.filter((rule) => rule.startsWith('^Arm')).map((rule) => Number(/_(\d)_[LR]/.exec(rule)[1]))
  expect(new Set(zones)).toEqual(new Set([zone]))
})
