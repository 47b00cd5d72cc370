import { expect, it, onTestFinished } from 'vitest'
import { expectPage, hasElectron, launchApp } from '../helpers/app'
import { runCli } from '../helpers/cli'
import { copyOfSample } from '../helpers/sample'

it.skipIf(!hasElectron)('checks two garments together, and forgets the result when their order changes', async () => {
  const { workspace, config } = await copyOfSample()
  await runCli(['run', config('tshirt'), config('trousers'), '--qc', 'light'])
  const app = await launchApp({ workspace, settings: { theme: 'dark' } })
  onTestFinished(app.close)
  const { page } = app
  await app.selectGarment('tshirt')
  await app.openTab('Outfit')
  await page.getByRole('button', { name: 'Add a garment' }).click()
  await page.getByRole('option', { name: 'trousers', exact: true }).click()
  await page.getByRole('button', { name: 'Check outfit' }).click()
  const table = page.getByRole('table', { name: 'Cloth through cloth' })
  await expectPage(table).toContainText('tshirttrousers')
  expect(await app.accessibilityFaults()).toEqual([])
  await app.screenshot('outfit')
  await page.getByRole('button', { name: 'Move trousers inward' }).click()
  await expectPage(table).toBeHidden()
  await app.screenshot('outfit-unchecked')
  expect(app.errors).toEqual([])
})
