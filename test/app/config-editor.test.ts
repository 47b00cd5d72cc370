import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { expectPage, hasElectron, launchApp } from '../helpers/app'
import { runCli } from '../helpers/cli'
import { editJourney } from '../helpers/edit-journey'
import { copyOfSample } from '../helpers/sample'
import { tempFolder } from '../helpers/temp-folder'

const ORIGINAL = `\uFEFF{
  // Draped in October.
  "extends": "mannequin.json",
  "studio_note": "keep",
  "parts": {
    "Skirt": { "slot": "Legs", "tris": 2200 } // the whole mesh
  },
  "source": "SOURCE",
  "expect": { "penetration": { "frames_per_clip": 5 } },
  "export": { "set": "Edited", "out_dir": "out/edited" }
}
`.replaceAll('\n', '\r\n')

describe.skipIf(!hasElectron)('the config editor', () => {
  let app: Awaited<ReturnType<typeof launchApp>>
  let page: typeof app.page
  let [workspace, userData, file, original] = ['', '', '', '']

  const field = (key) => page.locator(`.config-field[data-key="${key}"]`)
  const block = (key) => page.locator(`.config-block[data-key="${key}"]`)
  const input = (key) => field(key).locator('input').first()
  const button = (name) => page.locator('.config-panel').getByRole('button', { name, exact: true })
  const choose = (name) => page.locator('.config-panel').getByRole('radio', { name, exact: true }).click()
  const changed = () => page.locator('.config-line-changed')
  const onDisk = () => readFileSync(file, 'utf8')
  const saved = async () => {
    await page.keyboard.press('Control+s')
    await expectPage(button('Save')).toBeDisabled()
    return onDisk()
  }

  async function start(theme) {
    app = await launchApp({ workspace, userData, settings: { theme }, size: [1280, 720] })
    page = app.page
    await app.selectGarment('edited')
    await app.openTab('Config')
    await expectPage(field('body')).toContainText('mannequin.json')
  }

  beforeAll(async () => {
    const sample = await copyOfSample()
    workspace = sample.workspace
    userData = tempFolder()
    file = join(workspace, 'configs', 'edited.json')
    original = ORIGINAL.replace('SOURCE', readFileSync(sample.config('skirt'), 'utf8').match(/"source": "(.*?)"/)[1])
    writeFileSync(file, original)
    await runCli(['run', file, '--to', 'census'])
    await start('dark')
    await button('Show resolved.json').click()
  })
  afterAll(() => app?.close())

  it('reads a budget with thousands set apart, and saves nothing of one that is no number', async () => {
    const typeBudget = async (text) => {
      await input('parts.Skirt.tris').selectText()
      await input('parts.Skirt.tris').pressSequentially(text)
      await input('parts.Skirt.tris').blur()
    }
    for (const [typed, tris] of [
      ['3,000', 3000],
      ['2 500', 2500],
      ['2200', 2200],
    ]) {
      await typeBudget(typed)
      expect(await saved()).toContain(`"tris": ${tris} `)
    }
    await typeBudget('15OO')
    await expectPage(field('parts.Skirt.tris')).toContainText('Type a number.')
    expect(await saved()).toBe(original)
    await typeBudget('2200')
  })

  it('says where each value comes from', async () => {
    await expectPage(field('parts.Skirt.tris')).toContainText('This file')
    await expectPage(field('parts.Skirt.offset_mm')).toContainText('Default')
    await button('More settings').click()
    await button('General').click()
    await expectPage(field('studio_note')).toContainText('Unknown key')
    await app.screenshot('config-form-dark')
    expect(await app.accessibilityFaults()).toEqual([])
  })

  it('previews each keystroke, marks its line, and saves that change alone', async () => {
    await input('parts.Skirt.tris').fill('')
    await input('parts.Skirt.tris').pressSequentially('1800')
    await expectPage(changed()).toHaveText([/"tris": 1800/])
    await app.screenshot('config-edited-dark')
    expect(await saved()).toBe(original.replace('2200', '1800'))
  })

  it('undoes, redoes and resets', async () => {
    await input('parts.Skirt.offset_mm').fill('6,5')
    await expectPage(changed()).toHaveText([/"offset_mm": 6.5/])
    await page.keyboard.press('Control+z')
    await expectPage(input('parts.Skirt.offset_mm')).toHaveValue('4')
    await page.keyboard.press('Control+y')
    await expectPage(input('parts.Skirt.offset_mm')).toHaveValue('6.5')
    await field('parts.Skirt.offset_mm').getByRole('button', { name: 'Reset' }).click()
    await expectPage(button('Save')).toBeDisabled()
  })

  it('shows a fault at its field, and goes to it from the list', async () => {
    await input('parts.Skirt.slot').fill('Legs/2')
    await expectPage(field('parts.Skirt.slot')).toContainText('would lead out of its folder')
    await button('Parts').click()
    await page.getByRole('list', { name: 'Problems' }).getByText('out of its folder').click()
    await expectPage(input('parts.Skirt.slot')).toBeFocused()
    await app.screenshot('config-fault-dark')
    await button('Undo').click()
  })

  it('makes a typed value and an added clip take effect in both QC modes, and fills in the census', async () => {
    await button('Checks').click()
    await button('Fit at rest and in motion (G3, G5)').click()
    const frames = field('expect.penetration.frames_per_clip')
    await expectPage(frames).toContainText('Light QC uses 2')
    await frames.locator('input').fill('4')
    await expectPage(changed().first()).toHaveText(/"frames_per_clip": 4/)
    await expectPage(frames).not.toContainText('Light QC uses')

    const clips = field('expect.penetration.clips')
    await clips.getByRole('row', { name: 'Dance' }).getByRole('button').click()
    await clips.getByRole('button', { name: 'Choose' }).click()
    await page.getByRole('searchbox', { name: 'Filter' }).fill('dance')
    await app.screenshot('config-clips-dark')
    await page.getByRole('menuitem', { name: /^Dance/ }).click()
    await expectPage(clips).toContainText(/Light QC uses Walk, Dance/)
    await button('Source pieces (G2)').click()
    await button('Expect the current pieces').click()
    await expectPage(block('expect.islands.mapped')).toBeVisible()
    await saved()
    expect((await runCli(['run', file, '--to', 'census'])).stdout).toMatch(/clips = \["Walk","Dance"/)
  })

  it('keeps the text tab in step, with the line endings of the file', async () => {
    await choose('Text')
    await page.getByRole('textbox', { name: 'Config text' }).getByText('October').click()
    await page.keyboard.press('End')
    await page.keyboard.type('\n"bake": true')
    await expectPage(page.getByRole('list', { name: 'Problems' })).toContainText('A comma is missing')
    await app.screenshot('config-text-dark')
    expect(await app.accessibilityFaults()).toEqual([])
    await page.keyboard.type(',')
    await choose('Form')
    await expectPage(field('bake').getByRole('switch')).toBeChecked()
    expect(await saved()).toContain('October.\r\n  "bake": true,\r\n')
  })

  it('follows the disk, and asks only about a key that both sides changed', async () => {
    writeFileSync(file, original)
    await expectPage(input('parts.Skirt.tris')).toHaveValue('2200')
    await input('parts.Skirt.tris').fill('900')
    const theirs = original.replace('Legs', 'Feet').replace('2200', '1200')
    writeFileSync(file, theirs)
    await page.keyboard.press('Control+s')
    await expectPage(page.getByRole('list', { name: 'Conflicts' })).toHaveText(
      /Skirt.*900 in your edits, 1,200 in the file$/,
    )
    expect(onDisk()).toBe(theirs)
    await app.screenshot('config-conflict-dark')
    await button('Compare…').click()
    await expectPage(page.locator('del')).toContainText('Feet')
    await app.screenshot('config-compare-dark')
    await page.keyboard.press('Escape')
    await button('Keep mine').click()
    await expectPage(input('parts.Skirt.slot')).toHaveValue('Feet')
    expect(await saved()).toBe(theirs.replace('1200', '900'))
    expect(app.errors).toEqual([])
  })

  it('says at their fields that an island and a bone do not exist', async () => {
    const withFaults = '"islands": [7], "weights": "rigid:hipz", "slot"'
    writeFileSync(file, original.replace('"slot"', withFaults))
    await expectPage(field('parts.Skirt.islands')).toContainText('There is no island 7')
    await expectPage(field('parts.Skirt.weights')).toContainText('The body has no bone hipz')
    await app.screenshot('config-inputs-dark')
    writeFileSync(file, original)
    await expectPage(field('parts.Skirt.islands')).not.toContainText('There is no island')
  })

  it('loses no edit to a rename, a reload, a run or the trash', async () => {
    await editJourney(app, workspace, 'edited.json')
    await app.selectGarment('edited')
    await expectPage(input('parts.Skirt.tris')).toHaveValue('2200')
  })

  it('has the unsaved edits back after a crash', async () => {
    await input('parts.Skirt.tris').fill('777')
    const drafts = join(userData, 'drafts')
    const kept = () => readdirSync(drafts).filter((name) => !name.startsWith('.'))
    await expectPage
      .poll(() =>
        kept()
          .map((name) => readFileSync(join(drafts, name), 'utf8'))
          .join(),
      )
      .toContain('777')
    app.electron.process().kill('SIGKILL')
    await app.close().catch(() => {})
    await start('light')
    await expectPage(input('parts.Skirt.tris')).toHaveValue('777')
    await expectPage(page.getByText('Your unsaved edits were kept')).toBeVisible()
    await app.screenshot('config-recovered-light')
    await input('parts.Skirt.tris').fill('778')
    await expectPage(changed()).toHaveText([/778/])
    await app.screenshot('config-wide-light')
    expect(await app.accessibilityFaults()).toEqual([])
    expect(app.errors).toEqual([])
  })
})
