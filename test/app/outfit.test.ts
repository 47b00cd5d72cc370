import { readFileSync } from 'node:fs'
import { expect, it, onTestFinished } from 'vitest'
import { expectPage, hasElectron, launchApp } from '../helpers/app'
import { runCli } from '../helpers/cli'
import { twoLayerWorkspace } from '../helpers/two-layers'

it.skipIf(!hasElectron)('shows a crossing outfit in motion, fits it with a button, and moves its sliders', async () => {
  const { workspace, path, edit } = await twoLayerWorkspace({ hasSliders: true })
  edit('a_top', { wear_over: undefined })
  await runCli(['run', '--all'], { cwd: workspace })
  const app = await launchApp({ workspace, settings: { theme: 'dark' } })
  onTestFinished(app.close)
  const { page } = app
  const showView = (name) => page.getByRole('banner').getByText(name, { exact: true }).click()
  const drawn = (view) =>
    expectPage(page.locator(`${view}[aria-busy="false"] canvas[data-drawn][data-started]`)).toBeVisible()

  await app.selectGarment('a_top')
  await page.getByRole('slider', { name: 'Wide' }).fill('1')
  await expectPage(page.getByRole('region', { name: 'Sliders' })).toHaveText('SlidersResetWide1.00Deep0.00')
  await drawn('.viewport')
  await app.screenshot('sliders')

  await showView('Outfits')
  const pairs = page.getByRole('table', { name: 'Tops and bottoms on body.glb' })
  await expectPage(pairs).toContainText('Crosses at rest')
  await app.screenshot('outfit-pairs')
  await pairs.getByRole('button').click()
  await page.getByRole('button', { name: 'Check outfit' }).click()
  const table = page.getByRole('table', { name: 'Cloth through cloth' })
  await expectPage(table).toContainText('skirta_top')
  await page.getByRole('button', { name: 'Play the outfit' }).click()
  await expectPage(page.getByRole('slider', { name: "Frame of the outfit's clip" })).not.toHaveValue('0')
  await page.getByRole('button', { name: 'Pause the outfit' }).click()
  await drawn('.outfit-scene')
  await app.screenshot('outfit')
  expect(await app.accessibilityFaults()).toEqual([])

  await page.getByRole('button', { name: 'Fit a_top over skirt' }).click()
  await showView('Outfits')
  await expectPage(pairs).toContainText('Clearfitted over it')
  expect(JSON.parse(readFileSync(path('a_top'), 'utf8')).wear_over).toEqual(['skirt.json'])
  await pairs.getByRole('button').click()
  await page.getByRole('button', { name: 'Move a_top inward' }).click()
  await expectPage(table).toBeHidden()
  expect(app.errors).toEqual([])
})
