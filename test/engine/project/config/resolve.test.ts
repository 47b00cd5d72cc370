import { writeFileSync } from 'node:fs'
import { describe, expect, it, vi } from 'vitest'
import { readResolved, resolveConfig } from '../../../../src/engine/project/config/resolve'
import { findWorkspace } from '../../../../src/engine/project/config/workspace'
import { settingsStore } from '../../../../src/engine/project/settings/settings'
import { valueAt, withValue } from '../../../../src/shared/config/json'
import { skirtConfig, workspaceWith } from '../../../helpers/config-workspace'
import { dataPath, hasSharedData } from '../../../helpers/shared-data'
import { resolveFile, resolveSkirt } from './resolving'

const exported = { set: 'Set', gender: 'Female', out_dir: 'out' }
const studio = { files: { 'garment_pipeline.py': '' } }

describe('paths', () => {
  it.each([
    ...['source', 'body', 'parts.Skirt.texture', 'export.out_dir', 'expect.drape.snapshot', 'verify.baseline_dir'],
    ...['avatar_fbx', 'zfab', 'texture', 'snapshot', 'presim_snapshot', 'export_dir'].map((key) => `md.${key}`),
    'expect.penetration.anim_pack',
  ])('makes %s absolute against the workspace', async (key) => {
    const path = key.split('.')
    const { resolved, at } = await resolveSkirt(withValue({ export: exported }, path, '..\\tools/kā kahu.bin'))
    expect(valueAt(resolved, path)).toBe(at('../tools/kā kahu.bin'))
  })

  it.each(['C:\\Art\\a.obj', 'd:/art/../a.obj', '/art/a.obj'])('keeps %s', async (source) => {
    expect((await resolveSkirt({ source })).resolved.source).toBe(source)
  })

  it('keeps a network path, except on Windows, where opening it would sign in to an unknown computer', async () => {
    const source = '\\\\nas\\art\\a.obj'
    const resolving = resolveSkirt({ source })
    if (process.platform === 'win32') await expect(resolving).rejects.toThrow(/another computer/)
    else expect((await resolving).resolved.source).toBe(source)
  })

  it("refuses Godot's res:// as a path", async () => {
    await expect(resolveSkirt({ export: { ...exported, out_dir: 'res://a' } })).rejects.toThrow(/not a path/)
  })
})

describe('the workspace, the game and the engine', () => {
  it('is the parent of the nearest configs/, else the folder of the config, unless overridden', () => {
    const at = workspaceWith({ 'other/a.json': {} })
    expect(findWorkspace(at('configs/x/Configs/tests/a.json'))).toBe(at('configs/x'))
    expect(findWorkspace(at('other/a.json'))).toBe(at('other'))
    expect(findWorkspace(at('configs/a.json'), at('other'))).toBe(at('other'))
    expect(() => findWorkspace(at('configs/a.json'), at('nowhere'))).toThrow(/no such workspace/)
  })

  it('finds the game by flag, environment, settings, output folder and neighbour, in that order', async () => {
    const projects = ['flag', 'env', 'set', 'above', '../../beside'].map((name) => [`${name}/project.godot`, ''])
    const at = workspaceWith({ ...Object.fromEntries(projects), 'configs/a.json': skirtConfig })
    const inGame = JSON.stringify({ ...skirtConfig, export: { ...exported, out_dir: 'above/assets/new' } })
    const game = async (request) => (await resolveConfig({ configPath: at('configs/a.json'), ...request })).gameDir
    expect(await game({})).toBe(at('../../beside'))
    expect(await game({ text: inGame })).toBe(at('above'))
    await settingsStore.update((settings) => ({ ...settings, tools: { game: at('set') } }))
    expect(await game({ text: inGame })).toBe(at('set'))
    vi.stubEnv('GARMENT_GAME', at('env'))
    expect(await game({})).toBe(at('env'))
    expect(await game({ gameDir: at('flag') })).toBe(at('flag'))
    await expect(game({ gameDir: at('nowhere') })).rejects.toThrow(/no such game folder/)
  })

  it('does not guess between two neighbouring games', async () => {
    const files = { '../../a/project.godot': '', '../../b/project.godot': '' }
    expect((await resolveSkirt({}, { files })).gameDir).toBeUndefined()
  })

  it("defaults to the studio's engine beside its scripts", async () => {
    expect((await resolveSkirt()).engine).toBe('builtin')
    expect((await resolveSkirt({}, studio)).engine).toBe('studio')
    expect((await resolveSkirt({ engine: 'builtin' }, studio)).engine).toBe('builtin')
  })
})

