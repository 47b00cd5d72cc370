import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { expectPage, hasElectron, launchApp } from '../helpers/app'
import {
  BLENDERS,
  baselineWorkspace,
  blenderWorkspace,
  canStandIn,
  hasBaseline,
  paintHem,
  standInBlender,
} from '../helpers/blender'
import { standInStudio } from '../helpers/stand-in-studio'

const blender = BLENDERS.at(-1)?.blender

/** The real Blender for work in the background. In place of opening a window, it notes the file and reports one. */
const withoutWindow = () =>
  standInBlender(`if (args[0].endsWith('.blend')) for (const note of [args[0] + '.opened', after('--')]) fs.writeFileSync(note, '')
  else process.exit(require('node:child_process').spawnSync(${JSON.stringify(blender)}, args, { stdio: 'inherit' }).status)`)

async function withApp({ workspace, env }, work) {
  const app = await launchApp({ workspace, env: { BLENDER: env.BLENDER } })
  try {
    await app.selectGarment('skirt')
    await work(app, (name) => app.page.getByRole('button', { name, exact: true }))
    expect(app.errors).toEqual([])
  } finally {
    await app.close()
  }
}

describe.skipIf(!hasElectron || !canStandIn)('in the app', () => {
  test("a folder's scripts run only once they are allowed", async () => {
    const studio = await standInStudio()
    await withApp(studio, async (app, button) => {
      const question = app.page.getByRole('dialog', { name: "Run this folder's scripts?" })
      await app.call('studio', 'answer', { isAllowed: true })
      await button('Run light QC').click()
      await expectPage(question).toContainText('garment_pipeline.py')
      expect(await app.accessibilityFaults()).toEqual([])
      await app.screenshot('studio-question')
      await question.getByRole('button', { name: 'Cancel' }).click()
      await expectPage(button('Cancel')).toHaveCount(0)
      expect(studio.calls()).toEqual([])

      await button('Run light QC').click()
      await button('Allow and run').click()
      await expectPage.poll(() => existsSync(studio.glbPath)).toBe(true)
      studio.calls()
      const again = await app.call('runs', 'start', { configPaths: [studio.configPath], qc: 'deep' })
      expect([again.value[0].status, studio.calls().length]).toEqual(['passed', 2])
    })
  })

  test.skipIf(!blender)('a save in Blender is checked, and changed inputs bring a question', async () => {
    const fixture = await blenderWorkspace(withoutWindow())
    const path = join(fixture.workDir, '50_skin.blend')
    await withApp(fixture, async (app, button) => {
      await app.openTab('Blender')
      const weights = app.page.getByRole('region', { name: 'Weights' })
      await weights.getByRole('button', { name: 'Open in Blender' }).click()
      await expectPage(app.page.getByText('50_skin.blend is open in Blender')).toBeVisible()
      expect(existsSync(`${path}.opened`)).toBe(true)
      await paintHem(blender, path)
      await expectPage(weights).toContainText('Hand edits in use')
      await expectPage(app.page.getByText('Passed light QC').first()).toBeVisible()
      await app.screenshot('blender-edited')

      fixture.changeConfig((config) => Object.assign(config.parts.Skirt, { offset_mm: 6 }))
      await app.call('runs', 'start', { configPaths: [fixture.configPath], qc: 'light' })
      await expectPage(weights).toContainText('The inputs have changed')
      expect(await app.accessibilityFaults()).toEqual([])
      await app.screenshot('blender-asking')
      await button('Keep edits').click()
      await expectPage.poll(() => existsSync(fixture.glbPath)).toBe(true)
      expect(await fixture.hasPaintedHem()).toBe(true)
    })
  })

  test.skipIf(!blender || !hasBaseline)('the engines are compared before a switch', async () => {
    const studio = await baselineWorkspace(blender)
    studio.changeConfig((config) => Object.assign(config.parts, { Skirt: { slot: 'Legs', tris: 300 } }))
    // The studio's side takes eight Blenders. Done first, it is reused, and the page has no long wait.
    const { code, output } = await studio.garment('compare')
    expect(code, output).toBe(0)
    await withApp(studio, async (app, button) => {
      await app.openTab('Blender')
      await button('Compare with built-in').click()
      await button('Allow and run').click()
      const dialog = app.page.getByRole('dialog', { name: 'skirt in both engines' })
      await expectPage(dialog).toContainText('Both engines number the islands alike.')
      await app.screenshot('studio-comparison')
      await expectPage(dialog.getByRole('img')).toHaveCount(2)
      expect(await app.accessibilityFaults()).toEqual([])
      await button('Switch to built-in').click()
      await expectPage.poll(() => JSON.parse(readFileSync(studio.configPath, 'utf8')).engine).toBe('builtin')
      expect(existsSync(studio.glbPath)).toBe(false)
    })
  })
})
