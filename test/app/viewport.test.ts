import { readFileSync, writeFileSync } from 'node:fs'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { readImage } from '../../src/engine/io/image/read-image'
import { expectPage, hasElectron, launchApp } from '../helpers/app'
import { asSource, fixtureSkirt } from '../helpers/fixture'
import { writeObjFile } from '../helpers/fixture-files'
import { stiffRun } from '../helpers/stiff-run'

describe.skipIf(!hasElectron)('the viewport and the QC panel', () => {
  let app: Awaited<ReturnType<typeof launchApp>>
  let page: typeof app.page
  let run: Awaited<ReturnType<typeof stiffRun>>
  beforeAll(async () => {
    run = await stiffRun()
    app = await launchApp({ workspace: run.workspace, size: [1280, 720] })
    page = app.page
    await page.emulateMedia({ reducedMotion: 'reduce' })
  })
  afterAll(() => app?.close())

  const view = () => page.getByRole('application', { name: '3D view' })
  const button = (name) => page.getByRole('button', { name })
  const savedConfig = () => JSON.parse(readFileSync(run.configPath, 'utf8'))

  async function choose(label, option) {
    await button(new RegExp(`${label}$`)).click()
    await page.getByRole('option', { name: option, exact: true }).click()
  }

  async function picture() {
    await page.locator('.viewport[aria-busy="false"] canvas[data-drawn]').waitFor()
    return (await readImage(await view().screenshot())).data
  }

  async function countPixels(matches) {
    const data = await picture()
    return data.filter((red, i) => i % 4 === 0 && matches(red, data[i + 1], data[i + 2])).length
  }

  async function changesPicture(act) {
    const before = Buffer.from(await picture())
    await act()
    await expectPage.poll(async () => before.equals(await picture())).toBe(false)
  }

  it('draws the garment, and redraws for each way of looking', async () => {
    await expectPage.poll(() => countPixels((red, green) => red > 2 * green)).toBeGreaterThan(1000)
    const { width, height } = await page.locator('.viewport').boundingBox()
    expect(width * height).toBeGreaterThan((await page.evaluate<number>('innerWidth * innerHeight')) / 2)
    for (const name of ['Wireframe', 'X-ray', 'Show the body', 'Before and after']) {
      await changesPicture(() => button(name).click())
      await button(name).click()
    }
    await changesPicture(() => view().press('ArrowRight'))
    await changesPicture(() => choose('Colour by', 'Weights'))
    await changesPicture(() => choose('Bone', 'Hips'))
  })

  it('plays a clip', async () => {
    await button('Play').click()
    await expectPage(page.getByRole('slider', { name: 'Frame of the clip' })).not.toHaveValue('0')
    await button('Pause').click()
  })

  it('jumps to a failing frame and paints its depth', async () => {
    await app.openTab('QC')
    await page.getByRole('list', { name: 'Failures' }).getByRole('button').first().click()
    await expectPage(page.getByRole('list', { name: 'Failures' })).toContainText(/at the (left|right) thigh/)
    expect(await page.locator('body').innerText()).not.toMatch(/_Loop|\]@\d/)
    const timeline = page.getByRole('slider', { name: 'Poke in each frame' })
    const worst = run.g5.metrics.worst_poke_cm2.toFixed(1)
    await expectPage(timeline).toHaveAttribute('aria-valuetext', new RegExp(`^Walk, frame \\d+: ${worst} cm²`))
    const isPaint = (red, _, blue) => red > 200 && blue < 110
    await expectPage.poll(() => countPixels(isPaint)).toBeGreaterThan(1500)
    expect(await app.accessibilityFaults()).toEqual([])
    await timeline.press('Home')
    await expectPage(timeline).toHaveAttribute('aria-valuetext', 'Rest pose: 0.0 cm² of poke')
    await expectPage.poll(() => countPixels(isPaint)).toBeLessThan(1500)
  })

  it('lists the clips worst first, and plays one from its strip', async () => {
    const first = page.getByRole('list', { name: 'Clips' }).getByRole('listitem').first()
    await expectPage(first).toContainText(new RegExp(`^Walk.*${run.g5.metrics.worst_poke_cm2.toFixed(1)}$`))
    await button('Watch Dance').click()
    await expectPage(page.getByRole('slider', { name: 'Frames of Dance' })).not.toHaveAttribute('aria-valuenow', '0')
    await button('Stop Dance').click()
    await expectPage(button('Check all 3 clips')).toBeVisible()
  })

  it('applies a fix, and checks again with it', async () => {
    await button('Let it follow the body').click()
    await button('Save and check again').click()
    await expectPage.poll(savedConfig).toMatchObject({ parts: { Skirt: { weights: 'auto' } }, skin: { repair: true } })
    await expectPage(page.getByText('These results are out of date')).toBeHidden()
  })

  it('plays the garment before its repair beside the repaired one', async () => {
    await app.untilIdle()
    await page.locator('.gate', { hasText: 'Fit in motion' }).getByText('Measurements').click()
    await expectPage(page.getByText(/before repair$/).first()).toBeVisible()
    await button('Before and after').click()
    await expectPage(button(/Stage to compare with$/)).toContainText('Before repair')
    await choose('Pose', 'Walk')
    await changesPicture(() => page.getByRole('slider', { name: 'Frame of the clip' }).fill('6'))
    await app.screenshot('before-repair')
    await expectPage(button('Before and after')).toHaveAttribute('aria-pressed', 'true')
  })

  it('wipes between the source and the export', async () => {
    await button('Compare with the source').click()
    await expectPage(button(/Stage to compare with$/)).toContainText('Source')
    await expectPage(button(/Stage on show$/)).toContainText('Exported')
    await picture()
    await app.screenshot('source-and-export')
    await choose('Stage on show', 'Skinned')
  })

  it('excludes the bone on show', async () => {
    await button('Before and after').click()
    await choose('Colour by', 'Weights')
    await page.getByText('Exclude this bone').click()
    await page.keyboard.press('Control+S')
    await expectPage.poll(() => savedConfig().parts.Skirt.exclude_bones).toEqual(['Hips'])
    await app.screenshot('excluded')
    await button(/^Bring back/).click()
    await expectPage(page.getByRole('list', { name: 'Excluded bones' })).toBeHidden()
  })

  it('locks a region, and tints its cloth', async () => {
    await button('Lock regions against repair').click()
    await button('Add region').click()
    await expectPage.poll(() => countPixels((red, _, blue) => red > blue + 100)).toBeGreaterThan(500)
    await page.getByRole('slider', { name: 'Bottom of the band' }).press('ArrowDown')
    await page.keyboard.press('Control+S')
    await expectPage
      .poll(() => savedConfig().parts.Skirt.lock)
      .toEqual([{ band_z: [expect.closeTo(0.89, 2), expect.closeTo(1.05, 2)] }])
    await button('Remove region').click()
  })

  it('exports a level of detail, and shows it', async () => {
    await app.openTab('Export')
    await page.getByText('25%').click()
    await button('Run light QC').click()
    const status = page.locator('.export-panel .view-status')
    const triangles = async () => Number((await status.innerText()).replace(/\D/g, ''))
    const level = button(/Level of detail.*_lod1.glb/)
    await expectPage(level).toContainText(/Saves [\d,]+ of [\d,]+ triangles \(7\d%\)/)
    await expectPage.poll(triangles).toBeGreaterThan(0)
    const whole = await triangles()
    await level.click()
    await expectPage.poll(triangles).toBeLessThanOrEqual(whole / 4 + 1)
    expect(await app.accessibilityFaults()).toEqual([])
    await app.screenshot('export')
    await app.openTab('Viewport')
  })

  it('adds a gape band and drags its edge', async () => {
    await button('Edit gape bands').click()
    await button('Add band').click()
    const top = page.getByRole('slider', { name: 'Top of the band' })
    const bottom = Number(await page.getByRole('slider', { name: 'Bottom of the band' }).getAttribute('aria-valuenow'))
    // The band hangs from the garment's top, which repair moves by millimetres.
    expect(bottom).toBeCloseTo(0.9, 2)
    await top.hover()
    const { x, y, width, height } = await top.boundingBox()
    await page.mouse.down()
    await page.mouse.move(x + width / 2, y + height / 2 - 20, { steps: 3 })
    await page.mouse.up()
    const dragged = Number(await top.getAttribute('aria-valuenow'))
    expect(dragged).toBeGreaterThan(1.08)
    expect(await app.accessibilityFaults()).toEqual([])
    await page.keyboard.press('Control+S')
    await expectPage.poll(() => savedConfig().expect.penetration.gape?.Skirt.band_z).toEqual([bottom, dragged])
    await expectPage(page.getByRole('img', { name: 'Unsaved' })).toBeHidden()
  })

  it('tints only the skin that faces the way of the band', async () => {
    const isTint = (red, _, blue) => red > blue + 15
    await expectPage.poll(() => countPixels(isTint)).toBeGreaterThan(0)
    await app.screenshot('gape')
    const whole = await countPixels(isTint)
    const config = savedConfig()
    config.expect.penetration.gape.Skirt.facing = 'left'
    writeFileSync(run.configPath, JSON.stringify(config))
    await expectPage.poll(() => countPixels(isTint)).toBeLessThan(whole * 0.9)
    await app.screenshot('gape-left')
  })

  it('shows a new export, and takes a clicked island out of its part', async () => {
    writeObjFile(run.sourcePath, asSource({ Belt: fixtureSkirt({ bottom: 1 }), Hem: fixtureSkirt({ top: 0.95 }) }))
    await button('Assign islands to parts').click()
    await expectPage(page.getByRole('list', { name: 'Islands' }).getByRole('button')).toHaveCount(2)
    await picture()
    await view().click()
    await expectPage(button(/1 Hem left out/)).toBeVisible()
    await page.keyboard.press('Control+S')
    await expectPage.poll(() => savedConfig().parts.Skirt.islands).toEqual([0])
  })

  it('adds a part that takes only the islands that it is given', async () => {
    const config = savedConfig()
    config.parts.Skirt.tris = 1000
    writeFileSync(run.configPath, JSON.stringify(config))
    await app.openTab('Config')
    await expectPage(page.locator('[data-key="parts.Skirt.tris"] input')).toHaveValue('1000')
    await button('New part…').click()
    await page.getByRole('dialog').getByLabel('Name').fill('Frill')
    await page.keyboard.press('Enter')
    await expectPage(page.getByText('give it to Frill')).toBeVisible()
    await button(/1 Hem left out/).click()
    await page.keyboard.press('Control+S')
    await expectPage
      .poll(() => savedConfig().parts.Frill)
      .toEqual({ slot: savedConfig().parts.Skirt.slot, islands: [1], tris: 250 })
    await app.screenshot('parts')
    await button('Remove the part').click()
    await page.keyboard.press('Control+S')
    await expectPage.poll(() => Object.keys(savedConfig().parts)).toEqual(['Skirt'])
    expect(app.errors).toEqual([])
  })
})
