import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { expectPage, hasElectron, launchApp } from '../helpers/app'
import { stiffRun } from '../helpers/stiff-run'

it.skipIf(!hasElectron)('signs off a whole set, with a waiver for the one that fails', async () => {
  const { workspace, configPath } = await stiffRun({ idleDegrees: 5 })
  const tolerant = { max_verts: 10_000, max_poke_cm2: 10_000 }
  const sibling = { extends: 'skirt.json', parts: { Skirt: { slot: 'Hips' } }, expect: { penetration: tolerant } }
  writeFileSync(join(workspace, 'configs', 'wrap.json'), JSON.stringify(sibling))
  const app = await launchApp({ workspace, size: [1280, 720], settings: { signerName: 'Sample Artist' } })
  onTestFinished(app.close)
  const { page } = app
  const button = (name) => page.getByRole('button', { name, exact: true })
  const verdicts = page.getByRole('list', { name: 'Verdicts' }).getByRole('listitem')
  const rows = page.locator('.garment-row')
  const record = (name) => JSON.parse(readFileSync(join(workspace, 'signoffs', `${name}.json`), 'utf8'))

  await app.openTab('Sign-off')
  await page.getByText('Whole set (2)').click()
  await button('Check the whole set').click()
  await expectPage(verdicts).toContainText([/skirt.*\(G5\) failed/, /wrap.*Ready to sign off/])
  await expectPage(button('Sign off 2 garments')).toBeHidden()
  await app.untilIdle()

  await button('Accept with a reason…').click()
  await expectPage(button('Accept and run on')).toBeDisabled()
  await page.getByRole('dialog').getByLabel('Reason').fill('Only worn standing.')
  await app.screenshot('waiver')
  await button('Accept and run on').click()
  await expectPage(verdicts).toContainText([/Ready to sign off.*\(G5\) is waived/, /Ready to sign off/])
  await app.untilIdle()
  await page.reload()
  await page.getByText('Whole set (2)').click()
  await expectPage(verdicts).toContainText([/Ready to sign off.*Only worn standing/, /Ready to sign off/])
  await app.screenshot('set-ready')
  await button('Sign off 2 garments').click()
  await expectPage(rows).toContainText([/Signed off.*waiver/, /Signed off$/])
  expect(record('skirt').waivers).toMatchObject([{ gate: 'g5', reason: 'Only worn standing.' }])
  expect(record('wrap')).toMatchObject({ by: 'Sample Artist', waivers: [] })
  await app.screenshot('set-signed')

  // The child is built from the parent, so one change voids both.
  const parent = JSON.parse(readFileSync(configPath, 'utf8'))
  parent.parts.Skirt.offset_mm = 9
  writeFileSync(configPath, JSON.stringify(parent))
  await expectPage(rows).toContainText([/sign-off void/, /sign-off void/])
  expect(app.errors).toEqual([])
})
