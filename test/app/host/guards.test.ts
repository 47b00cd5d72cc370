import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { settingsStore } from '../../../src/engine/project/settings/settings'
import { tempFolder } from '../../helpers/temp-folder'
import { startHost } from './start-host'

function emptyWorkspace(parent = tempFolder(), name = 'clothing') {
  mkdirSync(join(parent, name, 'configs'), { recursive: true })
  return join(parent, name)
}

describe('what the page may reach', () => {
  it('refuses unknown methods and payloads of the wrong shape', async () => {
    const { call } = startHost()
    await expect(call('settings.constructor')).rejects.toThrow('no method')
    await expect(call('settings.update', { theme: 'sepia' })).rejects.toThrow('refused its input')
    await expect(call('settings.update', { tools: { blender: 'other.exe' } })).rejects.toThrow('refused its input')
  })

  it('keeps to the workspace, whichever way a path leaves it', async () => {
    const workspace = emptyWorkspace()
    const neighbour = emptyWorkspace(join(workspace, '..'), 'clothing-old')
    const file = join(neighbour, 'configs', 'a.json')
    writeFileSync(file, '{}')
    symlinkSync(neighbour, join(workspace, 'link'), 'junction')
    const { call } = startHost(workspace)
    for (const path of [file, '../clothing-old/configs/a.json', 'link/configs/a.json', 'link/new/file.json']) {
      await expect(call('garments.trash', { configPath: path })).rejects.toThrow('outside what you have opened')
      await expect(call('shell.listFolder', { folder: path })).rejects.toThrow('outside what you have opened')
    }
    await expect(call('workspace.openRecent', { folder: neighbour })).rejects.toThrow('not a recent workspace')
    await expect(call('newGarment.upload', [{ name: '../a.obj', bytes: new Uint8Array(1) }])).rejects.toThrow(
      'lead out',
    )
    expect(existsSync(file)).toBe(true)
  })

  it('admits a file that the user picked, but not its neighbours', async () => {
    const elsewhere = tempFolder()
    const { host, call } = startHost(emptyWorkspace(), { pickPath: async () => join(elsewhere, 'a.obj') })
    const picked = await call('shell.pick', { kind: 'file', title: 'Choose' })
    await expect(host.access.check(picked)).resolves.toBe(picked)
    await expect(host.access.check(join(elsewhere, 'b.obj'))).rejects.toThrow('outside')
  })
})

describe('opening a workspace', () => {
  it.each(['.', '..', 'configs'])('finds it from "%s" and remembers it', async (way) => {
    const workspace = emptyWorkspace()
    const { call } = startHost(undefined, { pickPath: async () => join(workspace, way) })
    await call('workspace.choose')
    expect((await call('workspace.current')).folder).toBe(workspace)
    expect((await settingsStore.read()).recentWorkspaces).toEqual([workspace])
  })

  it('says what a folder lacks', async () => {
    const { call } = startHost(undefined, { pickPath: async () => tempFolder() })
    await expect(call('workspace.choose')).rejects.toThrow('configs folder')
  })
})

describe('settings', () => {
  it('keeps every one of several changes made at once', async () => {
    const { call } = startHost(undefined, { pickPath: async () => 'C:\\Blender 5.1\\blender.exe' })
    await Promise.all([
      call('settings.update', { theme: 'light' }),
      call('settings.chooseTool', { tool: 'blender' }),
      call('settings.update', { autoRerun: true }),
    ])
    const tools = { blender: 'C:\\Blender 5.1\\blender.exe' }
    expect(await settingsStore.read()).toMatchObject({ theme: 'light', autoRerun: true, tools })
  })

  it('reads a file that Notepad saved', async () => {
    const { userData } = startHost()
    writeFileSync(join(userData, 'settings.json'), '\uFEFF{\r\n"version": 1, "theme": "dark"\r\n}\r\n')
    expect((await settingsStore.read()).theme).toBe('dark')
  })

  it.each([
    ['{"version": 2, "theme": "dark"}', 'newer'],
    ['{"version": 1, "theme": ', 'cannot be read'],
  ])('starts on the defaults and leaves %s untouched', async (text, reason) => {
    const { call, userData } = startHost()
    writeFileSync(join(userData, 'settings.json'), text)
    const { settings, problem } = await call('settings.load')
    expect([settings.theme, problem.message]).toEqual(['system', expect.stringContaining(reason)])
    await expect(call('settings.update', { autoRerun: true })).rejects.toThrow(reason)
    expect(readFileSync(join(userData, 'settings.json'), 'utf8')).toBe(text)
  })

  it.each([true, false])('never writes a secret as it is (key store: %s)', async (hasKeyStore) => {
    const cipher = { encrypt: (text) => Buffer.from(text).reverse(), decrypt: (bytes) => String(bytes.reverse()) }
    const { host, userData } = startHost(undefined, hasKeyStore ? { cipher: () => cipher } : {})
    await host.secrets.set('service', 'made-up-key')
    expect(await host.secrets.get('service')).toBe('made-up-key')
    expect(readFileSync(join(userData, 'secrets.json'), 'utf8')).not.toContain('made-up-key')
    await host.secrets.set('service', '')
    expect(await host.secrets.get('service')).toBeUndefined()
  })
})