describe('unknown keys and part names', () => {
  const gape = (name, entry) => ({ expect: { penetration: { gape: { [name]: { band_z: [0, 1], ...entry } } } } })
  const refused = [
    [{ align: { scale: 2 } }, 'scale_z'],
    [{ parts: { Skirt: { offset: 6 } } }, 'offset_mm'],
    [{ parts: { Skirt: { lock: [{ bandz: [0, 1] }] } } }, 'band_z'],
    [{ skin: { Repair: false } }, 'repair'],
    [{ expect: { penetraton: {} } }, 'penetration'],
    [{ expect: { islands: { mapped: { 0: { vert: 3 } } } } }, 'verts'],
    [{ expect: { budget: { skirt: {} } } }, 'Skirt'],
    [{ expect: { islands: { mapped: { Skrt: {} } } } }, 'Skirt'],
    [{ expect: { penetration: { ignore_parts: ['Shirt'] } } }, 'Skirt'],
    [gape('Shirt', {}), 'Skirt'],
    [gape('Skirt', { parts: ['constructor'] }), 'Skirt'],
  ]

  it.each(refused)('refuses %j, naming %s', async (keys, nearest) => {
    await expect(resolveSkirt(keys)).rejects.toThrow(new RegExp(`(Did you mean|known one is) "${nearest}"`))
  })

  it.each(refused)('passes %j through to the studio', async (keys) => {
    const { resolved, warnings } = await resolveSkirt(keys, studio)
    expect(resolved).toMatchObject(keys)
    expect(warnings).toEqual([])
  })

  it('keeps and warns of an unknown key elsewhere', async () => {
    const { resolved, warnings } = await resolveSkirt({ exprt: { a: 1 } })
    expect(resolved.exprt).toEqual({ a: 1 })
    expect(warnings).toEqual([expect.stringMatching(/Unknown key "exprt".*Did you mean "export"/)])
  })

  it("leaves values that only the studio's scripts know to them", async () => {
    const keys = {
      parts: { Skirt: { weights: 'dress', islands: [0, 'rest'], tris: 800 } },
      ...gape('A', { band_z: 1 }),
    }
    const { resolved, config } = await resolveSkirt(keys, studio)
    expect(resolved).toMatchObject(keys)
    expect(config.parts.Skirt.tris).toBe(800)
    await expect(resolveSkirt(keys)).rejects.toThrow(/auto, source, surface, skirt/)
  })
})

describe('values', () => {
  it.each(['..', '../up', 'a\\b', 'a:b', 'a?', 'NUL', 'com1.txt', 'end.', 'end ', ' ', 'x'.repeat(81)])(
    'refuses %j as a name, set, gender, slot or slug, on either engine',
    async (value) => {
      for (const key of ['name', 'export.set', 'export.gender', 'parts.Skirt.slot', 'verify.slug']) {
        const keys = withValue({ export: exported }, key.split('.'), value)
        await expect(resolveSkirt(keys, studio)).rejects.toThrow(`${key}: ${JSON.stringify(value)}`)
      }
    },
  )

  it('allows spaces and letters of any script in names', async () => {
    expect((await resolveSkirt({ name: 'kākahu 裙子 v1.2' })).config.name).toBe('kākahu 裙子 v1.2')
  })

  it('lists every fault at once, in plain words', async () => {
    const error = await resolveFile({
      parts: { Skirt: { tris: '900', offset_mm: -1 } },
      expect: { islands: { count: [5, 2] }, penetration: { frames_per_clip: 'some' } },
    }).catch((thrown) => thrown)
    expect(error.message).toContain('parts.Skirt.tris: Must be a whole number, not "900". Leave out the quotes.')
    expect(error.message).toContain('Must be at least 0, not -1.')
    expect(error.message).toContain('The low end must come first.')
    expect(error.message).toContain('Must be a whole number or "all"')
    expect(error.message).toContain('"body" is missing.')
  })

  it('fills defaults into the typed config, but not into resolved.json', async () => {
    const { config, resolved } = await resolveSkirt()
    expect(config.parts.Skirt.offset_mm).toBe(4)
    expect(resolved.parts).toEqual({ Skirt: {} })
  })
})

describe('readResolved', () => {
  it('gives back what was resolved, and refuses a newer format', async () => {
    const { at, resolved, config, qcMode, workDir } = await resolveSkirt(
      { expect: { penetration: {} } },
      { qc: 'deep' },
    )
    writeFileSync(at('resolved.json'), JSON.stringify(resolved))
    expect(await readResolved(at('resolved.json'), workDir)).toMatchObject({ config, qcMode, workspace: at() })
    writeFileSync(at('resolved.json'), JSON.stringify({ ...resolved, _resolved: { format: 2 } }))
    await expect(readResolved(at('resolved.json'), workDir)).rejects.toThrow(/newer/)
  })

  it("takes another program's file as it stands", async () => {
    const at = workspaceWith({ 'r.json': { ...skirtConfig, expect: { penetration: { frames_per_clip: 5 } } } })
    const { config } = await readResolved(at('r.json'), at('work/skirt'))
    expect(config).toMatchObject({ source: at('skirt.obj'), expect: { penetration: { frames_per_clip: 5 } } })
  })
})

it.skipIf(!hasSharedData).each(['dress', 'pleated_skirt', 'skirt', 'trousers', 'tshirt'])(
  'resolves the real %s',
  async (name) => {
    const { config, warnings } = await resolveConfig({ configPath: dataPath('configs', `${name}.json`), qc: 'deep' })
    expect(config.expect.penetration.anim_pack).toEqual([dataPath('anim', 'UAL1_Standard_65bone.glb')])
    expect(warnings).toEqual([])
  },
)
