import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, onTestFinished } from 'vitest'
import { expectPage, hasElectron, launchApp, streamLog } from '../helpers/app'
import { makeVariant, stockWorkspace } from '../helpers/first-garment-journey'
import { fixtureWorkspace } from '../helpers/fixture-files'
import { tempFolder } from '../helpers/temp-folder'

describe.skipIf(!hasElectron)('the window', () => {
  it('welcomes a first start, keeps the page locked in, and comes back as it was left', async () => {
    const userData = tempFolder()
    const { workspace, ...files } = await fixtureWorkspace()
    const first = await launchApp({ userData })
    try {
      const { page } = first
      await expectPage(page.getByRole('button', { name: 'Try the sample' })).toBeVisible()
      expect(await first.accessibilityFaults()).toEqual([])
      expect(await page.evaluate('[typeof require, typeof process, window.open("about:blank")]')).toEqual([
        'undefined',
        'undefined',
        null,
      ])

      await first.answerDialogs(join(workspace, 'bodies'))
      await page.getByRole('button', { name: 'Open a workspace' }).click()
      await expectPage(page.getByRole('alert')).toContainText('There is no workspace here')
      const empty = tempFolder()
      await first.answerDialogs(empty)
      await page.getByRole('button', { name: 'New workspace' }).click()
      await stockWorkspace(first, empty, files)

      await first.answerDialogs(workspace)
      await page.keyboard.press('Control+O')
      await expectPage(page.getByRole('heading', { name: 'skirt' })).toBeVisible()

      await page.locator('.garment-row').click({ button: 'right' })
      await page.getByRole('menuitem', { name: 'Rename…' }).click()
      await page.getByRole('dialog').getByLabel('Name').fill('kilt')
      await page.keyboard.press('Enter')
      await expectPage(page.getByRole('heading', { name: 'kilt', exact: true })).toBeVisible()
      await makeVariant(first, workspace, 'kilt')
      await first.selectGarment('kilt')
      await first.menu('panel.history')
      const shortcuts = await first.electron.evaluate(({ Menu }) =>
        Menu.getApplicationMenu().items.flatMap((menu) => menu.submenu.items.flatMap((item) => item.accelerator ?? [])),
      )
      expect(shortcuts).toEqual([...new Set(shortcuts)])
      await expectPage(page.getByText('No runs yet')).toBeVisible()
      expect(first.errors).toEqual([])
    } finally {
      await first.close()
    }

    const second = await launchApp({ userData })
    onTestFinished(second.close)
    await expectPage(second.page.getByRole('heading', { name: 'kilt', exact: true })).toBeVisible()
    await expectPage(second.page.getByText('No runs yet')).toBeVisible()
  })

  it('shows a broken config and a crashed worker in place, goes on, and takes a long log', async () => {
    const { workspace, configPath } = await fixtureWorkspace({ config: { skin: { repair: false } } })
    mkdirSync(join(workspace, 'configs', 'tests'))
    writeFileSync(join(workspace, 'configs', 'tests', 'torn.json'), '{ "name": "torn", ')
    const app = await launchApp({ workspace, size: [1280, 720] })
    onTestFinished(app.close)
    const { page } = app
    await app.selectGarment('torn')
    await expectPage(page.getByRole('alert').first()).toContainText('torn.json')
    await app.screenshot('broken')

    await app.selectGarment('skirt')
    await app.electron.evaluate(() => {
      const { prototype } = process.getBuiltinModule('node:worker_threads').Worker
      const post = prototype.postMessage
      prototype.postMessage = function (message) {
        if (message.a?.[0]?.service !== 'run') return post.call(this, message)
        prototype.postMessage = post
        void this.terminate()
      }
    })
    await page.keyboard.press('F5')
    await expectPage(page.getByRole('alert').filter({ hasText: 'The engine stopped' })).toBeVisible()
    await page.keyboard.press('F5')
    await expectPage(page.getByRole('status').getByText(/skirt: (passed|failed)/)).toBeVisible()

    await page.getByRole('button', { name: 'Show the log' }).click()
    await streamLog(app, configPath, 200_000)
    const log = page.getByRole('log', { name: 'Log' })
    await expectPage(log).toContainText('Line 200000')
    expect(await log.locator('.log-line').count()).toBeLessThan(100)
    await page.getByRole('searchbox', { name: 'Search the log' }).fill('line 123456')
    await expectPage(log.locator('.log-line')).toHaveCount(1)
    expect(app.errors).toEqual([])
  })
})
