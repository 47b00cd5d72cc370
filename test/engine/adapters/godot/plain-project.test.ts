import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest'
import { cacheBase } from '../../../../src/engine/adapters/godot/import-cache'
import { waivableFault } from '../../../../src/engine/pipeline/signoff/waivers'
import { hasStandIns, STAND_IN_GODOT } from '../../../helpers/game'
import { skirtInGame } from './in-game'

test("cache entries are named as Godot's are", () => {
  expect(cacheBase('res://icon.svg')).toBe('res://.godot/imported/icon.svg-218a8f2b3041327d8a5756f3a245f83b')
})

describe.skipIf(!hasStandIns)('a Godot project without the scripts', () => {
  let skirt: Awaited<ReturnType<typeof skirtInGame>>
  const importAs = (how) => {
    skirt.game.behave('godot', how)
    return skirt.run({ from: 'import' })
  }
  beforeAll(async () => {
    vi.stubEnv('GODOT', STAND_IN_GODOT)
    skirt = await skirtInGame({ scripts: false })
    await skirt.run()
  })
  afterAll(() => vi.unstubAllEnvs())

  test('is imported headless, twice if the first run is cold', async () => {
    expect((await importAs('cold')).exitCode).toBe(0)
    expect(skirt.game.godotCalls()).toEqual(Array(2).fill(['--headless', '--path', skirt.game.root, '--import']))
    expect(skirt.report('g7').metrics.assets).toEqual(['res://assets/kākahu/Female_Kapahaka_Legs.glb'])
  })

  test.each([
    ['invalid', 'invalid'],
    ['empty-output', 'missing or empty'],
    ['wrong-output', 'do not match'],
    ['old-source', 'other content'],
    ['logged-error', 'Error importing'],
  ])('fails G7 when Godot exits with 0 after %s', async (how, detail) => {
    expect((await importAs(how)).exitCode).toBe(2)
    expect(skirt.report('g7').failures[0].detail).toContain(detail)
  })

  test.each([
    ['nothing', 'without importing'],
    ['crash', 'crashed'],
    ['exit-1', 'exited with 1'],
  ])('exits with 3 when Godot does %s', async (how, message) => {
    expect(await importAs(how)).toMatchObject({ exitCode: 3, problem: { message: expect.stringContaining(message) } })
  })

  test('stops a Godot that hangs', async () => {
    skirt.configure({ verify: { timeout_s: 0.2 } })
    expect((await importAs('hang')).problem.message).toContain('Godot did not finish within 0.2 s')
    skirt.configure({ verify: null })
  })

  test("clears a stuck valid=false, spares the project's own files, and only warns of other errors", async () => {
    skirt.game.write('assets/material.tres', 'kept')
    const outputs = '["res://assets/material.tres", "res://.godot/imported/../../assets/material.tres"]'
    writeFileSync(`${skirt.glb}.import`, `[remap]\r\nvalid=false\r\n[deps]\r\ndest_files=${outputs}\r\n`)
    expect((await importAs('noisy')).exitCode).toBe(0)
    expect(skirt.game.read('assets/material.tres')).toBe('kept')
    expect(skirt.report('g7').warnings).toEqual([expect.stringContaining('An add-on')])
  })

  test('says when Godot would not look, and when there is no Godot', async () => {
    skirt.game.write('assets/.gdignore', '')
    expect((await importAs('')).problem.message).toContain('ignores the folder assets')
    vi.stubEnv('GODOT', skirt.game.path('nowhere'))
    expect(await importAs('')).toMatchObject({ exitCode: 3, problem: { fix: 'Correct GODOT.' } })
  })

  test('is verified by the rasteriser, which says so and catches a changed garment', async () => {
    const baseline = join(skirt.workspace, 'baselines', 'kapahaka')
    await skirt.run({ from: 'verify' })
    expect(existsSync(baseline)).toBe(false)
    await skirt.run({ from: 'verify', blessBaseline: true })
    expect(readdirSync(baseline)).toEqual(['female_Walk_at_0.png'])
    expect((await skirt.run({ from: 'verify' })).exitCode).toBe(0)
    expect(skirt.report('g6').metrics).toMatchObject({ in_engine: false, capture: { mode: 'diff' } })
    expect(waivableFault(skirt.report('g6'))).toContain('not in the engine')
    const blessed = readFileSync(join(baseline, 'female_Walk_at_0.png'))
    skirt.configure({ align: { offset: [0, 0, -0.02] } })
    await skirt.run()
    expect((await skirt.run({ from: 'verify' })).exitCode).toBe(2)
    expect(skirt.report('g6').failures).toMatchObject([{ rule: 'max_diff', picture: 'qc/g6/female_Walk_at_0.png' }])
    expect(readFileSync(join(baseline, 'female_Walk_at_0.png')).equals(blessed)).toBe(true)
  })
})
