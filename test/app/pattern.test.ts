import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { dropFiles, expectPage, hasElectron, launchApp } from '../helpers/app'
import { copyOfSample } from '../helpers/sample'

describe.skipIf(!hasElectron)('the Pattern panel', () => {
  it('starts a garment, redraws it as its form changes, marks a fault, and drapes', async () => {
    const { workspace, config } = await copyOfSample()
    const app = await launchApp({ workspace })
    try {
      const { page } = app
      await page.getByRole('button', { name: 'New from a pattern' }).click()
      await page.getByRole('dialog').getByLabel('Name').fill('gown')
      await app.screenshot('pattern-new')
      await page.getByRole('button', { name: 'Create' }).click()
      const panel = page.locator('.pattern-panel')
      const drawing = panel.getByRole('img', { name: "The pattern's panels" })
      const choose = async (name) => {
        await panel
          .locator('.pattern-shape')
          .getByRole('button', { name: /Pattern/ })
          .click()
        await page.getByRole('option', { name, exact: true }).click()
      }
      await expectPage(panel).toContainText('4 panels, 4 seams')
      await choose('Written-out panels')
      await expectPage(panel).toContainText('2 panels, 2 seams')
      await app.answerDialogs(config('tshirt'))
      await choose('GarmentCode file')
      await expectPage(panel.getByRole('alert')).toContainText('Choose a GarmentCode specification')
      await choose('Dress')
      await expectPage(panel).toContainText('6 panels, 12 seams')
      const length = panel.getByRole('textbox', { name: 'Length' })
      await length.pressSequentially('70')
      await length.blur()
      await expectPage(panel).toContainText('add a unit, as in 70 cm')
      await app.screenshot('pattern-out-of-range')
      await length.fill('70 cm')
      await length.blur()
      await expectPage(length).toHaveValue('0.7')
      await panel.getByRole('button', { name: 'Size Length from the body' }).click()
      const before = await drawing.getAttribute('src')
      await panel.getByRole('textbox', { name: 'Flare' }).fill('2.4')
      await page.keyboard.press('Enter')
      await expectPage(drawing).not.toHaveAttribute('src', before)
      expect(await drawing.evaluate((image) => image.decode().then(() => image.naturalWidth))).toBeGreaterThan(0)
      expect(await app.accessibilityFaults()).toEqual([])
      await app.screenshot('pattern')

      await panel.getByRole('button', { name: 'Drape', exact: true }).click()
      await page.locator('[data-draping]').waitFor()
      await app.screenshot('pattern-draping')
      await expectPage.poll(() => existsSync(join(workspace, 'drapes/gown/published.json'))).toBe(true)
      expect(JSON.parse(readFileSync(config('gown'), 'utf8')).md).toEqual({ template: 'dress', params: { flare: 2.4 } })
      await expectPage(page.locator('.view-status')).toContainText('triangles')
      await app.screenshot('pattern-draped')

      const panels = {
        torso: {
          vertices: [
            [-20, 0],
            [20, 0],
            [0, 50],
          ],
          edges: [0, 1, 2].map((at) => ({ endpoints: [at, (at + 1) % 3] })),
          translation: [0, 100, 20],
        },
      }
      const specification = join(workspace, 'bib_specification.json')
      writeFileSync(specification, JSON.stringify({ pattern: { panels } }))
      await dropFiles(page, [specification])
      await page.getByRole('button', { name: 'Create' }).click()
      await expectPage(panel).toContainText('1 panel, 0 seams')
      expect(JSON.parse(readFileSync(config('bib'), 'utf8'))).toMatchObject({
        md: { pattern: 'bib_specification.json' },
        parts: { Bib: { slot: 'Body' } },
      })
      expect(app.errors).toEqual([])
    } finally {
      await app.close()
    }
  })
})
