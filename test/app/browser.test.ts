import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { encodeMessage } from '../../src/shared/api/wire'
import { dropFiles, expectPage, hasChromium, openInChromium, startUiServer } from '../helpers/app'
import { editJourney } from '../helpers/edit-journey'
import { makeVariant } from '../helpers/first-garment-journey'
import { fixtureWorkspace } from '../helpers/fixture-files'

async function serve() {
  const files = await fixtureWorkspace({ config: { skin: { repair: false } } })
  const server = await startUiServer([files.workspace])
  onTestFinished(server.stop)
  return { ...files, ...server }
}

it('answers only its own page, and takes its token once', async () => {
  const { origin, hash } = new URL((await serve()).url)
  async function post(path, secret, headers = {}) {
    const sent = request(`${origin}/api/${path}`, {
      method: 'POST',
      headers: { origin, authorization: `Bearer ${secret}`, ...headers },
    }).end(encodeMessage({ area: 'shell', method: 'about' }))
    const [response] = await once(sent, 'response')
    return { status: response.statusCode, text: (await response.toArray()).join('') }
  }
  const token = hash.slice(1)
  expect((await post('call', token)).status).toBe(401)
  expect((await post('session', token, { origin: 'null' })).status).toBe(403)
  expect((await post('session', token, { host: 'other.invalid' })).status).toBe(403)
  const { text: key } = await post('session', token)
  expect((await post('session', token)).status).toBe(401)
  expect((await post('session', undefined)).status).toBe(401)
  expect((await post('call', key)).status).toBe(200)
  expect((await fetch(origin)).headers.get('content-security-policy')).toContain("script-src 'self';")
})

it.skipIf(!hasChromium)('starts garments and runs them in a browser', async () => {
  const { url, workspace, sourcePath, stop } = await serve()
  const app = await openInChromium(url)
  onTestFinished(app.close)
  const { page } = app

  await page.getByRole('button', { name: 'New garment' }).click()
  await page.getByRole('option', { name: 'garments' }).click()
  await page.getByRole('option', { name: 'skirt.obj' }).click()
  expect(await app.accessibilityFaults()).toEqual([])
  await app.screenshot('browser-picker')
  await page.getByRole('button', { name: 'Open', exact: true }).click()
  await expectPage(page.getByRole('dialog').getByLabel('Name')).toHaveValue('skirt_2')
  await page.getByRole('button', { name: 'Cancel' }).click()

  await dropFiles(page, [sourcePath, sourcePath.replace(/obj$/, 'mtl')])
  await page.getByRole('button', { name: 'Create and check' }).click()
  await expectPage(page.getByRole('status').getByText(/skirt_2: (passed|failed)/)).toBeVisible()
  await app.openTab('Steps')
  await page.getByRole('button', { name: 'Show the log' }).click()
  await expectPage(page.getByRole('log', { name: 'Log' })).toContainText('Walk')
  expect(readdirSync(join(workspace, 'sources', 'skirt'))).toEqual(['skirt.mtl', 'skirt.obj'])
  await app.screenshot('browser')

  await page.reload()
  await expectPage(page.getByRole('heading', { name: 'skirt_2' })).toBeVisible()
  await makeVariant(app, workspace, 'skirt_2')
  await editJourney(app, workspace, 'skirt.json')

  await stop()
  await expectPage(page.getByText('Garment Studio is no longer running.')).toBeVisible()
})
