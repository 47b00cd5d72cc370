import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses'
import sharp from 'sharp'
import { beforeAll, describe, expect, it } from 'vitest'
import { expectPage } from '../helpers/app'
import { tempFolder } from '../helpers/temp-folder'
import { canTestPackage, openWindow, packagedFolder, programIn, runGarment } from './packaged-app'

const SLOW_MS = 300_000

describe.skipIf(!canTestPackage)('the packaged app', { timeout: SLOW_MS }, () => {
  let folder: string
  beforeAll(async () => {
    folder = await packagedFolder()
  }, SLOW_MS)

  it('has its fuses locked', async () => {
    const wire = await getCurrentFuseWire(programIn(folder))
    const isOn = (name) => String.fromCharCode(wire[FuseV1Options[name]]) === '1'
    const off = ['RunAsNode', 'EnableNodeOptionsEnvironmentVariable', 'EnableNodeCliInspectArguments']
    const on = ['OnlyLoadAppFromAsar', 'EnableEmbeddedAsarIntegrityValidation', 'EnableCookieEncryption']
    expect([...off, 'GrantFileProtocolExtraPrivileges', ...on].filter(isOn)).toEqual(on)
  })

  it('holds the scripts as plain files, and notices for its native modules', () => {
    for (const script of [
      'blender/read_file.py',
      'md/garment_studio_bridge.py',
      'godot/addons/garment_studio/garments.gd',
    ])
      expect(existsSync(join(folder, 'resources/cli/resources', script)), script).toBe(true)
    const notices = readFileSync(join(folder, 'THIRD-PARTY-NOTICES.txt'), 'utf8')
    for (const scope of ['@img', '@libsql'])
      for (const name of readdirSync(join(folder, 'resources/node_modules', scope)))
        expect(notices).toContain(`\n${scope}/${name} `)
  })

  it('runs the demo with its own garment command, whose exit codes reach the shell', async () => {
    const cwd = tempFolder()
    expect(await runGarment(folder, 'demo', cwd)).toMatchObject({ code: 0, stdout: expect.stringContaining('G5') })
    expect(await runGarment(folder, 'run nō.json', cwd)).toMatchObject({
      code: 3,
      stderr: expect.stringContaining('nō.json'),
    })
  })

  it('checks the sample, tries it on and looks at a photo, in its window', async () => {
    const userData = tempFolder()
    const page = await openWindow(folder, userData)
    page.setDefaultTimeout(100_000)
    const ask = (method, input?) => page.evaluate(`garment.call('wardrobe', '${method}', ${JSON.stringify(input)})`)
    const press = (name) => page.getByRole('button', { name, exact: true }).click()
    const garments = page.getByRole('treegrid', { name: 'Garments' })

    await page.getByRole('button', { name: 'Try the sample' }).click()
    await garments.getByText('tshirt', { exact: true }).click()
    await press('Run deep QC before sign-off')
    await expectPage(garments.getByRole('row', { name: 'tshirt', exact: true })).toContainText('Deep pass')
    await expectPage(page.locator('canvas[data-drawn]').first()).toBeVisible()

    await press('Wardrobe')
    await page.getByText('Breton T-shirt', { exact: true }).click()
    await press('Try on')
    const verified = page.getByRole('img', { name: /, dressed$/ })
    await expectPage(verified).toHaveCount(3)

    // Only the perception models can tell that a picture of noise shows nobody. It is not a screenshot,
    // since one taken over the debugging port waits for a frame that an idle window may never draw.
    const path = join(userData, 'workspaces', 'Garment Studio Sample', 'nobody.png')
    const noise = { type: 'gaussian', mean: 128, sigma: 30 }
    await sharp({ create: { width: 600, height: 800, channels: 3, noise } }).toFile(path)
    await ask('createProfile', { name: 'Nobody' })
    const profile = (await ask('profiles')).value.find((one) => one.display_name === 'Nobody').profile_id
    expect(JSON.stringify(await ask('addReference', { profile, role: 'canonical_front', path }))).toContain(
      'No person was found',
    )
  })
})
