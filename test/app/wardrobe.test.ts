import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, onTestFinished } from 'vitest'
import { encodePng } from '../../src/engine/core/image/image'
import { expectPage, hasElectron, launchApp } from '../helpers/app'
import { runCli } from '../helpers/cli'
import { openAiStandIn, serveOnLoopback, serveProxy } from '../helpers/image-services'
import { copyOfSample } from '../helpers/sample'
import { copyOfData, dataPath, hasSharedData } from '../helpers/shared-data'
import { tempFolder } from '../helpers/temp-folder'

const KEY = 'key-for-the-stand-in'

async function start(workspace) {
  const app = await launchApp({ workspace, size: [1280, 720], settings: { theme: 'light' } })
  onTestFinished(() => app.close())
  const { page } = app
  return {
    ...app,
    press: (name, within = page) => within.getByRole('button', { name, exact: true }).click(),
    async choose(menu, item) {
      await page.getByRole('button', { name: menu, exact: true }).click()
      await page.getByRole('menuitem', { name: item }).click()
    },
    ask: async (method, input?) => (await app.call('wardrobe', method, input)).value,
    review: (name) => app.screenshot(`wardrobe-${name}`),
  }
}

/** Moves the whole picture sideways, as an editor that redraws the person does. */
async function shifted(photo) {
  const data = photo.data.map((_, at) => photo.data[Math.max(at % 4, at - 4 * 40)])
  return [await encodePng({ ...photo, data })]
}

