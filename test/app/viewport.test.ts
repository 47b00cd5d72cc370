import { readFileSync } from 'node:fs'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { decodeImage } from '../../src/engine/formats/image'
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
    page.setDefaultTimeout(60_000)
    await page.emulateMedia({ reducedMotion: 'reduce' })
  })
  afterAll(() => app?.close())

  const eventually = expectPage.configure({ timeout: 60_000 })
  const view = () => page.getByRole('application', { name: '3D view' })
  const button = (name) => page.getByRole('button', { name })
  const savedConfig = () => JSON.parse(readFileSync(run.configPath, 'utf8'))

  async function choose(label, option) {
    await button(new RegExp(`${label}$`)).click()
    await page.getByRole('option', { name: option, exact: true }).click()
  }

  async function picture() {
    await page.locator('.viewport[aria-busy="false"] canvas[data-drawn]').waitFor()
    return (await decodeImage(await view().screenshot())).data
  }

  async function countPixels(matches) {
    const data = await picture()
    return data.filter((red, i) => i % 4 === 0 && matches(red, data[i + 1], data[i + 2])).length
  }

  async function changesPicture(act) {
    const before = Buffer.from(await picture())
    await act()
    await eventually.poll(async () => before.equals(await picture())).toBe(false)
  }

  it('draws the garment, and redraws for each way of looking', async () => {
    await eventually.poll(() => countPixels((red, green) => red > 2 * green)).toBeGreaterThan(1000)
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
    await eventually(page.getByRole('slider', { name: 'Frame of the clip' })).not.toHaveValue('0')
    await button('Pause').click()
  })

  it('jumps to a failing frame and paints its depth', async () => {
    await app.openTab('QC')
    await page.getByRole('list', { name: 'Failures' }).getByRole('button').first().click()
    const timeline = page.getByRole('slider', { name: 'Poke in each frame' })
    const worst = run.g5.metrics.worst_poke_cm2.toFixed(1)
    await eventually(timeline).toHaveAttribute('aria-valuetext', new RegExp(`^Walk, frame \\d+: ${worst} cm²`))
    const isPaint = (red, _, blue) => red > 200 && blue < 110
    await eventually.poll(() => countPixels(isPaint)).toBeGreaterThan(1500)
    expect(await app.accessibilityFaults()).toEqual([])
    await timeline.press('Home')
    await eventually(timeline).toHaveAttribute('aria-valuetext', 'Rest pose: 0.0 cm² of poke')
    await eventually.poll(() => countPixels(isPaint)).toBeLessThan(1500)
  })

  it('applies a fix, and checks again with it', async () => {
    await button('Let it follow the body').click()
    await button('Save and check again').click()
    await eventually.poll(savedConfig).toMatchObject({ parts: { Skirt: { weights: 'auto' } }, skin: { repair: true } })
    await eventually(page.getByText('These results are out of date')).toBeHidden()
  })

  it('adds a gape band and drags its edge', async () => {
    await button('Edit gape bands').click()
    await button('Add band').click()
    const top = page.getByRole('slider', { name: 'Top of the band' })
    await top.hover()
    const { x, y, width, height } = await top.boundingBox()
    await page.mouse.down()
    await page.mouse.move(x + width / 2, y + height / 2 - 20, { steps: 3 })
    await page.mouse.up()
    const dragged = Number(await top.getAttribute('aria-valuenow'))
    expect(dragged).toBeGreaterThan(1.08)
    expect(await app.accessibilityFaults()).toEqual([])
    await page.keyboard.press('Control+S')
    await eventually.poll(() => savedConfig().expect.penetration.gape?.Skirt.band_z).toEqual([0.9, dragged])
  })

  it('shows a new export, and takes a clicked island out of its part', async () => {
    writeObjFile(run.sourcePath, asSource({ Belt: fixtureSkirt({ bottom: 1 }), Hem: fixtureSkirt({ top: 0.95 }) }))
    await button('Assign islands to parts').click()
    await eventually(page.getByRole('list', { name: 'Islands' }).getByRole('button')).toHaveCount(2)
    await picture()
    await view().click()
    await eventually(button(/1 Hem left out/)).toBeVisible()
    await page.keyboard.press('Control+S')
    await eventually.poll(() => savedConfig().parts.Skirt.islands).toEqual([0])
    expect(app.errors).toEqual([])
  })
})
