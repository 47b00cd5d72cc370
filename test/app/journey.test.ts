import { appendFileSync, copyFileSync, existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { dropFiles, expectPage, hasElectron, launchApp } from '../helpers/app'
import { copyOfSample } from '../helpers/sample'

it.skipIf(!hasElectron)('takes a dropped mesh through a fault to a sign-off, which a new export voids', async () => {
  const { workspace, config } = await copyOfSample()
  const mesh = join(workspace, 'garments', 'skirt.obj')
  const app = await launchApp({ workspace, settings: { theme: 'dark', signerName: 'Sample Artist' } })
  onTestFinished(app.close)
  const { page } = app
  const button = (name) => page.getByRole('button', { name, exact: true })
  const row = page.getByRole('treegrid', { name: 'Garments' }).getByRole('row', { name: 'kilt', exact: true })
  async function inspect(name) {
    expect(await app.accessibilityFaults()).toEqual([])
    await app.screenshot(`journey-${name}`)
  }

  // A dropped mesh gets a proposal, and one click more gets a result.
  await expectPage(button('Run deep QC before sign-off')).toBeVisible()
  await dropFiles(page, [mesh])
  await expectPage(page.getByRole('dialog')).toContainText('millimetres')
  await page.getByRole('dialog').getByLabel('Name').fill('kilt')
  await expectPage(page.getByRole('dialog').locator('canvas[data-drawn]')).toBeVisible()
  const [pack] = readdirSync(join(workspace, 'anim'))
  copyFileSync(join(workspace, 'anim', pack), join(workspace, 'moves.glb'))
  await app.answerDialogs(join(workspace, 'moves.glb'))
  await button('Add clips…').click()
  await expectPage(page.getByRole('dialog')).toContainText('Clips from moves.glb')
  await inspect('proposal')
  await button('Create and check').click()
  await expectPage(row).toContainText('Light pass')

  // A form's edit shows in the preview before it is saved.
  await app.openTab('Config')
  await button('Show resolved.json').click()
  await page
    .locator('.config-field[data-key="parts.Kilt.weights"]')
    .getByRole('button', { name: /Weights$/ })
    .first()
    .click()
  await page.getByRole('option', { name: 'Pinned to one bone' }).click()
  await expectPage(page.getByRole('button', { name: /Pinned to$/ })).toHaveText('Hips')
  await expectPage(page.locator('.config-line-changed')).toContainText('rigid:pelvis')
  expect(readFileSync(config('kilt'), 'utf8')).not.toContain('rigid:pelvis')

  // The run saves it, and G5 fails.
  await app.openTab('Sign-off')
  await button('Run deep QC before sign-off').click()
  await expectPage(page.getByRole('list', { name: 'Verdicts' })).toContainText('Fit in motion (G5) failed')
  await expectPage(row).toContainText('Failing')
  await expectPage(button('Sign off')).toBeHidden()
  await inspect('blocked')

  // A failure leads to its frame, and offers the fix.
  await button('Show the fault').click()
  const failure = page.getByRole('list', { name: 'Failures' }).getByRole('button').first()
  await failure.click()
  const frame = await failure.locator('strong').innerText()
  await expectPage(page.getByRole('slider', { name: 'Poke in each frame' })).toHaveAttribute(
    'aria-valuetext',
    new RegExp(frame),
  )
  await inspect('fault')
  await page.getByRole('button', { name: 'Let it follow the body' }).first().click()

  // One click from the QC tab runs it, and a pass leads on to the sign-off.
  await button('Run deep QC before sign-off').click()
  await expectPage(page.getByRole('list', { name: 'Verdicts' })).toContainText('Ready to sign off')
  await inspect('ready')
  await button('Sign off').click()
  await expectPage(row).toContainText('Signed off')
  expect(JSON.parse(readFileSync(join(workspace, 'signoffs', 'kilt.json'), 'utf8')).by).toBe('Sample Artist')
  expect(existsSync(join(workspace, 'out', 'kilt', 'Female_Kilt_Legs.glb'))).toBe(true)

  // The failed run and the last one can be compared.
  await app.openTab('History')
  const runs = page.getByRole('grid', { name: 'Past runs' }).getByRole('row')
  await runs.nth(1).click()
  await runs.filter({ hasText: 'Failed' }).filter({ hasText: 'G5' }).first().click()
  await button('Compare').click()
  await expectPage(page.getByRole('dialog')).toContainText('Weights of Kilt')
  await inspect('compare')
  await page.keyboard.press('Escape')

  appendFileSync(mesh, '# exported again\n')
  await expectPage(row).toContainText('sign-off void')
  await expectPage(page.getByText('This sign-off is void')).toBeVisible()
  await app.menu('theme')
  await expectPage(page.locator('html')).toHaveAttribute('data-theme', 'light')
  await inspect('void')
  expect(app.errors).toEqual([])
})
