import { existsSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { skirtInGame } from '../engine/adapters/godot/in-game'
import { expectPage, hasElectron, launchApp } from '../helpers/app'
import { changeConfig, hasStandIns, STAND_IN_GODOT, standInGame } from '../helpers/game'
import { copyOfSample } from '../helpers/sample'
import { tempFolder } from '../helpers/temp-folder'

async function openGamePanel(app, garment) {
  await app.selectGarment(garment)
  await app.openTab('Game')
  const button = (name) => app.page.getByRole('button', { name, exact: typeof name === 'string' })
  return { button, section: (name) => app.page.getByRole('region', { name, exact: true }) }
}

async function seeEveryFrame(app, count) {
  const dialog = app.page.getByRole('dialog')
  for (let seen = 1; seen <= count; seen++) {
    await expectPage(dialog).toContainText(`You have seen ${seen} of ${count}.`)
    if (seen === count) return
    await expectPage(dialog.getByRole('button', { name: /^Bless/ })).toBeDisabled()
    await dialog.getByRole('button', { name: 'Next' }).click()
  }
}

describe.skipIf(!hasElectron || !hasStandIns)('the Game panel', () => {
  test('sends a set to a plain Godot project, blesses only what was seen, and shows a difference', async () => {
    const { workspace, config } = await copyOfSample()
    const game = standInGame(tempFolder(), { scripts: false })
    const light = {
      skin: { repair: false },
      expect: { penetration: null },
      qc: { pin: ['verify.frames'] },
      verify: { frames: 1 },
    }
    for (const name of ['skirt', 'tshirt'])
      changeConfig(config(name), { ...light, export: { set: 'Kapahaka', out_dir: game.outDir } })
    const app = await launchApp({ workspace, settings: { theme: 'dark', tools: { godot: STAND_IN_GODOT } } })
    try {
      const { button, section } = await openGamePanel(app, 'skirt')
      await button('Copy the C#').click()
      await expectPage
        .poll(() => app.electron.evaluate(({ clipboard }) => clipboard.readText()))
        .toContain('Add("female_kapahaka_legs"')
      await expectPage(section('Catalogue lines')).toContainText('Partly a guess')
      await app.screenshot('game-no-addon-dark')
      await button('Install the add-on').click()
      await expectPage(section('Godot add-on')).toContainText('Project Settings > Plugins')
      expect(game.read('addons/garment_studio/garments.gd')).toContain('static func wear')
      await button('Send the set to the game').click()
      await expectPage(section('Capture in Godot')).toContainText('No baseline yet')
      await expectPage(section('Capture in Godot')).toContainText('Not in the engine')
      await expectPage(section('Import in Godot')).toContainText('Passed')
      await expectPage.poll(async () => (await app.call('runs', 'queue')).value.active).toBeUndefined()
      await expectPage(section('Capture in Godot').locator('img')).toHaveCount(3)
      await app.screenshot('game-unblessed-dark')

      const ref = { configPath: config('skirt') }
      const { captureId } = (await app.call('game', 'view', ref)).value
      expect((await app.call('game', 'bless', { ...ref, captureId })).problem.message).toContain('Not every frame')
      await button('Review 3 frames…').click()
      await seeEveryFrame(app, 3)
      await app.screenshot('game-review-dark')
      await button('Bless as the baseline').click()
      await expectPage(app.page.getByRole('dialog')).toHaveCount(0)
      expect(readdirSync(join(workspace, 'baselines', 'kapahaka'))).toHaveLength(3)

      const blessed = join(workspace, 'baselines', 'kapahaka', 'female_Idle_at_0.png')
      await expectPage.poll(async () => (await app.call('runs', 'queue')).value.active).toBeUndefined()
      rmSync(blessed)
      await button('Send the set to the game').click()
      await expectPage(section('Capture in Godot')).toContainText('Some frames have no baseline')
      await expectPage.poll(async () => (await app.call('runs', 'queue')).value.active).toBeUndefined()
      await button('Review 3 frames…').scrollIntoViewIfNeeded()
      await app.screenshot('game-unjudged-dark')
      await button('Review 3 frames…').click()
      await seeEveryFrame(app, 3)
      await button('Bless as the new baseline').click()
      await expectPage(app.page.getByRole('dialog')).toHaveCount(0)
      expect(existsSync(blessed)).toBe(true)

      await app.call('settings', 'update', { theme: 'light' })
      changeConfig(config('tshirt'), { parts: { TShirt: { offset_mm: 25 } } })
      await button('Send the set to the game').click()
      await expectPage(section('Capture in Godot').getByRole('img', { name: 'Differs' })).toHaveCount(3)
      await expectPage.poll(async () => (await app.call('runs', 'queue')).value.active).toBeUndefined()
      expect(await app.accessibilityFaults()).toEqual([])
      await app.screenshot('game-failed-light')
      await button('Review 3 frames…').click()
      for (const name of ['Baseline', 'Current', 'Difference'])
        await expectPage(app.page.getByRole('img', { name })).toBeVisible()
      await app.screenshot('game-difference-light')
      expect(app.errors).toEqual([])
    } finally {
      await app.close()
    }
  })

  test("shows the tools that were found, and runs the game's scripts only with consent", async () => {
    const { workspace, game, configPath } = await skirtInGame()
    const app = await launchApp({ workspace, settings: { theme: 'light' } })
    try {
      const { button, section } = await openGamePanel(app, 'skirt')
      await expectPage(button(/^Game repo kēmu game/)).toBeVisible()
      await app.call('runs', 'start', { configPaths: [configPath] })
      await button('Dry run…').click()
      await expectPage(button('Allow and run')).toBeVisible()
      expect(game.calls()).toEqual([])
      await button('Allow and run').click()
      await expectPage(app.page.getByRole('dialog')).toContainText('would delete')
      await app.screenshot('game-dry-run-light')
      await button('Close').click()
      game.behave('verify', 'silent')
      await button('Send to the game').click()
      await expectPage(section('Capture in Godot')).toContainText('wrote no report')
      await app.screenshot('game-error-light')
      await app.answerDialogs(game.path('project.godot'))
      await button(/^Game repo kēmu game/).click()
      await button('Choose Godot').click()
      await expectPage(section('Godot')).toContainText('does not answer')
      await app.screenshot('tools-light')
      await app.answerDialogs(STAND_IN_GODOT)
      await button('Choose Godot').click()
      await expectPage(section('Godot')).toContainText('4.3')
      expect(await app.accessibilityFaults()).toEqual([])
      await app.page.keyboard.press('Escape')
      changeConfig(configPath, { export: { out_dir: 'out' } })
      await expectPage(section('Catalogue lines')).toContainText('The export folder is outside the game')
      expect(await section('Catalogue lines').innerText()).not.toMatch(/PLACEHOLDER|!!!/)
      await app.screenshot('game-outside-light')
    } finally {
      await app.close()
    }
  })
})