describe.skipIf(!hasElectron || !hasSharedData)('the wardrobe', () => {
  it('shows three verified views, and nothing of what a misbehaving editor makes', async () => {
    const workspace = copyOfData(
      'configs/skirt.json',
      'configs/tshirt.json',
      'draped',
      'bodies/Superhero_Female_FullBody.glb',
      'anim',
    )
    await runCli(['run', 'configs/skirt.json', 'configs/tshirt.json', '--no-gate-stop'], { cwd: workspace })
    const app = await start(workspace)
    const { page, press, choose, ask } = app
    const verified = page.getByRole('img', { name: /, dressed$/ })

    await app.selectGarment('skirt')
    await app.menu('wardrobe.add')
    await expectPage(verified).toHaveCount(3)
    await press('Garments')
    await app.selectGarment('tshirt')
    await app.menu('wardrobe.add')
    await expectPage(page.getByRole('button', { name: 'Take tshirt off' })).toBeVisible()
    await expectPage(page.getByRole('button', { name: /^(Verified|Clipping)$/ })).toHaveCount(3)
    await expectPage(verified).toHaveCount(3)
    const [{ profile_id: profile }] = await ask('profiles')
    const { outfits } = await ask('contents', { profile })
    expect(outfits.slice(0, 3).map((one) => [one.generation_view, one.wardrobe_item_ids.length])).toEqual([
      ['back', 2],
      ['side', 2],
      ['front', 2],
    ])
    await expectPage(page.locator('.qc-mark')).toHaveCount(2)
    await app.review('look')
    expect(await app.accessibilityFaults()).toEqual([])

    const exported = tempFolder()
    await app.answerDialogs(exported)
    await choose('Export', 'Each view…')
    await expectPage(page.getByText('Exported 3 images')).toBeVisible()
    await page.getByRole('radio', { name: 'Compare' }).click()
    await expectPage(page.getByRole('img', { name: /, before$/ })).toHaveCount(3)
    await app.review('compare')

    // The editor holds its first answer back until the progress has been seen.
    let release
    const seen = new Promise((resolve) => (release = resolve))
    let draw = (photo) => seen.then(() => shifted(photo))
    let isDown = false
    const standIn = openAiStandIn((photo) => draw(photo))
    const editor = await serveOnLoopback((call) =>
      isDown ? new Response('upstream died', { status: 502 }) : standIn(call),
    )
    const provider = { id: 'openai', model: 'gpt-image-2.6-sunburst', baseUrl: editor.url, timeoutSeconds: 120 }
    expect(JSON.stringify(await ask('setEditor', { provider, agreed: false, key: KEY }))).not.toContain(KEY)
    await press('Garments')
    await press('Wardrobe')
    for (const view of ['Side', 'Back']) await press(view)
    await page.getByRole('button', { name: /Editor$/ }).click()
    await page.getByRole('option', { name: 'OpenAI' }).click()
    await press('Try on')
    await expectPage(page.getByText('You have not agreed')).toBeVisible()
    await expectPage(page.getByText('PROVIDER_CONSENT_REQUIRED')).toBeHidden()
    await page.getByText('Details').click()
    await expectPage(page.getByText('PROVIDER_CONSENT_REQUIRED')).toBeVisible()
    expect(editor.requests).toHaveLength(0)
    await press('Set up the editor…')
    await page.getByText('I agree, and so do').click()
    await press('Save')
    await expectPage(page.getByText('Saved', { exact: true })).toBeVisible()
    await app.review('editor')
    await press('Close')

    const proxy = await serveProxy(editor.url)
    await app.electron.evaluate(
      ({ session }, proxyRules) => session.defaultSession.setProxy({ proxyRules, proxyBypassRules: '<-loopback>' }),
      proxy.url,
    )
    await press('Try on')
    await expectPage(page.getByText('Attempt 1 of 3: dressing')).toBeVisible()
    await page.reload()
    await expectPage(page.getByText('Attempt 1 of 3: dressing')).toBeVisible()
    await expectPage(page.locator('.worn-row')).toHaveCount(2)
    await app.openTab('History')
    await expectPage(page.locator('.history-row').first()).toContainText('In progress')
    await app.openTab('Look')
    await app.screenshot('wardrobe-progress-light')
    release()
    await expectPage(page.getByText('None of 3 attempts passed')).toBeVisible()
    await expectPage(page.getByText(/Attempt \d: withheld/)).toHaveCount(3)
    await expectPage(page.getByRole('figure').getByRole('img')).toHaveCount(0)
    await app.review('withheld')
    expect(editor.requests.map((request) => request.headers.get('authorization'))).toEqual(
      Array(3).fill(`Bearer ${KEY}`),
    )

    expect(proxy.seen).toHaveLength(3)

    const { look_id: id } = (await ask('contents', { profile })).outfits[0]
    const [{ attempts }] = (await ask('look', { profile, id })).views
    expect(attempts.map(({ revision }) => revision.candidate_status)).toEqual(Array(3).fill('quarantined'))
    for (const { revision } of attempts) {
      for (const more of [{}, { maxSide: 64 }, { kind: 'reference' }, { kind: 'item' }]) {
        const reply = await app.call('wardrobe', 'image', {
          profile,
          kind: 'revision',
          id: revision.revision_id,
          ...more,
        })
        expect(reply).toEqual({ ok: false, problem: { message: 'That image is withheld, or does not exist.' } })
      }
    }
    expect(await ask('exportLook', { profile, id, folder: exported })).toEqual([])
    expect(readdirSync(exported)).toHaveLength(3)
    await app.openTab('History')
    await expectPage(page.locator('.history-row')).toHaveCount(3)
    await app.review('history')

    await page.locator('.history-row').first().click()
    const front = readdirSync(exported).find((name) => name.endsWith('_front.png'))
    draw = async () => [readFileSync(join(exported, front))]
    await press('Regenerate')
    await expectPage(verified).toHaveCount(1)
    const scopes = async () =>
      (await ask('look', { profile, id })).views[0].attempts.slice(3).map(({ revision }) => revision?.edit_scope)
    await press('Fix…')
    await page.getByLabel('What is wrong?').fill('The hem is crooked')
    await app.review('fix')
    await press('Fix', page.getByRole('dialog'))
    await expectPage.poll(scopes).toEqual(['clothing', 'local_fix'])

    await choose('Revision 2 of 2', '1. First try-on')
    await expectPage(page.getByRole('button', { name: 'Revision 1 of 2' })).toBeVisible()

    draw = () => new Promise(() => {})
    await press('Regenerate')
    await expectPage.poll(() => editor.requests.length).toBe(6)
    await press('Stop')
    await expectPage(verified).toHaveCount(1)
    expect(await scopes()).toEqual(['clothing', 'local_fix', undefined])

    isDown = true
    await press('Regenerate')
    await expectPage(page.getByRole('region', { name: 'Notices' })).toContainText('OpenAI had a server error.')
    await expectPage(page.locator('.look-stage').getByRole('alert')).toHaveCount(0)
    await app.review('kept')
    await press('Try on')
    await expectPage(page.getByRole('figure').getByText('Editor failed')).toBeVisible()
    await expectPage(page.getByText('upstream died')).toBeHidden()
    await page.getByText('Details').click()
    await app.review('failed')
    expect(app.errors).toEqual([])
  })

  it('guides a photo profile from its references to the mask brush', async () => {
    const app = await start(copyOfData('configs/skirt.json'))
    const { page, press } = app
    const slot = (name) => page.getByRole('region', { name, exact: true })
    await press('Wardrobe')
    await expectPage(page.getByText('Who shall we dress?')).toBeVisible()
    await app.review('first')
    await press('New profile…')
    await page.getByLabel('Name').fill('Me')
    await page.getByRole('radio', { name: 'Photos of a person' }).click()
    await app.review('new')
    await press('Create')
    for (const [name, photo] of [
      ['Front', 'body-a-front.jpg'],
      ['Side', 'two-people.jpg'],
    ]) {
      await expectPage(slot(name)).toBeVisible()
      await app.answerDialogs(dataPath('photos', photo))
      await press('Add a photo…', slot(name))
      await expectPage(slot(name).getByText(/Needs your look|Turned away/)).toBeVisible()
    }
    await expectPage(slot('Side').getByRole('alert')).toContainText(/people/)
    await app.review('references')
    await press('No eyewear', slot('Front'))
    await expectPage(page.getByText('Add these photos, without eyewear: Face 1, Face 2.')).toBeVisible()

    await app.answerDialogs(dataPath('photos', 'garment-shirt-red-plaid.jpg'))
    await press('Add')
    await expectPage(page.getByRole('dialog').getByRole('img')).toBeVisible()
    await app.review('item')
    await press('Approve')
    await press('garment-shirt-red-plaid Top')
    await press('Try on')
    await expectPage(page.getByText('No image editor is set up')).toBeVisible()
    await app.review('no-editor')

    await press('Mask…')
    await expectPage(page.locator('.mask-area canvas')).toBeVisible({ timeout: 120_000 })
    const box = await page.locator('.mask-area canvas').boundingBox()
    await page.getByRole('radio', { name: 'Broad' }).click()
    await page.mouse.move(box.x + box.width / 2, box.y + 2)
    await page.mouse.down()
    await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2, { steps: 3 })
    await page.mouse.up()
    await press('Use this mask')
    await expectPage(page.getByRole('dialog').getByRole('alert')).toContainText(/face/)
    await app.review('mask')
    await press('Undo the last stroke')
    await press('Use this mask')
    await expectPage(page.getByRole('dialog')).toHaveCount(0)

    await press('Check a try-on from any editor…')
    for (const [what, photo] of [
      ['photo', 'body-a-front.jpg'],
      ['item', 'garment-shirt-red-plaid.jpg'],
      ['result', 'two-people.jpg'],
    ]) {
      await app.answerDialogs(dataPath('photos', photo))
      await press(`Choose the ${what}…`)
      await expectPage(page.getByRole('dialog').getByText(photo)).toBeVisible()
    }
    await press('Check')
    await expectPage(page.getByRole('dialog').getByText('Withheld')).toBeVisible({ timeout: 120_000 })
    await expectPage(page.getByRole('dialog').getByRole('img')).toHaveCount(0)
    await app.review('check')
    expect(app.errors).toEqual([])
  })
})

