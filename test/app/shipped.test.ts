import { writeFileSync } from 'node:fs'
import { expect, it, onTestFinished } from 'vitest'
import { expectPage, hasElectron, launchApp } from '../helpers/app'
import { STIFF, stridingSkirt } from '../helpers/striding-skirt'

it.skipIf(!hasElectron)('shows what is shipped, whatever has been run since', async () => {
  const { workspace, configPath, configure, loseTexture } = await stridingSkirt()
  loseTexture()
  const app = await launchApp({ workspace, size: [1280, 720], settings: { signerName: 'Artist', autoRerun: true } })
  onTestFinished(app.close)
  const { page } = app
  const button = (name) => page.getByRole('button', { name, exact: true })
  const [row, files] = [page.locator('.garment-row'), page.getByRole('list', { name: 'Exported files' })]

  // A missing texture stands in the way of a sign-off, until it is accepted.
  await app.openTab('Sign-off')
  await button('Run deep QC before sign-off').click()
  await expectPage(page.getByRole('list', { name: 'Verdicts' })).toContainText('A texture is missing')
  await app.untilIdle()
  await app.screenshot('shipped-concern')
  await button('Accept with a reason…').click()
  await page.getByRole('dialog').getByLabel('Reason').fill('Plain on purpose.')
  await button('Accept').click()
  await button('Sign off').click()
  await expectPage(row).toContainText('Signed off')
  await app.openTab('Export')
  await expectPage(files).toContainText(/Current.*As signed off/)
  await expectPage(page.locator('.export-panel')).toContainText(/Deep QC.*Fit in motion \(G5\) passed/)
  await app.screenshot('shipped-signed')

  // A failing run leaves the signed file, and once the change is undone QC shows the signed run again.
  configure(STIFF)
  await expectPage(row).toContainText('Failing')
  await app.untilIdle()
  await button('Run light QC').click()
  await app.untilIdle()
  await expectPage(files).toContainText(/Stale.*As signed off/)
  await app.screenshot('shipped-withheld')
  configure({})
  await expectPage(row).toContainText('Signed off')
  await app.openTab('QC')
  await expectPage(page.locator('.gate', { hasText: 'Fit in motion' })).toContainText('Passed')

  // The watcher's run exports nothing, and says so.
  configure({ parts: { Skirt: { tris: 300 } } })
  await expectPage(row).toContainText('Not exported yet')
  await app.untilIdle()
  expect(await app.accessibilityFaults()).toEqual([])
  await app.screenshot('shipped-unexported')
  await button('Export now').click()
  await expectPage(row).toContainText('Light pass')
  await expectPage(files).toContainText('Current')

  // Stale names every change, in the form's words.
  await page.getByText('Rerun light QC on change').click()
  configure({ parts: { Skirt: { tris: 250, offset_mm: 9 } } })
  await expectPage(page.locator('.garment-header')).toContainText(
    /Gap to skin of Skirt went from \d+ mm to 9 mm; Triangles of Skirt went from 300 to 250/,
  )

  // History outlasts a broken config.
  writeFileSync(configPath, '{"name": ')
  await expectPage(row).toContainText('Broken config')
  await app.openTab('History')
  await expectPage(page.getByRole('grid', { name: 'Past runs' })).toContainText(
    '(G5) failed; 1 of 3 clips; not exported',
  )
  await app.screenshot('shipped-history')
})
