/** From an empty workspace to a variant of a first garment, through the screen. Electron and the browser both run it. */
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { dropFiles, expectPage } from './app'

/** Drops a character on its card and clips beside the cards, and a wrong file, which is refused. */
export async function stockWorkspace(app, workspace, { bodyPath, packPath, sourcePath }) {
  const card = (name) => app.page.getByRole('listitem', { name })
  async function dropOn(name, file) {
    const { x, y } = await card(name).boundingBox()
    await dropFiles(app.page, [file], { x: x + 20, y: y + 20 })
  }
  await dropOn('Drop your character', bodyPath)
  await expectPage(card('Drop your character')).toContainText('.glb')
  await dropOn('Drop its clips', sourcePath)
  await expectPage(card('Drop its clips')).toContainText('It is not one of .glb')
  await dropFiles(app.page, [packPath], { x: 600, y: 60 })
  await expectPage(card('Drop its clips')).toContainText('UAL1.glb')
  expect(await app.accessibilityFaults()).toEqual([])
  await app.screenshot('first-steps')
  expect(readdirSync(join(workspace, 'anim'))).toEqual(['UAL1.glb'])
  expect(readFileSync(join(workspace, 'bodies', readdirSync(join(workspace, 'bodies'))[0]))).toEqual(
    readFileSync(bodyPath),
  )
}

/** Makes a variant of the garment on show, which is `original`, and leaves the variant on show. */
export async function makeVariant({ page, screenshot }, workspace, original) {
  const onDisk = () => JSON.parse(readFileSync(join(workspace, 'configs', 'short.json'), 'utf8'))
  await page.getByRole('button', { name: 'More actions' }).click()
  await page.getByRole('menuitem', { name: 'New variant…' }).click()
  await page.getByRole('dialog').getByLabel('Name').fill('short')
  await page.keyboard.press('Enter')
  await expectPage(page.getByRole('button', { name: `Variant of ${original}` })).toBeVisible()
  expect(onDisk()).toEqual({ extends: `${original}.json` })
  await screenshot('variant')
  await page.getByRole('button', { name: 'Give it files of its own' }).click()
  await page.keyboard.press('Control+s')
  await expectPage.poll(onDisk).toEqual({ extends: `${original}.json`, export: { set: 'Short' } })
}
