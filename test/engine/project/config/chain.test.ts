import { describe, expect, it } from 'vitest'
import { resolveConfig } from '../../../../src/engine/project/config/resolve'
import { LIMITS } from '../../../../src/shared/limits'
import { ENCODINGS, skirtConfig, workspaceWith } from '../../../helpers/config-workspace'
import { resolveFile, resolveSkirt } from './resolving'

describe('reading a config', () => {
  const text = '// Māori\r\n{\r\n "name": "kākahu", /* a */ "body": "b.glb",\r\n "parts": { "Skirt": {}, },\r\n}\r\n'

  it.each(Object.keys(ENCODINGS))('takes comments, trailing commas and CRLF in %s', async (encoding) => {
    expect((await resolveFile(ENCODINGS[encoding](text))).config.name).toBe('kākahu')
  })

  it.each([
    ['', /line 1, column 1: The file is empty/],
    ['[1]', /not a config/],
    ['{\r\n "a": 1\r\n "b": 2 }', /line 3, column 2: A comma is missing/],
    ['{ "parts": {', /ends before a \{ is closed/],
    ['{\n "source": "C:\\Users\\me\\skirt.obj" }', /line 2, column 12: A single backslash.*forward slashes/],
    ['{ "source": "draped\\skirt.obj" }', /single backslash/],
    ['{ "source": "out\\"\n}', /single backslash/],
    ['{ "source": "draped\\new.obj" }', /line 1, source: A single backslash/],
    ['{ "extends": "base\\female.json" }', /extends: A single backslash/],
    ['{ "bake": true,\n "bake": false }', /line 2, column 2: "bake" is given twice/],
    ['{ "parts": { "__proto__": {} } }', /"__proto__" cannot be a key/],
    ['{ “name”: 1 }', /straight double quotes/],
    ['{ "bake": True }', /"True" is not JSON/],
    ['{\u00a0"bake": true }', /non-breaking/],
    ['{ "a": 1e999 }', /too large/],
    ['{} }', /more text after/],
    [Buffer.from('{ "name": "jupé" }', 'latin1'), /not in UTF-8/],
    [Buffer.from('glTF\x02\0\0\0'), /not a text file/],
    [`{ "a": ${'['.repeat(100_000)}`, /nest over 64 deep/],
    [Buffer.alloc(LIMITS.configBytes + 1, ' '), /too large for a config/],
  ])('names the place and the cause of fault %#', async (content, message) => {
    await expect(resolveFile(content)).rejects.toMatchObject({
      name: 'InputError',
      message: expect.stringMatching(message),
      problem: { file: expect.stringMatching(/skirt\.json$/) },
    })
  })

  it('lets note keys repeat', async () => {
    const { warnings } = await resolveFile('{ "_note": "a", "_note": "b", "body": "b.glb", "parts": {} }')
    expect(warnings).toEqual([])
  })

  it('refuses a missing file and a folder', async () => {
    const at = workspaceWith({ 'configs/a.json': {} })
    await expect(resolveConfig({ configPath: at('configs/b.json') })).rejects.toThrow(/no such config/)
    await expect(resolveConfig({ configPath: at('configs') })).rejects.toThrow(/not a file/)
  })

  it('takes unsaved text in place of the file', async () => {
    const { config } = await resolveSkirt({}, { text: JSON.stringify({ ...skirtConfig, bake: true }) })
    expect(config.bake).toBe(true)
  })
})

describe('extends', () => {
  const parent = { ...skirtConfig, name: 'base', parts: { Skirt: { islands: [0, 1], tris: 900 }, Belt: { layer: 1 } } }

  it('merges objects by key and replaces arrays and scalars whole', async () => {
    const child = { name: 'child', extends: 'middle.json', source: 'new.obj', parts: { Skirt: { islands: [2] } } }
    const middle = { extends: 'base.json', bake: true }
    const { resolved, files, workDir, at } = await resolveFile(child, {
      'configs/middle.json': middle,
      'configs/base.json': parent,
    })
    expect(resolved.parts).toEqual({ Skirt: { islands: [2], tris: 900 }, Belt: { layer: 1 } })
    expect(resolved).toMatchObject({ name: 'child', source: at('new.obj'), bake: true })
    expect(resolved).not.toHaveProperty('extends')
    expect(files).toEqual(['skirt', 'middle', 'base'].map((name) => at(`configs/${name}.json`)))
    expect(workDir).toBe(at('work/child'))
  })

  it("never gives a child its parent's name", async () => {
    expect((await resolveFile({ extends: 'base.json' }, { 'configs/base.json': parent })).config.name).toBe('skirt')
  })

  it.each([
    [{ align: { scale_z: null } }, /align.scale_z: null is not a value.*default, 1\./],
    [{ skin: { repair: null } }, /skin.repair: null is not a value/],
    [{ parts: { Skirt: {}, Belt: {}, Blet: null } }, /No parent config has "Blet".*Did you mean "Belt"/],
    [{ expect: { penetration: {}, penetraton: null } }, /Did you mean "penetration"/],
  ])('refuses the null in %j, which has nothing to take away', async (keys, message) => {
    await expect(resolveSkirt(keys)).rejects.toThrow(message)
  })

  it('takes null for a key that is unset by default, and to reset an inherited one', async () => {
    const files = { 'configs/b.json': { align: { rotate_z_deg: 90 } } }
    const keys = { extends: 'b.json', align: { rotate_z_deg: null }, parts: { Skirt: { texture: null } } }
    expect((await resolveSkirt(keys, { files })).config.align?.rotate_z_deg).toBe(0)
  })

  it('refuses a band on cloth, and warns of islands on a bodyshell', async () => {
    const band = { band_z: [0.9, 1.1] }
    await expect(resolveSkirt({ parts: { Midriff: band } })).rejects.toThrow('Add "type": "bodyshell"')
    const { warnings } = await resolveSkirt({ parts: { Midriff: { ...band, type: 'bodyshell', islands: [0] } } })
    expect(warnings).toEqual([expect.stringContaining('"islands" has no effect')])
  })

  it('knows a key with two letters swapped', async () => {
    expect((await resolveSkirt({ expcet: {} })).warnings).toEqual([expect.stringContaining('Did you mean "expect"')])
  })

  it('takes an inherited key away with null', async () => {
    const { config } = await resolveFile({ extends: 'b.json', parts: { Belt: null } }, { 'configs/b.json': parent })
    expect(Object.keys(config.parts)).toEqual(['Skirt'])
  })

  it('is relative to configs/ from any subfolder, with either slash', async () => {
    const at = workspaceWith({ 'configs/tests/a.json': { extends: 'bases\\b.json' }, 'configs/bases/b.json': parent })
    expect((await resolveConfig({ configPath: at('configs/tests/a.json') })).files[1]).toBe(at('configs/bases/b.json'))
  })

  it('names a cycle, a missing parent and a list of parents', async () => {
    const cycle = resolveFile({ extends: 'a.json' }, { 'configs/a.json': { extends: './skirt.json' } })
    await expect(cycle).rejects.toThrow(/cycle: skirt.json → a.json → skirt.json/)
    const missing = resolveFile({ extends: 'base' }, { 'configs/base.json': parent })
    await expect(missing).rejects.toThrow(/line 2, extends: There is no parent.*Write "base.json"/)
    await expect(resolveFile({ extends: ['a.json'] })).rejects.toThrow(/extends one file/)
  })

  it('allows 32 parents and no more', async () => {
    const links = Array.from({ length: 32 }, (_, n) => [`configs/${n}.json`, { extends: `${n + 1}.json` }])
    const files = { ...Object.fromEntries(links), 'configs/32.json': parent }
    expect((await resolveFile({ extends: '1.json' }, files)).files).toHaveLength(33)
    await expect(resolveFile({ extends: '0.json' }, files)).rejects.toThrow(/over 32 deep/)
  })

  it("blames the parent for the parent's fault", async () => {
    const resolving = resolveFile({ extends: 'base.json' }, { 'configs/base.json': { bake: 'yes', ...parent } })
    await expect(resolving).rejects.toThrow(/base\.json, line 2, bake: Must be true or false/)
  })
})
