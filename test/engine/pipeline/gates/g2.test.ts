import { expect, it } from 'vitest'
import { check } from '../../../../src/engine/pipeline/gates/g2'
import { CENSUS_VERSION } from '../../../../src/shared/census'
import { workspaceWith } from '../../../helpers/config-workspace'
import { stepContext } from '../../../helpers/step-context'

const panel = { verts: 500, tris: 900, area: 10, x_min: -2, x_max: 2, z_min: 5.184, z_max: 11.126, materials: [] }
const islands = [
  { ...panel, groups: ['Skirt'] },
  { ...panel, verts: 40, tris: 60, area: 1, groups: ['Belt'] },
  { ...panel, verts: 3, tris: 1, area: 0.001, groups: ['scrap'] },
  { ...panel, area: 90, groups: ['Avatar'], avatar: true },
].map((island, index) => ({ ...island, index }))
const bothParts = { Skirt: { islands: [0] }, Belt: { groups: ['Belt'] } }

function run(expected, parts = bothParts) {
  const workDir = workspaceWith({ 'census.json': { version: CENSUS_VERSION, islands } })()
  return check(stepContext({ config: { parts, expect: { islands: expected } }, workDir }))
}
const broken = ({ failures }) => failures.map(({ part, rule }) => `${part}: ${rule}`)

it('passes a census that meets every key', async () => {
  const first = {
    verts: 500,
    tris: [800, null],
    z: [5, 12],
    z_min: 5.184,
    z_max: { max: 12 },
    z_span: 5.942,
    x: [-2, 2],
  }
  expect(await run({ count: 4, require_all_mapped: true, mapped: { 0: first, Belt: { verts: 40 } } })).toEqual({
    gate: 'g2',
    pass: true,
    checked_at_stage: 'census',
    metrics: { count: 4, parts: { Skirt: [0], Belt: [1] }, unmapped: [], checked: [0, 1] },
    failures: [],
    warnings: [],
    artifacts: [],
  })
})

it.each([
  ['verts', 499, 'vertex count is 500; expected exactly 499'],
  ['tris', [null, 899], 'expected at most 899'],
  ['z', [0.52, 1.11], '5.184 to 11.126; expected 0.52 to 1.11 (source units)'],
  ['z', [6, 12], 'z extent'],
  ['z_min', { min: 6 }, 'at least 6'],
  ['z_max', { min: 1, max: 11 }, 'highest point'],
  ['z_span', [6, null], 'height is 5.942'],
  ['x', [-2, 1], 'x extent'],
])('fails on %s outside %j', async (rule, range, detail) => {
  const { pass, failures } = await run({ mapped: { 0: { [rule]: range } } })
  expect([pass, failures]).toEqual([false, [{ part: 'Skirt', rule, detail: expect.stringContaining(detail) }]])
})

it('reports every failure at once', async () => {
  const report = await run({ count: [5, 9], mapped: { 9: {}, Both: {} } }, { Both: { islands: [0, 1] } })
  expect(broken(report)).toEqual(['source: count', 'island 9: mapped', 'Both: mapped'])
})

it.each([undefined, {}])("checks the parts' island numbers with expect.islands %j", async (expected) => {
  expect(broken(await run(expected, { Skirt: { islands: [0, 1, 4] } }))).toEqual(['Skirt: islands'])
})

it('warns of cloth that no part takes, or fails on request, but not of scraps or the avatar', async () => {
  const parts = { Skirt: { islands: [0] } }
  expect(await run({}, parts)).toMatchObject({ pass: true, warnings: ['No part takes island 1 (60 triangles).'] })
  expect(broken(await run({ require_all_mapped: true }, parts))).toEqual(['island 1: require_all_mapped'])
  expect((await run({ require_all_mapped: true }, { Everything: {} })).pass).toBe(true)
})

it('cannot pass without a census', async () => {
  await expect(check(stepContext({ workDir: workspaceWith({})() }))).rejects.toThrow(/no census to check/)
})
