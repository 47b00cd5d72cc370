import { readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { resolveConfig } from '../../../../src/engine/project/config/resolve'
import { InputError } from '../../../../src/shared/errors'
import { fixtureWorkspace } from '../../../helpers/fixture-files'
import { changeConfig } from '../../../helpers/game'

const PIECES = [
  '',
  '"',
  '\\',
  '{',
  '}',
  '[',
  ']',
  ',',
  ':',
  '/*',
  '//',
  '\r',
  '\0',
  '\uFEFF',
  '“',
  'null',
  '-',
  '1e999',
]
const KEYS = ['"__proto__":{},', '"constructor":1,', '"extends":"",', '"qc":[],', '"parts":null,', '"name":"..",']
const damage = fc.record({ at: fc.noBias(fc.nat(9999)), cut: fc.nat(6), put: fc.constantFrom(...PIECES) })
const key = fc.record({ brace: fc.noBias(fc.nat(99)), put: fc.constantFrom('', ...KEYS) })

it('gives a config or an InputError for any damage to its text', async () => {
  const { configPath, workspace } = await fixtureWorkspace()
  const clean = JSON.stringify(JSON.parse(readFileSync(configPath, 'utf8')))
  const braces = [...clean.matchAll(/\{/g)].map(({ index }) => index + 1)
  const spliced = (text, { at, cut, put }) =>
    text.slice(0, at % text.length) + put + text.slice((at % text.length) + cut)
  await fc.assert(
    fc.asyncProperty(key, fc.array(damage, { maxLength: 2 }), async ({ brace, put }, damages) => {
      writeFileSync(
        configPath,
        damages.reduce(spliced, spliced(clean, { at: braces[brace % braces.length], cut: 0, put })),
      )
      const outcome = await resolveConfig({ configPath }).catch((error) => error)
      if (outcome instanceof Error) expect(outcome).toBeInstanceOf(InputError)
      else expect(dirname(outcome.workDir)).toBe(join(workspace, 'work'))
    }),
    { seed: 1, numRuns: 400 },
  )
})

it.each(['..', '../skirt', '..\\skirt', 'C:skirt', 'a"b', '<b>'])('makes no path of %s', async (name) => {
  const exported = { set: 'Test', gender: 'Female', out_dir: 'out' }
  const changes = [{ name }, { verify: { slug: name } }]
  if (name !== '..') changes.push({ export: { ...exported, set: name } }, { parts: { Skirt: { slot: name } } })
  const { configPath } = await fixtureWorkspace()
  for (const [index, change] of changes.entries()) {
    const changed = changeConfig(configPath, change, join(dirname(configPath), `${index}.json`))
    await expect(resolveConfig({ configPath: changed }), JSON.stringify(change)).rejects.toBeInstanceOf(InputError)
  }
})
