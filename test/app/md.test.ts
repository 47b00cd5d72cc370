import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, onTestFinished } from 'vitest'
import { writeAtomic } from '../../src/engine/io/files/atomic'
import { bodyHeight } from '../../src/engine/project/work/find-snapshot'
import { expectPage, hasElectron, launchApp } from '../helpers/app'
import { fixtureWorkspace } from '../helpers/fixture-files'
import { frontView, mannequin, python, RED, startMd, writePng } from '../helpers/md'
import { tempFolder } from '../helpers/temp-folder'

async function open(options) {
  const app = await launchApp({ settings: { theme: 'dark' }, env: { PUBLIC: tempFolder() }, ...options })
  onTestFinished(app.close)
  return app
}

async function checkBothThemes(app, name) {
  for (const theme of ['light', 'dark']) {
    await app.call('settings', 'update', { theme })
    await expectPage(app.page.locator('html')).toHaveAttribute('data-theme', theme)
    expect(await app.accessibilityFaults()).toEqual([])
    await app.screenshot(`${name}-${theme}`)
  }
}

describe.skipIf(!hasElectron || !python)('Marvelous Designer in the app', () => {
  it('installs the plug-in, follows the bridge, and picks the mask with an eyedropper', async () => {
    const drape = { snapshot: 'front.png', height_m: bodyHeight(mannequin), landmarks: { knee: 0.45 } }
    const { workspace, configPath } = await fixtureWorkspace({ config: { expect: { drape } } })
    await writePng(frontView(), join(workspace, 'front.png'))
    const app = await open({ workspace, env: { PUBLIC: tempFolder(), LC_ALL: 'de_DE.UTF-8' } })
    const { page } = app
    const strip = (word) => page.getByRole('button', { name: `MD bridge ${word}`, includeHidden: true })

    await strip('not running').click()
    await page.getByRole('button', { name: 'Install plug-in' }).click()
    await expectPage(page.getByRole('dialog')).toContainText('Plug-in Manager')
    await checkBothThemes(app, 'md-settings')
    await page.getByRole('button', { name: 'Close' }).click()
    const md = await startMd()
    await md.click(join(app.userData, 'md', 'garment_studio_bridge.py'))
    await expectPage(strip('ready')).toBeVisible()
    await md.set({ dialog: 'GetMajorVersion' })
    await expectPage(strip('busy')).toBeVisible()
    await md.stop()
    await expectPage(strip('not running')).toBeVisible()

    await app.openTab('Drape check')
    await page.getByRole('button', { name: 'Pick a colour' }).click()
    const picture = page.getByRole('button', { name: 'Pick the colour here' })
    await picture.hover()
    await checkBothThemes(app, 'drape-picking')
    const { width, height } = await picture.boundingBox()
    await picture.click({ position: { x: width / 2, y: height * 0.55 } })
    await expectPage(page.getByRole('list', { name: 'Mask colours' }).getByRole('listitem')).toHaveCount(1)
    await expectPage(page.getByText('Cloth from 0.55 to 1.10 m')).toBeVisible()
    await checkBothThemes(app, 'drape-mask')
    const shade = page.getByRole('textbox', { name: 'Shade' })
    await shade.fill('1,5')
    await shade.press('Enter')
    // Only on Linux does the environment choose the system's regional format.
    await expectPage(page.getByText(process.platform === 'linux' ? 'Type 0 to 0,9.' : /^Type 0 to/)).toBeVisible()
    await shade.fill('0,25')
    await shade.press('Enter')
    await page.getByRole('button', { name: 'Expect these heights' }).click()
    await page.getByRole('radio', { name: 'Edges' }).click()
    await expectPage(page.getByRole('table', { name: 'Bands' }).getByRole('row')).toHaveCount(3)
    await checkBothThemes(app, 'drape-edges')
    await page.keyboard.press('Control+S')
    await expectPage
      .poll(() => JSON.parse(readFileSync(configPath, 'utf8')).expect)
      .toMatchObject({
        bands: { garment: { top_m: 1.1, bottom_m: 0.55 } },
        drape: { mask: { mode: 'colors', shade: 0.25, colors: [RED.map((value) => expect.closeTo(value, -2))] } },
      })
    expect(app.errors).toEqual([])
  })

  it("does not start a folder's md_bridge.py before its scripts are allowed", async () => {
    const { workspace } = await fixtureWorkspace()
    await writeAtomic(join(workspace, 'tools', 'md_bridge.py'), 'open("pinged", "w").close()')
    const app = await open({ workspace })
    await expectPage(app.page.getByRole('heading', { name: 'skirt' })).toBeVisible()
    expect((await app.call('md', 'ping')).value).toMatchObject({ state: 'unknown', via: 'studio' })
    expect(() => readFileSync(join(workspace, 'pinged'))).toThrow('ENOENT')
    await writeAtomic(join(app.userData, 'trusted-folders.json'), JSON.stringify({ version: 1, folders: [workspace] }))
    await expectPage(app.page.getByRole('button', { name: 'MD bridge ready' })).toBeVisible()
  })
})
