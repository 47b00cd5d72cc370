import { readFileSync, writeFileSync } from 'node:fs'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { expectPage, hasElectron, launchApp } from '../helpers/app'
import { stiffRun } from '../helpers/stiff-run'

describe.skipIf(!hasElectron)('swing in the viewport', () => {
  let app: Awaited<ReturnType<typeof launchApp>>
  let run: Awaited<ReturnType<typeof stiffRun>>
  beforeAll(async () => {
    run = await stiffRun()
    const config = JSON.parse(readFileSync(run.configPath, 'utf8'))
    writeFileSync(
      run.configPath,
      JSON.stringify({ ...config, parts: { Skirt: { ...config.parts.Skirt, weights: 'auto' } } }),
    )
    app = await launchApp({ workspace: run.workspace, size: [1280, 720] })
  })
  afterAll(() => app?.close())

  it('turns it on, moves its line, rigs it, and draws the chains in a clip', { timeout: 240_000 }, async () => {
    const { page } = app
    const button = (name) => page.getByRole('button', { name })
    const saved = () => JSON.parse(readFileSync(run.configPath, 'utf8')).parts.Skirt.swing
    await button('Let cloth swing').click()
    await page.getByText('Let it swing').click()
    const line = page.getByRole('slider', { name: 'The line below which cloth is free' })
    const height = Number(await line.getAttribute('aria-valuenow'))
    await line.press('ArrowDown')
    await expectPage(line).toHaveAttribute('aria-valuenow', (height - 0.01).toFixed(3).replace(/0+$/, ''))
    await page.getByRole('slider', { name: 'Light to heavy' }).press('ArrowRight')
    await page.keyboard.press('Control+S')
    await expectPage.poll(saved).toEqual({ free_below_m: expect.closeTo(height - 0.01, 2), weight: 0.55 })
    await button('Run light QC').click()
    const chains = page.getByRole('img', { name: 'Chains and colliders' })
    await expectPage(chains).toBeVisible({ timeout: 120_000 })
    expect(await app.accessibilityFaults()).toEqual([])
    await app.screenshot('swing-tool')

    await button('Done').click()
    await button('Chains and colliders').click()
    const atRest = await chains.innerHTML()
    await button(/Pose$/).click()
    await page.getByRole('option', { name: /Walk/ }).first().click()
    await expectPage.poll(() => chains.innerHTML()).not.toBe(atRest)
    await app.screenshot('swing-chains')
  })
})
