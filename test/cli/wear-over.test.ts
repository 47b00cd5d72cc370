import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { shardOf } from '../../src/cli/run-many'
import { loadBodyOf } from '../../src/engine/adapters/sources/body-cache'
import { check as checkLevels } from '../../src/engine/pipeline/gates/lods'
import { runGarment } from '../../src/engine/pipeline/runner/run'
import { reviewSignoff } from '../../src/engine/pipeline/signoff/review'
import { resolveConfig } from '../../src/engine/project/config/resolve'
import { renameConfig } from '../../src/engine/project/workspace/config-files'
import { jsonLines } from '../helpers/cli'
import { stepContext } from '../helpers/step-context'
import { twoLayerWorkspace } from '../helpers/two-layers'

it('clears an inner garment, after it in a batch, and goes stale with it', async () => {
  const { run, edit, path, workspace } = await twoLayerWorkspace()
  const early = await run('run', path('a_top'))
  expect([early.code, early.output]).toEqual([3, expect.stringContaining('skirt has not been exported')])
  const all = await run('run', '--all', '--jobs', '2')
  expect(all.code, all.output).toBe(0)
  const { layers } = JSON.parse(readFileSync(join(workspace, 'work', 'a_top', 'qc', 'g5.json'), 'utf8')).metrics
  expect(layers).toMatchObject([{ inner: 'skirt', outer: 'a_top', rest_cm2: 0, worst_cm2: 0 }])

  expect((await run('outfits')).stdout).toContain('a_top over skirt: Clear')

  const state = async () => jsonLines((await run('status', path('a_top'), '--json')).stdout)[0].state
  expect(await state()).toBe('light-pass')
  edit('skirt', { parts: { Skirt: { slot: 'Legs', offset_mm: 30 } } })
  expect(await state()).toBe('stale')
  expect((await run('run', path('a_top'))).output).toContain('skirt is out of date: parts.Skirt.offset_mm changed')

  edit('a_top', { wear_over: [] })
  expect((await run('run', path('a_top'))).code).toBe(0)
  const crossed = await run('check', path('skirt'), path('a_top'), '--body', 'bodies/body.glb', '--json')
  expect(JSON.parse(crossed.stdout).metrics.layers[0].rest_cm2).toBeGreaterThan(500)
}, 180_000)

const hooks = { emit() {}, signal: new AbortController().signal }

it('blocks the sign-off of a garment that was checked over a file which the game does not have', async () => {
  const { edit, path } = await twoLayerWorkspace()
  for (const name of ['skirt', 'a_top']) edit(name, { skin: { repair: false } })
  const blockersAfter = async (trigger) => {
    await runGarment({ configPath: path('skirt'), trigger }, hooks)
    await runGarment({ configPath: path('a_top'), qc: 'deep', gateStop: false }, hooks)
    return JSON.stringify((await reviewSignoff({ configPath: path('a_top') })).blockers)
  }
  expect(await blockersAfter('watcher')).toContain('Female_Test_Legs.glb, which is not exported')
  expect(await blockersAfter(undefined)).not.toContain('not exported')
})

it('fails a level of detail that the inner garment shows through', async () => {
  const { edit, path, workspace } = await twoLayerWorkspace()
  const { export: exported } = JSON.parse(readFileSync(path('a_top'), 'utf8'))
  edit('skirt', { skin: { repair: false } })
  // Exported without wear_over, the level lies inside the skirt.
  edit('a_top', { skin: { repair: false }, export: { ...exported, lods: [0.9] }, wear_over: [] })
  for (const name of ['skirt', 'a_top']) await runGarment({ configPath: path(name) }, hooks)
  edit('a_top', { wear_over: ['skirt.json'] })
  const { config, configPath, workDir } = await resolveConfig({ configPath: path('a_top') })
  const { body } = await loadBodyOf(config)
  const context = { ...stepContext({ body }), config, configPath, workspace, workDir }
  expect((await checkLevels(context)).failures).toMatchObject([
    { part: 'lod1', rule: 'layers', detail: expect.stringMatching(/^skirt in .* shows through it/) },
  ])
})

it('refuses a loop and a missing config, and follows a rename', async () => {
  const { edit, path } = await twoLayerWorkspace()
  const resolved = (name) => resolveConfig({ configPath: path(name) })
  edit('skirt', { wear_over: ['a_top.json'] })
  await expect(resolved('skirt')).rejects.toThrow('skirt.json → a_top.json → skirt.json')
  edit('skirt', { wear_over: ['socks.json'] })
  await expect(resolved('skirt')).rejects.toThrow('There is no config at configs/socks.json')
  edit('skirt', { wear_over: [] })
  await renameConfig({ configPath: path('skirt'), name: 'kilt' })
  expect((await resolved('a_top')).config.wear_over).toEqual(['kilt.json'])
})

it('keeps garments that are worn over one another in one shard, in order', () => {
  const runs = [['a'], ['b'], ['c', 'a'], ['d'], ['e', 'c', 'd']].map(([configPath, ...after]) => ({
    configPath,
    after,
  }))
  const shards = [1, 2].map((index) =>
    shardOf(runs, index, 2)
      .map(({ configPath }) => configPath)
      .join(''),
  )
  expect(shards).toEqual(['b', 'acde'])
})
