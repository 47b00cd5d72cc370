import { readFileSync, writeFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { withoutProxies } from '../../../../src/engine/core/without-proxies'
import { runGarment } from '../../../../src/engine/pipeline/runner/run'
import { garmentStatus } from '../../../../src/engine/pipeline/status/garment-status'
import { merge } from '../../../../src/shared/config/json'
import { fixtureWorkspace } from '../../../helpers/fixture-files'
import { toyWorkspace } from '../../../helpers/toy-pipeline'

async function reduceThatReads(read, config = {}) {
  const toy = toyWorkspace(config)
  const { reduce } = toy.code
  toy.code.reduce = async (context) => ({ ...(await reduce(context)), read: await read(context.config, context) })
  const run = await toy.run({ to: 'reduce' })
  const whyStale = async () => {
    const { steps } = await garmentStatus({ configPath: toy.configPath }, { table: toy.table })
    return steps.find(({ id }) => id === 'reduce').reason
  }
  return { toy, run, whyStale }
}

const verify = { slug: 'toy', out_dir: 'frames' }

it.each([
  ['a value', (config) => config.verify.slug, { slug: 'other' }, 'verify.slug changed from "toy" to "other"'],
  ['an absent key', (config) => config.verify.baseline_dir, { baseline_dir: 'b' }, 'verify.baseline_dir was added'],
  ['a key that goes', (config) => config.verify.slug, { slug: null }, 'verify.slug was removed'],
  ['with `in`', (config) => 'baseline_dir' in config.verify, { baseline_dir: 'b' }, 'verify.baseline_dir was added'],
  ['with hasOwn', (config) => Object.hasOwn(config.verify, 'slug'), { slug: null }, 'verify.slug was removed'],
  ['a list of keys', (config) => Object.keys(config.verify), { baseline_dir: 'b' }, 'verify.baseline_dir was added'],
  [
    'a block that it returns',
    (config) => config.verify,
    { out_dir: 'x' },
    'verify.out_dir changed from "frames" to "x"',
  ],
  ['the whole config', (config) => ({ ...config }).verify.slug, { slug: null }, 'verify.slug was removed'],
  ['a neighbouring key', (config) => config.verify.slug, { out_dir: 'x', baseline_dir: 'b' }, undefined],
])('follows a step that reads %s, with no list to edit', async (_, read, change, reason) => {
  const { toy, whyStale } = await reduceThatReads(read, { verify })
  expect(await whyStale()).toBeUndefined()
  toy.configure({ verify: change })
  expect(await whyStale()).toBe(reason)
  expect((await toy.run({ to: 'reduce' })).ran).toEqual(reason ? ['reduce', 'budget'] : [])
})

it('follows the file that a key names, and passes on the cause from an earlier stage', async () => {
  const { toy, whyStale } = await reduceThatReads((config) => config.skin.anim_pack)
  toy.write('anim/pack.glb', 'other clips')
  expect(await whyStale()).toBe('anim/pack.glb changed')
  toy.configure({ parts: { Skirt: { offset_mm: 6 } } })
  expect(await whyStale()).toBe('parts.Skirt.offset_mm changed from 4 to 6')
})

it('tells apart parts whose names hold dots and slashes', async () => {
  const { toy, whyStale } = await reduceThatReads(() => {}, { parts: { 'Hem.1~0': { islands: [1] } } })
  toy.configure({ parts: { 'Hem.1~0': { tris: 50 } } })
  expect(await whyStale()).toBe('parts.Hem.1~0.tris was added')
})

it('refuses to give a step the result of a stage that it does not come after', async () => {
  const { run } = await reduceThatReads((_, context) => context.checkpoint('skin'))
  expect(run.problem.message).toContain('reduce reads skin, but does not come after it')
})

it('makes a value that holds proxies fit to clone, and leaves any other as it is', () => {
  const mesh = { positions: new Float32Array(3), weights: [Number.NaN] }
  const copy = withoutProxies({ mesh, limits: [new Proxy({ gape: new Proxy({ depth: 1 }, {}) }, {})] })
  expect(structuredClone(copy).limits).toEqual([{ gape: { depth: 1 } }])
  expect(copy.mesh).toBe(mesh)
})

it('reruns, of the real steps, only those that read what changed', async () => {
  const { configPath } = await fixtureWorkspace({ config: { skin: { repair: false } } })
  const ranAfter = async (change, request = {}) => {
    writeFileSync(configPath, JSON.stringify(merge(JSON.parse(readFileSync(configPath, 'utf8')), change)))
    const hooks = { emit: () => {}, signal: new AbortController().signal }
    const { steps, problem } = await runGarment({ configPath, gateStop: false, ...request }, hooks)
    expect(problem).toBeUndefined()
    return steps.filter(({ cached }) => cached === false).map(({ id }) => id)
  }
  await ranAfter({ expect: { budget: { Skirt: { tris: 5000 } } } })
  expect(await ranAfter({})).toEqual([])
  expect(await ranAfter({}, { qc: 'deep' })).toEqual(['g5'])
  expect(await ranAfter({ expect: { penetration: { max_poke_cm2: 50, depth_mm: 2 } } })).toEqual(['g3', 'g5'])
  expect(await ranAfter({ expect: { budget: { Skirt: { min_iou: 0.5 } } } })).toEqual(['budget'])
  expect(await ranAfter({ expect: { islands: { count: 1 } } })).toEqual(['g2'])
  expect(await ranAfter({ export: { set: 'Other' } })).toEqual(['export'])
  expect(await ranAfter({ parts: { Skirt: { weights: 'surface' } } })).toEqual(['skin', 'g5', 'export'])
})
