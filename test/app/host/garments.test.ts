import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import { catalogOf } from '../../../src/main/host/catalog/catalog'
import { runQueueOf } from '../../../src/main/host/runs/queue'
import { EngineWorker } from '../../../src/worker/engine-worker'
import { asSource, fixtureSkirt } from '../../helpers/fixture'
import { fixtureWorkspace, writeObjFile } from '../../helpers/fixture-files'
import { tempFolder } from '../../helpers/temp-folder'
import { startHost } from './start-host'

async function open(config = {}, platform = {}) {
  const files = await fixtureWorkspace({ config: { skin: { repair: false }, ...config } })
  const app = startHost(files.workspace, platform)
  const entries = async () => Object.fromEntries((await app.call('garments.list')).map((one) => [one.name, one]))
  await entries()
  await catalogOf(app.host).watching()
  return {
    ...files,
    ...app,
    entries,
    becomes: (expected) => expect.poll(entries, { timeout: 30_000 }).toMatchObject(expected),
    run: (order = {}) => app.call('runs.start', { configPaths: [files.configPath], ...order }),
  }
}

/** G2 expects islands that are not there. The limits of G5 are out of the way. */
const FAILING = {
  expect: { islands: { count: 9 }, penetration: { max_verts: 9999, max_poke_cm2: 9999, anim_pack: ['anim/UAL1.glb'] } },
}
const PASSING = { expect: { penetration: FAILING.expect.penetration } }

describe('the garment list', () => {
  it('follows a run by another program, and a source that is deleted and exported again', async () => {
    const { becomes, configPath, sourcePath } = await open(PASSING)
    await becomes({ skirt: { state: 'never-run' } })
    const other = new EngineWorker()
    await other.run({ configPath }).finally(() => other.close())
    await becomes({ skirt: { state: 'light-pass' } })
    const exported = readFileSync(sourcePath)
    rmSync(sourcePath)
    await becomes({ skirt: { state: 'stale' } })
    writeFileSync(sourcePath, exported)
    await becomes({ skirt: { state: 'light-pass' } })
  })

  it('shows a new or broken config in its place', async () => {
    const { becomes, workspace } = await open()
    writeFileSync(join(workspace, 'configs', 'torn.json'), '{ "name": ')
    await becomes({ skirt: { state: 'never-run' }, torn: { state: 'broken', problem: { place: expect.any(String) } } })
  })

  it('duplicates, renames and trashes configs, and nothing else', async () => {
    const { call, entries, configPath, sourcePath } = await open()
    const copy = await call('garments.duplicate', { configPath, name: 'kilt' })
    await call('garments.rename', { configPath: copy, name: 'piupiu' })
    await call('garments.trash', { configPath })
    expect(Object.keys(await entries())).toEqual(['piupiu'])
    await expect(call('garments.trash', { configPath: sourcePath })).rejects.toThrow('not a config')
  })

  it('reruns a source outside the workspace when it changes, without placing the GLB', async () => {
    const source = writeObjFile(join(tempFolder(), 'from md.obj'), asSource({ Skirt: fixtureSkirt() }))
    const { call, becomes, workspace } = await open({ ...PASSING, source })
    await call('settings.update', { autoRerun: true })
    appendFileSync(source, '# exported again\n')
    await becomes({ skirt: { state: 'unexported' } })
    expect(existsSync(join(workspace, 'out'))).toBe(false)
  })
})

describe('the run queue', () => {
  it('goes on past a broken config, shows progress and says how it ended', async () => {
    const window = { setProgress: vi.fn(), notify: vi.fn() }
    const { host, run, workspace, configPath } = await open(PASSING, { window })
    const torn = join(workspace, 'configs', 'torn.json')
    writeFileSync(torn, '{')
    const summaries = await run({ configPaths: [torn, configPath] })
    expect(summaries.map((summary) => summary.status)).toEqual(['error', 'passed'])
    await runQueueOf(host).idle()
    const fractions = window.setProgress.mock.calls.map(([fraction]) => fraction)
    expect(fractions.pop()).toBeUndefined()
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b))
    expect(window.notify).toHaveBeenCalledWith('2 runs have ended', 'skirt passed; torn could not be checked.')
  })

  it('cancels the active run and drops those that wait', async () => {
    const { host, call, run, configPath } = await open(PASSING)
    const cancel = (event) => event.name === 'queue' && queueMicrotask(() => call('runs.cancel'))
    host.on('send', cancel)
    expect((await run({ configPaths: [configPath, configPath] })).map((one) => one.status)).toEqual(['cancelled'])
    host.off('send', cancel)
    expect((await run())[0].status).toBe('passed')
  })
})

describe('sign-off', () => {
  it('takes a waiver for the fault that was seen, and for no other', async () => {
    const { call, becomes, configPath } = await open(FAILING)
    const review = async (waivers) => (await call('signoff.review', [{ configPath, waivers }]))[0]
    const sign = (waivers) => call('signoff.sign', { garments: [{ configPath, waivers }], by: 'Artist', note: '' })
    expect((await review([])).needsRun).toBe(true)
    await call('signoff.runDeep', [{ configPath, waivers: [] }])
    const [{ gate, message }] = (await review([])).blockers
    const waiver = { gate, fault: message, reason: 'The panels were merged on purpose.' }
    await call('signoff.runDeep', [{ configPath, waivers: [waiver] }])
    await expect(sign([{ ...waiver, fault: 'An earlier fault.' }])).rejects.toThrow('cannot be signed off')
    await sign([waiver])
    await becomes({ skirt: { state: 'signed-off', signoffNote: 'waiver' } })
  })

  it('is voided by an edited GLB, and holds again once that is restored', async () => {
    const { host, call, becomes, configPath } = await open(PASSING)
    const garments = [{ configPath, waivers: [] }]
    const [{ outputs }] = await call('signoff.runDeep', garments)
    await call('signoff.sign', { garments, by: 'Artist', note: '' })
    await catalogOf(host).watching()
    appendFileSync(outputs[0], 'edited')
    await becomes({ skirt: { signoffNote: 'void' } })
    expect(await call('signoff.restore', { configPath })).toEqual(outputs)
    await becomes({ skirt: { state: 'signed-off' } })
  })
})
