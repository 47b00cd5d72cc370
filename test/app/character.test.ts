import { readFileSync } from 'node:fs'
import { expect, it, onTestFinished } from 'vitest'
import { expectPage, hasElectron, launchApp } from '../helpers/app'
import { runCli } from '../helpers/cli'
import { copyOfSample } from '../helpers/sample'

it.skipIf(!hasElectron)('shows the character, and saves a correction that the CLI then applies', async () => {
  const { workspace, config } = await copyOfSample()
  const app = await launchApp({ workspace, settings: { theme: 'dark' } })
  onTestFinished(app.close)
  const { page } = app
  await app.selectGarment('tshirt')
  await app.openTab('Character')
  await expectPage(page.getByText(/in metres, facing \+Z/)).toBeVisible()
  expect(await app.accessibilityFaults()).toEqual([])
  await app.screenshot('character')
  await page.getByRole('button', { name: /Facing/ }).click()
  await page.getByRole('option', { name: '-Z' }).click()
  await expectPage(page.getByText(/in metres, facing -Z/)).toBeVisible()
  await page.keyboard.press('Control+s')
  await expectPage.poll(() => readFileSync(config('tshirt'), 'utf8')).toContain('"facing_deg": 180')
  expect((await runCli(['character', config('tshirt')])).stdout).toMatch(/facing -Z[\s\S]*leftUpperLeg +thigh_l/)
  expect(app.errors).toEqual([])
})
