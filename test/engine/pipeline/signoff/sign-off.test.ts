import { copyFileSync, cpSync, rmSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { STEP_TABLE } from '../../../../src/engine/pipeline/plan/plan'
import { restoreSignedOff } from '../../../../src/engine/pipeline/signoff/restore'
import { reviewSignoff, signoffRun } from '../../../../src/engine/pipeline/signoff/review'
import { signOff } from '../../../../src/engine/pipeline/signoff/sign-off'
import { garmentStatus } from '../../../../src/engine/pipeline/status/garment-status'
import { tempFolder } from '../../../helpers/temp-folder'
import { TOY_GLB, toyWorkspace } from '../../../helpers/toy-pipeline'

const RECORD = 'signoffs/toy.json'
const statusOf = ({ configPath }) => garmentStatus({ configPath })
const sign = ({ configPath }, waivers = {}) => signOff({ garments: [{ configPath, waivers }], by: 'The artist' })

async function signed(toy = toyWorkspace(), waivers = {}) {
  await toy.run(await signoffRun(toy, waivers))
  await sign(toy, waivers)
  return toy
}

describe('a sign-off', () => {
  it('records who, when, the hashes and the reports, with no path of this machine', async () => {
    const toy = await signed()
    const record = JSON.parse(toy.read(RECORD))
    expect(record).toMatchObject({ version: 1, by: 'The artist', config: { path: 'configs/toy.json' } })
    expect(Object.keys(record.inputs)).toEqual(['anim/pack.glb', 'body.glb', 'cloth.mtl', 'cloth.obj', 'flax.png'])
    expect([Object.keys(record.outputs), Object.keys(record.reports)]).toEqual([
      [TOY_GLB],
      ['g2', 'g3', 'budget', 'g5'],
    ])
    expect(toy.read(RECORD)).not.toContain('kākahu')
    expect(await statusOf(toy)).toMatchObject({ state: 'signed-off', signoff: { at: record.at, voidReasons: [] } })
  })

  it.each([
    ['no run', {}, () => {}, 'Run deep QC first'],
    ['a light run', {}, (toy) => toy.run(), 'Run deep QC first'],
    ['a watcher’s run', {}, (toy) => toy.run({ qc: 'deep', trigger: 'watcher' }), 'Nothing has been exported'],
    ['older inputs', {}, (toy) => toy.run({ qc: 'deep' }).then(() => toy.write('body.glb', 'new')), 'body.glb changed'],
    ['no penetration block', { expect: { penetration: null } }, undefined, 'Penetration is not checked'],
    ['all parts ignored', { expect: { penetration: { ignore_parts: ['Skirt'] } } }, undefined, 'no part'],
    ['a missing clip', { qc: { deep: { expect: { penetration: { clips: ['Walk', 'Haka'] } } } } }, undefined, '"Haka"'],
    ['no export block', { export: null }, undefined, 'Nothing is exported'],
  ])('is refused after %s, waiver or not', async (_, config, prepare = (toy) => toy.run({ qc: 'deep' }), message) => {
    const toy = toyWorkspace(config)
    await prepare(toy)
    await expect(sign(toy, { g5: 'Trust me.' })).rejects.toThrow(message)
    expect(toy.exists(RECORD)).toBe(false)
  })

  it('takes a failing gate only with a reason, and shows the waiver', async () => {
    const toy = toyWorkspace()
    toy.write('cloth.obj', 'fail:g5')
    expect((await reviewSignoff(toy)).blockers).toMatchObject([{ needsRun: true }])
    await toy.run(await signoffRun(toy))
    expect((await reviewSignoff(toy)).blockers).toEqual([{ gate: 'g5', message: expect.stringContaining('thigh') }])
    await signed(toy, { g5: 'Under a cloak.', g3: 'Not needed.' })
    const { state, signoff, steps } = await statusOf(toy)
    expect([state, steps.find(({ id }) => id === 'g5').state]).toEqual(['signed-off', 'waived'])
    expect(signoff.waivers).toEqual([{ gate: 'g5', reason: 'Under a cloak.', fault: expect.stringContaining('thigh') }])
  })

  it('covers all of a set or none of it', async () => {
    const toy = toyWorkspace()
    const top = toy.configure({ parts: { Skirt: { slot: 'Top' } } }, 'top')
    const request = { garments: [{ configPath: toy.configPath }, { configPath: top }], by: 'The artist' }
    await toy.run({ qc: 'deep' })
    await expect(signOff(request)).rejects.toThrow('top cannot be signed off')
    expect(toy.exists(RECORD)).toBe(false)
    await toy.run({ qc: 'deep', configPath: top })
    expect(await signOff(request)).toEqual([toy.path(RECORD), toy.path('signoffs/top.json')])
  })

  it.each([
    ['cloth.obj changed', (toy) => toy.write('cloth.obj', 'new')],
    ['cloth.mtl has appeared', (toy) => toy.write('cloth.mtl', 'new')],
    ['anim/pack.glb changed', (toy) => toy.write('anim/pack.glb', 'new')],
    ['body.glb is missing', (toy) => rmSync(toy.path('body.glb'))],
    [`${TOY_GLB} changed`, (toy) => toy.write(TOY_GLB, 'new')],
    ['the config changed', (toy) => toy.configure({ expect: { penetration: { max_verts: 9 } } })],
    [
      'the sign-off record was edited or is damaged',
      (toy) => toy.write(RECORD, toy.read(RECORD).replace('artist', 'boss')),
    ],
  ])('is void because %s', async (reason, change) => {
    const toy = await signed()
    change(toy)
    const { state, signoff } = await statusOf(toy)
    expect(signoff.voidReasons).toEqual([reason])
    expect(state).not.toBe('signed-off')
  })

  it('outlasts a light run, a touch and a comment', async () => {
    const toy = await signed()
    await toy.run({ force: true })
    utimesSync(toy.path('cloth.obj'), 1000, 1000)
    toy.write('configs/toy.json', `// Approved.\n${toy.read('configs/toy.json')}`)
    expect((await statusOf(toy)).state).toBe('signed-off')
  })

  it('holds in a fresh checkout with other line endings, whose game is elsewhere', async () => {
    const [toy, checkout, games] = [toyWorkspace(), join(tempFolder(), 'a', 'b'), [tempFolder(), tempFolder()]]
    for (const game of games) cpSync(toy.path('anim/pack.glb'), join(game, 'assets/quaternius/anim/UAL1.glb'))
    toy.write('cloth.obj', 'v 0 0 0\nv 1 1 1\n')
    const garment = { configPath: toy.configPath, gameDir: games[0] }
    for (const id of ['register', 'import', 'verify'])
      toy.table[id] = { ...STEP_TABLE[id], load: async () => async () => {} }
    await toy.run(await signoffRun(garment))
    await signOff({ garments: [garment], by: 'The artist' })
    for (const file of ['cloth.obj', 'configs/toy.json', RECORD])
      toy.write(file, toy.read(file).replaceAll('\n', '\r\n'))
    cpSync(toy.root, checkout, { recursive: true, filter: (path) => path !== toy.path('work') })
    const there = { configPath: join(checkout, 'configs/toy.json'), gameDir: games[1] }
    expect(await garmentStatus(there)).toMatchObject({ state: 'signed-off' })
    // On Windows, Node 22's cpSync cannot replace a file whose path is not ASCII.
    copyFileSync(toy.path('body.glb'), join(games[1], 'assets/quaternius/anim/UAL1.glb'))
    expect((await garmentStatus(there)).signoff.voidReasons).toEqual([expect.stringMatching(/UAL1.glb changed$/)])
  })

  it.each([false, true])('restores its GLB after a later run; copies deleted first: %s', async (withoutCopies) => {
    const toy = await signed()
    const glb = toy.read(TOY_GLB)
    if (withoutCopies) rmSync(toy.path('work/toy/backups'), { recursive: true })
    toy.write('cloth.obj', 'an experiment')
    await toy.run()
    expect(toy.read(TOY_GLB)).not.toBe(glb)
    expect(await restoreSignedOff(toy)).toEqual([toy.path(TOY_GLB)])
    expect(toy.read(TOY_GLB)).toBe(glb)
  })

  it('refuses the record of a newer version, untouched', async () => {
    const toy = toyWorkspace()
    toy.write(RECORD, '{"version": 99}')
    await expect(signed(toy)).rejects.toThrow('newer')
    expect(toy.read(RECORD)).toBe('{"version": 99}')
  })
})
