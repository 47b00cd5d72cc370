import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { connect, createServer } from 'node:net'
import { dirname, join } from 'node:path'
import fc from 'fast-check'
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest'
import { installPlugin } from '../../../../src/engine/adapters/md/install'
import { liveSession, pluginBridge, pluginFiles } from '../../../../src/engine/adapters/md/plugin-client'
import { pythonString } from '../../../../src/engine/adapters/md/python-source'
import { status } from '../../../../src/engine/adapters/md/status'
import { settingsStore } from '../../../../src/engine/project/settings/settings'
import { python, startMd } from '../../../helpers/md'
import { stepContext } from '../../../helpers/step-context'
import { tempFolder } from '../../../helpers/temp-folder'

beforeEach(() => {
  vi.stubEnv('GARMENT_USER_DATA', tempFolder())
  vi.stubEnv('PUBLIC', tempFolder())
})
afterEach(() => vi.unstubAllEnvs())

async function startBridge() {
  const md = await startMd()
  expect((await md.click((await installPlugin()).scriptPath)).error).toBeNull()
  return md
}

function send(code, timeoutS = 60, fields = {}) {
  const path = join(tempFolder(), 'script.py')
  writeFileSync(path, code)
  return pluginBridge.run(path, timeoutS, stepContext(fields))
}

const state = async () => (await pluginBridge.ping()).state
const eventually = (read) => expect.poll(read, { timeout: 60_000 })
const SIMULATE = 'import utility_api\nutility_api.Simulate(1)\n'

describe('installing', () => {
  function writeRegistry(text) {
    const path = join(process.env.PUBLIC, 'Documents/MarvelousDesigner/Plugins/pluginSettings.json')
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, text)
    return path
  }

  it("adds one entry to MD's list, keeps the others and a copy, and keeps its token", async () => {
    const before = `\ufeff${JSON.stringify({ plugins: [{ m_PlugInTitle: 'Theirs' }], version: 2, more: 1 })}\r\n`
    const path = writeRegistry(before)
    expect((await installPlugin()).isRegistered).toBe(true)
    const token = readFileSync(pluginFiles().token, 'utf8')
    await installPlugin()
    expect(JSON.parse(readFileSync(path, 'utf8'))).toMatchObject({
      more: 1,
      plugins: [{ m_PlugInTitle: 'Theirs' }, { m_PlugInTitle: 'Garment Studio Bridge', m_SourceType: 'script' }],
    })
    expect(readFileSync(`${path}.before-garment-studio`, 'utf8')).toBe(before)
    expect(readFileSync(pluginFiles().token, 'utf8')).toBe(token)
    if (process.platform !== 'win32') expect(statSync(pluginFiles().token).mode & 0o777).toBe(0o600)
  })

  it("takes the menu's translated name from another script's entry", async () => {
    const theirs = { m_SourceType: 'script', m_BaseMenuTreeByObjectName: '插件 / 插件' }
    const path = writeRegistry(JSON.stringify({ plugins: [theirs], version: 2 }))
    await installPlugin()
    expect(JSON.parse(readFileSync(path, 'utf8')).plugins).toMatchObject([theirs, theirs])
  })

  it.each(['{"plugins": [', '{"plugins": [], "version": 3}'])('leaves the list %s alone', async (text) => {
    const path = writeRegistry(text)
    expect(await installPlugin()).toMatchObject({
      isRegistered: false,
      instruction: expect.stringContaining('Plug-in Manager'),
    })
    expect(readFileSync(path, 'utf8')).toBe(text)
  })

  it.skipIf(!python)('does not edit the list while MD is open', async () => {
    await startBridge()
    writeRegistry('{"plugins": [], "version": 2}')
    expect((await installPlugin()).instruction).toContain('Close it and install again')
  })
})

