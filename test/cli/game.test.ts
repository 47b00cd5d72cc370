import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { skirtInGame } from '../engine/adapters/godot/in-game'
import { runCli } from '../helpers/cli'
import { changeConfig, hasStandIns, STAND_IN_GODOT, standInGame } from '../helpers/game'
import { copyOfData, hasSharedData } from '../helpers/shared-data'
import { tempFolder } from '../helpers/temp-folder'

describe.skipIf(!hasStandIns)('the command line', () => {
  test.skipIf(!hasSharedData)('takes a real garment from census to verify, and blesses it when told to', async () => {
    const workspace = copyOfData(
      'configs/skirt.json',
      'draped',
      'bodies/Superhero_Female_FullBody.glb',
      'anim/UAL1_Standard_65bone.glb',
    )
    const game = standInGame(tempFolder())
    const config = changeConfig(join(workspace, 'configs', 'skirt.json'), { export: { out_dir: game.outDir } })
    const first = await runCli(['run', config, '--to', 'verify'])
    for (const gate of ['G8', 'G7', 'G6']) expect(first.stdout).toMatch(new RegExp(`${gate} +pass`))
    expect(first.stdout).toMatch(/={70}\nNO BASELINE[\s\S]*GARMENT_BLESS=1/)
    const second = await runCli(['run', config, '--from', 'verify'], { env: { GARMENT_BLESS: '1' } })
    // Whatever the mesh gates found in the first run stands in the second.
    expect([second.code, second.stdout.includes('NO BASELINE')]).toEqual([first.code, false])
    expect(second.stdout).toMatch(/G6 +pass/)
    expect(readdirSync(join(workspace, 'baselines', 'skirt'))).toEqual(['Walk_0.png'])
  })

  test('verifies a set together, and a dry run leaves no verdict', async () => {
    const { game, configure, configPath, workspace, workDir, glb } = await skirtInGame()
    configure({ parts: { Skirt: { slot: 'Body' } } }, 'top')
    const dry = await runCli(['run', configPath, '--to', 'verify', '--dry-run'])
    const report = join(workDir, 'qc', 'g7.json')
    expect([dry.code, existsSync(report)]).toEqual([0, false])
    expect(dry.stdout).toContain('would delete .godot/imported/')
    expect(game.calls().map(({ args }) => args)).toEqual([['--report', report, '--dry-run', glb]])
    const { code, stdout } = await runCli(['run', '--set', 'kapahaka', '--to', 'verify', '--jobs', '1'], {
      cwd: workspace,
    })
    expect([code, stdout.match(/^2 garments.*/gm)]).toEqual([0, ['2 garments: 2 passed']])
    expect(game.calls().map(({ stage }) => stage)).toEqual(['import', 'import', 'import', 'verify'])
    expect(JSON.parse(readFileSync(report, 'utf8')).pass).toBe(true)
  })

  test('doctor says what was found, and what a missing tool would unlock', async () => {
    const game = standInGame(tempFolder(), { scripts: false })
    const env = { GODOT: STAND_IN_GODOT, GARMENT_USER_DATA: tempFolder() }
    const { code, stdout } = await runCli(['doctor', '--game', game.root, '--blender', game.path('none')], { env })
    expect(code).toBe(0)
    expect(stdout).toMatch(/Blender +unusable.*--blender[\s\S]*Unlocks: FBX[\s\S]*To get it: .*blender\.org/)
    expect(stdout).toMatch(/Game repo +found.*kēmu game[\s\S]*verify needs Godot and the add-on/)
    expect(stdout).toMatch(/Godot +found +4\.3\.stable/)
  })
})