describe.skipIf(!hasElectron)("the sample's wardrobe", () => {
  it('starts with the mannequin, shuffles around a lock, and names, compares and deletes looks', async () => {
    const { workspace, config } = await copyOfSample()
    await runCli(['run', config('tshirt')])
    const app = await start(workspace)
    const { page, press } = app
    await app.selectGarment('tshirt')
    await app.menu('wardrobe.add')
    await expectPage(page.getByRole('img', { name: /, dressed$/ })).toHaveCount(3)
    await expectPage(page.locator('.item-card')).toHaveCount(3)
    await press(/^Jeans Bottom/)
    await press('Keep Breton T-shirt when shuffling')
    await press('Shuffle')
    await expectPage(page.locator('.worn-row')).toHaveText([/Breton T-shirt/, /Tartan skirt/])
    await page.getByRole('button', { name: /Pose$/ }).click()
    await page.getByRole('option', { name: 'Walk at 0.3 s' }).click()
    await expectPage(page.getByRole('button', { name: /^Walk at 0.3 s/ })).toBeEnabled()
    await press('Try on')
    await expectPage(page.getByRole('img', { name: /, dressed$/ })).toHaveCount(3)
    await app.review('sample')

    const { choose } = app
    await choose('Look actions', 'Rename…')
    await page.getByLabel('Name', { exact: true }).fill('Friday')
    await app.review('rename')
    await press('Save')
    await app.openTab('History')
    for (const name of ['Friday', 'Breton T-shirt'])
      await page
        .locator('.history-entry', { has: page.getByText(name, { exact: true }) })
        .locator('.check-box')
        .click()
    await app.review('ticked')
    await press('Side by side')
    await expectPage(page.getByRole('img', { name: /, compared$/ })).toHaveCount(2)
    await app.review('side-by-side')
    expect(await app.accessibilityFaults()).toEqual([])
    const exported = tempFolder()
    await app.answerDialogs(exported)
    await press('Export a collage…')
    await expectPage.poll(() => readdirSync(exported)).toEqual(['Mannequin_Friday-vs-Breton-T-shirt_front_collage.png'])
    await press('Breton T-shirt', page.getByRole('figure'))
    await press('Load into the outfit')
    await expectPage(page.locator('.worn-row')).toHaveText([/Breton T-shirt/])
    await choose('Look actions', 'Delete look…')
    await app.review('delete')
    await press('Delete')
    await app.openTab('History')
    await expectPage(page.locator('.history-row')).toHaveText([/Friday/])

    await press('Edit Breton T-shirt')
    await app.review('garment')
    await press('Remove')
    await expectPage(page.locator('.item-card')).toHaveCount(2)
    await app.review('removed')
    await press('Undo')
    await expectPage(
      page.getByRole('button', { name: 'Keep Breton T-shirt when shuffling', pressed: true }),
    ).toBeVisible()

    await press('Profile actions')
    await page.getByRole('menuitem', { name: 'Delete profile…' }).click()
    await press('Delete')
    await expectPage(page.getByText('Who shall we dress?')).toBeVisible()
    expect(app.errors).toEqual([])
  })
})
