import { existsSync } from 'node:fs'
import { expect, it } from 'vitest'
import { runCli } from '../helpers/cli'
import { skirtConfig, workspaceWith } from '../helpers/config-workspace'

const resolveIn = (at, ...args) => runCli(['resolve', 'configs/a.json', ...args], { cwd: at() })

it('prints resolved.json alone on stdout and writes nothing', async () => {
  const at = workspaceWith({ 'configs/a.json': { ...skirtConfig, qc: { deep: { bake: true } } } })
  const { code, stdout, stderr } = await resolveIn(at, '--qc', 'deep')
  expect(JSON.parse(stdout)).toMatchObject({ source: at('skirt.obj'), _resolved: { qc_mode: { mode: 'deep' } } })
  expect(stderr).toMatch(/^warning: .*may not set bake/)
  expect([code, existsSync(at('work'))]).toEqual([0, false])
})

it('shows a parent that cannot run by itself', async () => {
  const { code, stderr } = await resolveIn(workspaceWith({ 'configs/a.json': { body: 'female.glb' } }))
  expect([code, stderr]).toEqual([0, expect.stringContaining('"parts" is missing')])
})

it('exits with 3 and no stack trace on a fault', async () => {
  const { code, stdout, stderr } = await resolveIn(workspaceWith({ 'configs/a.json': { extends: 'a.json' } }))
  expect([code, stdout]).toEqual([3, ''])
  expect(stderr).toMatch(/^error: .*a\.json, line 2, extends: .*cycle.*\n$/)
})
