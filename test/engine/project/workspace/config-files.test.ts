import { existsSync, readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import {
  createConfig,
  duplicateConfig,
  movesForText,
  renameConfig,
} from '../../../../src/engine/project/workspace/config-files'
import { listConfigs } from '../../../../src/engine/project/workspace/list-configs'
import { ENCODINGS, workspaceWith } from '../../../helpers/config-workspace'

const base = '{\r\n  "name": "base", // the first\r\n  "export": { "set": "Base" }\r\n}\r\n'
const child = '{ /* kept */ "extends": "base.json" }'
const read = (path) => readFileSync(path, 'utf8')

it('lists configs in subfolders, but no hidden or other files', async () => {
  const at = workspaceWith({ 'configs/b.JSON': '', 'configs/a/c.jsonc': '', 'configs/.d.json': '', 'configs/e.md': '' })
  expect(await listConfigs(at())).toEqual([at('configs/a/c.jsonc'), at('configs/b.JSON')])
})

it('creates a config for the built-in engine', async () => {
  const path = await createConfig({ workspace: workspaceWith({ 'bodies/a.glb': '' })(), name: 'new kākahu' })
  expect(JSON.parse(read(path))).toEqual({ name: 'new kākahu', engine: 'builtin' })
})

it('gives a duplicate its own name and set, and keeps the rest byte for byte', async () => {
  const at = workspaceWith({ 'configs/base.json': ENCODINGS['UTF-16 LE'](base) })
  const copy = await duplicateConfig({ configPath: at('configs/base.json'), name: 'long skirt' })
  const expected = base.replace('"base"', '"long skirt"').replace('"Base"', '"LongSkirt"')
  expect(readFileSync(copy)).toEqual(ENCODINGS['UTF-16 LE'](expected))
})

it('renames the file, the name, the work folder and every extends', async () => {
  const at = workspaceWith({ 'configs/base.json': base, 'configs/tests/a.json': child, 'work/base/census.json': '' })
  expect(await renameConfig({ configPath: at('configs/base.json'), name: 'female' })).toBe(at('configs/female.json'))
  expect(read(at('configs/female.json'))).toBe(base.replace('"base"', '"female"'))
  expect(read(at('configs/tests/a.json'))).toBe(child.replace('base', 'female'))
  expect([existsSync(at('configs/base.json')), existsSync(at('work/female/census.json'))]).toEqual([false, true])
})

it.each([
  ['OTHER', /other.json already has/],
  ['taken', /other.json already has/],
  ['broken', /broken.json already has/],
  ['old', /Results under this name/],
  ['../out', /out of its folder/],
])('refuses to rename to %s and changes nothing', async (name, message) => {
  const others = { 'configs/other.json': { name: 'taken' }, 'configs/broken.json': '{', 'work/old/a': '' }
  const at = workspaceWith({ 'configs/base.json': base, 'work/base/a': '', ...others })
  await expect(renameConfig({ configPath: at('configs/base.json'), name })).rejects.toThrow(message)
  expect(read(at('configs/base.json'))).toBe(base)
})

it.each(['work/old/a', 'edits/old/a', 'signoffs/old.json'])(
  'gives a garment that never ran no leftover %s',
  async (path) => {
    const at = workspaceWith({ 'configs/base.json': base, [path]: '' })
    const configPath = at('configs/base.json')
    await expect(renameConfig({ configPath, name: 'old' })).rejects.toThrow(/Results under this name/)
    await expect(movesForText(at(), configPath, base.replace('base', 'old'))).rejects.toThrow(/Results under this name/)
  },
)

it('lets a config that was emptied on disk be saved again beside its results', async () => {
  const at = workspaceWith({ 'configs/other.json': '', 'work/base/a': '' })
  expect(await movesForText(at(), at('configs/other.json'), base)).toEqual([])
})

it('undoes a rename that fails part of the way', async () => {
  const at = workspaceWith({ 'configs/base.json': base, 'work/base/a': '', 'configs/new.json/in the way': '' })
  await expect(renameConfig({ configPath: at('configs/base.json'), name: 'new' })).rejects.toThrow(/Could not write/)
  expect([read(at('configs/base.json')), existsSync(at('work/base/a'))]).toEqual([base, true])
})
