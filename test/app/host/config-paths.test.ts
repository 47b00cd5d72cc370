import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import { tempFolder } from '../../helpers/temp-folder'
import { startHost } from './start-host'

/** A workspace beside a game's repo, into which `skirt` already exports. */
function studio(platform = {}) {
  const root = tempFolder()
  const workspace = join(root, 'clothing')
  const configPath = join(workspace, 'configs', 'skirt.json')
  const skirt = { body: '../game/body.glb', export: { set: 'A', gender: 'Female', out_dir: '../game/outfits' } }
  mkdirSync(join(workspace, 'configs'), { recursive: true })
  writeFileSync(configPath, JSON.stringify(skirt))
  writeFileSync(join(workspace, 'configs', 'top.json'), '{}')
  writeFileSync(join(root, 'notes.json'), '{ "comment": "private" }')
  const { call } = startHost(workspace, platform)
  async function save(config, path = configPath) {
    const { saved } = await call('editor.read', { configPath: path })
    return call('editor.save', { configPath: path, text: JSON.stringify(config), baseHash: saved.hash })
  }
  return { root, workspace, configPath, skirt, call, save }
}

describe('paths in a config that the page saves', () => {
  it('keeps those that the workspace already has, in any config', async () => {
    const { workspace, skirt, save } = studio()
    expect((await save({ ...skirt, source: 'garments/new.obj' })).isSaved).toBe(true)
    expect((await save(skirt, join(workspace, 'configs', 'top.json'))).isSaved).toBe(true)
  })

  it.each([
    { source: '../other.obj' },
    { source: '../game/body.glb' },
    { export: { out_dir: '../game' } },
    { parts: { Skirt: { texture: '../photo.png' } } },
    { skin: { anim_pack: ['anim/a.glb', '../b.glb'] } },
    { md: { snapshot: '../photo.png' } },
    { extends: '../../notes.json' },
    { extends: '../sources/dropped.json' },
  ])('refuses %j and leaves the file alone', async (change) => {
    const { configPath, skirt, save } = studio()
    await expect(save({ ...skirt, ...change })).rejects.toThrow('outside what you have opened')
    expect(JSON.parse(readFileSync(configPath, 'utf8'))).toEqual(skirt)
  })

  it('takes one that the user picked, or allows when asked', async () => {
    const confirm = vi.fn().mockResolvedValueOnce(false).mockResolvedValueOnce(true)
    const picked = join(tempFolder(), 'a.obj')
    const { root, call, save } = studio({ confirm, pickPath: async () => picked })
    await call('shell.pick', { kind: 'file', title: 'Source' })
    expect((await save({ source: picked })).isSaved).toBe(true)
    await expect(save({ source: '../b.obj' })).rejects.toThrow('outside')
    expect((await save({ source: '../b.obj' })).isSaved).toBe(true)
    expect(confirm.mock.calls.map(([{ detail }]) => detail)).toEqual(Array(2).fill(`source: ${join(root, 'b.obj')}`))
  })

  it('does not preview a parent from outside, nor run a file that is no config', async () => {
    const { workspace, configPath, call } = studio()
    const preview = await call('editor.preview', { configPath, text: '{ "extends": "../../notes.json" }' })
    expect(preview).toEqual({ findings: [expect.objectContaining({ path: ['extends'] })] })
    const configPaths = [join(workspace, 'sources', 'dropped.json')]
    await expect(call('runs.start', { configPaths })).rejects.toThrow('not a config')
  })
})