describe.skipIf(!python)('the plug-in', () => {
  it('is not running, then ready with its version, then gone', async () => {
    expect(await status()).toMatchObject({ state: 'missing', howToGet: expect.stringContaining('garment md install') })
    await installPlugin()
    expect((await pluginBridge.ping()).instruction).toMatch(/^In Marvelous Designer, click/)
    const md = await startBridge()
    expect(await pluginBridge.ping()).toMatchObject({ state: 'ready', pluginVersion: 1, mdVersion: '2026.0.315' })
    expect(await status()).toMatchObject({ state: 'found', version: '2026.0.315' })
    expect((await md.click(pluginFiles().script)).timers).toBe(1)
    expect(await state()).toBe('ready')
    await md.stop()
    expect(await state()).toBe('not-running')
  })

  it('takes the port from the settings', async () => {
    const probe = createServer().listen(0, '127.0.0.1')
    await once(probe, 'listening')
    const { port } = probe.address()
    await once(probe.close(), 'close')
    await settingsStore.update((settings) => ({ ...settings, mdBridgePort: port }))
    await startBridge()
    expect([liveSession().port, await state()]).toEqual([port, 'ready'])
  })

  it('runs nothing without the token, and outlives bad requests and bad scripts', async () => {
    const md = await startBridge()
    for (const line of ['GET / HTTP/1.1', '[]', JSON.stringify({ method: 'run', code: SIMULATE, token: 'ā' })]) {
      const socket = connect(liveSession().port, '127.0.0.1')
      socket.write(`${line}\n`)
      expect(String(await once(socket, 'data'))).toContain('The token is wrong.')
      socket.destroy()
    }
    expect(await send('1 / 0')).toContain('ZeroDivisionError')
    expect(await send('raise SystemExit(4)')).toContain('SystemExit')
    expect(await send(SIMULATE)).toBeUndefined()
    expect((await md.state()).steps).toBe(1)
  })

  it.skipIf(process.platform === 'win32')('refuses a token that others can read', async () => {
    const { scriptPath } = await installPlugin()
    chmodSync(pluginFiles().token, 0o644)
    expect((await (await startMd()).click(scriptPath)).error).toContain('Other users can read')
    expect(existsSync(pluginFiles().session)).toBe(false)
  })

  it('keeps the window alive during a script, says busy, takes no second one, and stops on a cancel', async () => {
    const md = await startBridge()
    const cancel = new AbortController()
    const endless = 'import itertools\nrun_in_steps(str(step) for step in itertools.count())'
    const running = send(endless, 60, { signal: cancel.signal }).catch((error) => error)
    await eventually(state).toBe('busy')
    expect(await send(SIMULATE)).toBe('Another script is running.')
    expect((await md.state()).steps).toBe(0)
    cancel.abort()
    expect((await running).name).toBe('AbortError')
    await eventually(state).toBe('ready')
  })

  it('does work once at most, though its sender times out and tries again', async () => {
    const md = await startBridge()
    await md.set({ dialog: 'Simulate' })
    const cancel = new AbortController()
    const first = send(SIMULATE, 60, { signal: cancel.signal }).catch(() => {})
    await eventually(async () => (await md.state()).calls).toContain('Simulate')
    cancel.abort()
    await first
    await expect(send(SIMULATE, 0.2)).rejects.toThrow('nothing was sent again')
    expect(await state()).toBe('busy')
    await md.set({ dialog: null })
    await eventually(state).toBe('ready')
    expect((await md.state()).steps).toBe(1)
  })

  it('gets any text as the same string', () => {
    const texts = [
      '"); import os #',
      '\\',
      "'''\n\r\0",
      '\ud800',
      ...fc.sample(fc.string({ unit: 'binary' }), { seed: 1 }),
    ]
    const input = `import json\nprint(json.dumps([${texts.map(pythonString).join(', ')}]))`
    expect(JSON.parse(execFileSync(python.path, ['-'], { input, encoding: 'utf8' }))).toEqual(texts)
  })
})
