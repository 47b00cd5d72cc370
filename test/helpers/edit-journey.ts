/** The ways in which an edit could be lost, played through the screen. Electron and the browser both run it. */
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { parseJsonc } from '../../src/shared/config/jsonc'
import { expectPage } from './app'

/** `base` names a runnable config of the workspace whose one part is `Skirt`. It leaves the side pane enlarged. */
export async function editJourney(app, workspace, base) {
  const { page } = app
  const path = (name) => join(workspace, 'configs', `${name}.json`)
  const write = (name, config) => writeFileSync(path(name), JSON.stringify(config, null, 2))
  const onDisk = (name) => parseJsonc(readFileSync(path(name), 'utf8'), name)
  const row = (name) => page.locator('.garment-row').filter({ has: page.getByText(name, { exact: true }) })
  const isMarked = (name) => row(name).getByRole('img', { name: 'Edited' })
  const field = (key) => page.locator(`.config-field[data-key="${key}"]`)
  const input = (key) => field(key).locator('input').last()
  const button = (name) => page.getByRole('button', { name, exact: true })
  const shows = (name) => expectPage(page.getByRole('heading', { name, exact: true })).toBeVisible()
  async function open(name) {
    await row(name).click()
    await expectPage(page.getByRole('heading', { name, exact: true })).toBeVisible()
  }
  async function command(name, label) {
    await row(name).click({ button: 'right' })
    await page.getByRole('menuitem', { name: label }).click()
  }
  async function answer(name) {
    await page.getByRole('dialog').getByLabel('Name').fill(name)
    await page.keyboard.press('Enter')
    await expectPage(page.getByRole('dialog')).toBeHidden()
  }

  // Their source is missing, so that a run of them ends at once.
  const made = (set) => ({ source: 'gone.obj', export: { set: 'AAA', out_dir: `out/${set}` } })
  write('a_parent', { extends: base, ...made('parent'), parts: { Skirt: null, Hem: { slot: 'Legs', tris: 500 } } })
  write('b_child', { extends: 'a_parent.json', ...made('b'), parts: { Hem: { tris: 400 } } })
  write('c_child', { extends: 'a_parent.json', ...made('c'), expect: { budget: { Hem: { tris: 900 } } } })
  // The 3D view draws in software here, and would take most of the time.
  await button('Enlarge the side pane').click()
  await page.getByRole('searchbox', { name: 'Search garments' }).fill('AAA')
  await open('b_child')
  await app.openTab('Config')
  await expectPage(field('source')).toContainText('There is no file at gone.obj.')

  // A child's draft follows its parent's new name, and a part's.
  await input('parts.Hem.offset_mm').fill('7')
  await open('a_parent')
  await expectPage(isMarked('b_child')).toBeVisible()
  await button('Actions for Hem').first().click()
  await page.getByRole('menuitem', { name: 'Rename…' }).click()
  await answer('Frill')
  await command('a_parent', 'Rename…')
  await answer('a_root')
  await shows('a_root')
  expect(onDisk('b_child')).toMatchObject({ extends: 'a_root.json', parts: { Frill: { tris: 400 } } })
  expect(onDisk('c_child').expect).toEqual({ budget: { Frill: { tris: 900 } } })
  await open('b_child')
  await expectPage(input('parts.Frill.offset_mm')).toHaveValue('7')

  // The draft and its history outlive a rename outside the app, a reload and a change on disk.
  renameSync(path('b_child'), path('b_moved'))
  await shows('b_moved')
  await expectPage(isMarked('b_moved')).toBeVisible()
  await page.reload()
  await expectPage(input('parts.Frill.offset_mm')).toHaveValue('7')
  await page.getByRole('searchbox', { name: 'Search garments' }).fill('AAA')
  write('b_moved', { ...onDisk('b_moved'), parts: { Frill: { tris: 450 } } })
  await expectPage(input('parts.Frill.tris')).toHaveValue('450')
  await input('parts.Frill.offset_mm').press('Control+z')
  await expectPage(input('parts.Frill.offset_mm')).toHaveValue('4')
  await expectPage(isMarked('b_moved')).toBeHidden()
  await page.keyboard.press('Control+y')
  await expectPage(input('parts.Frill.offset_mm')).toHaveValue('7')

  // Another garment's name is refused, and the error goes when it is mended.
  await open('c_child')
  await page.getByRole('searchbox', { name: 'Find' }).fill('name')
  await input('name').fill('b_moved')
  await expectPage(field('name')).toContainText('b_moved.json already has the name')
  await page.keyboard.press('Control+s')
  const toasts = page.getByRole('region', { name: 'Notices' })
  await expectPage(toasts).toContainText('already has the name')
  await app.screenshot('edits-name-taken')
  await page.keyboard.press('Control+z')
  expect(await toasts.textContent()).not.toContain('already has the name')

  await page.getByRole('searchbox', { name: 'Find' }).fill('')

  // Shift selects the whole range, and a run saves the edits of a garment that is not on show.
  await row('a_root').click({ modifiers: ['Shift'] })
  await expectPage(page.locator('.garment-row[aria-selected="true"]')).toHaveCount(3)
  await app.screenshot('edits-range')
  await page.keyboard.press('F5')
  await expectPage(isMarked('b_moved')).toBeHidden()
  expect(onDisk('b_moved').parts).toEqual({ Frill: { tris: 450, offset_mm: 7 } })
  await expectPage(toasts).toContainText('runs have ended')

  await button('Enlarge the side pane').click()

  // The trash takes the draft and the results, and gives them back.
  await open('b_moved')
  await input('parts.Frill.tris').fill('123')
  const results = join(workspace, 'work', 'b_moved')
  mkdirSync(results, { recursive: true })
  async function trash() {
    await command('b_moved', 'Move to trash…')
    await button('Move to trash').click()
    await expectPage(row('b_moved')).toBeHidden()
  }
  const config = onDisk('b_moved')
  await trash()
  expect(existsSync(results)).toBe(false)
  write('b_moved', config)
  await open('b_moved')
  await expectPage(input('parts.Frill.tris')).toHaveValue('450')
  await trash()
  await app.screenshot('edits-trashed')
  await toasts.getByRole('button', { name: 'Undo' }).click()
  await shows('b_moved')
  await command('b_moved', 'Restore from trash…')
  await button('Restore').click()
  await expectPage(page.getByRole('dialog')).toContainText('Another garment has the name "b_moved" now.')
  await app.screenshot('edits-restore')
  await page.keyboard.press('Escape')
  await command('b_moved', 'Rename…')
  await answer('d_other')
  await command('d_other', 'Restore from trash…')
  await button('Restore').click()
  await expectPage(input('parts.Frill.tris')).toHaveValue('123')
  expect(existsSync(results)).toBe(true)
  await page.getByRole('searchbox', { name: 'Search garments' }).fill('')
  expect(app.errors.splice(0)).toEqual([expect.stringContaining('already has the name')])
}
