import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, describe, expect, test } from 'vitest'
import { runSetsTogether } from '../../../../src/engine/adapters/godot/run-sets'
import { resolveDeep, reviewSignoff, signoffRun } from '../../../../src/engine/pipeline/signoff/review'
import { signOff } from '../../../../src/engine/pipeline/signoff/sign-off'
import { tiedToSeenFaults } from '../../../../src/engine/pipeline/signoff/waivers'
import { garmentStatus } from '../../../../src/engine/pipeline/status/garment-status'
import { listBackups } from '../../../../src/engine/project/work/backups'
import { hasStandIns } from '../../../helpers/game'
import { skirtInGame } from './in-game'

const ARMED = {
  expect: { penetration: { max_verts: 9999, max_poke_cm2: 9999, max_render_frames: 0, anim_pack: ['anim/UAL1.glb'] } },
  qc: { deep: { expect: { penetration: { frames_per_clip: 1, pose_source: 'clips' } } } },
}

describe.skipIf(!hasStandIns)("the game's scripts", () => {
  test('get exactly the documented arguments, through capture, bless and diff', async () => {
    const { run, game, glb, workDir, workspace, report } = await skirtInGame()
    const [baseline, out] = [join(workspace, 'baselines', 'kapahaka'), game.path('.game-cli/clothing-qa/kapahaka')]
    const tail = ['--report', join(workDir, 'qc/g6.json'), out]
    expect((await run({ to: 'verify' })).exitCode).toBe(0)
    expect(report('g6').warnings.join()).toContain('no blessed baseline')
    expect(report('g7').metrics).toEqual({ reimported: 1 })
    await run({ from: 'verify', qc: 'deep', blessBaseline: true })
    expect((await run({ from: 'verify' })).exitCode).toBe(0)
    const verify = { stage: 'verify', set: 'Kapahaka', gender: '1' }
    expect(game.calls()).toEqual([
      { stage: 'import', set: '', gender: '', args: ['--report', join(workDir, 'qc/g7.json'), glb] },
      { ...verify, args: ['--clips', 'Walk', '--frames', '1', ...tail] },
      { ...verify, args: ['--clips', 'Idle Walk Dance', '--frames', '3', '--bless', baseline, ...tail] },
      { ...verify, args: ['--clips', 'Walk', '--frames', '1', '--diff', baseline, ...tail] },
    ])
    // The deep run's other frames are still in the capture folder, but are not this run's.
    expect(report('g6')).toMatchObject({ warnings: [], artifacts: ['qc/g6/Walk_0.png'], metrics: { in_engine: true } })
    game.look(200)
    expect((await run({ from: 'verify' })).exitCode).toBe(2)
    expect(report('g6').failures).toMatchObject([{ frame: 'Walk_0.png', picture: 'qc/g6/Walk_0.png' }])
    expect(listBackups(workDir)).toEqual([])
    await run({ from: 'verify', blessBaseline: true })
    expect(listBackups(workDir).map(({ path }) => path)).toContain(join(baseline, 'Walk_0.png'))
  })

  test('follow the verify block and the gender', async () => {
    const verify = { slug: 'haka', out_dir: 'shots', clips: ['Haka', 'Idle'], frames: 2 }
    const config = { export: { gender: 'Male' }, verify, qc: { pin: ['verify.clips', 'verify.frames'] } }
    const { run, game, workspace, workDir } = await skirtInGame({ config })
    mkdirSync(join(workspace, 'baselines', 'haka'), { recursive: true })
    await run({ to: 'verify' })
    expect(game.calls()[1]).toMatchObject({
      gender: '0',
      args: [
        '--clips',
        'Haka Idle',
        '--frames',
        '2',
        '--diff',
        join(workspace, 'baselines/haka'),
        '--report',
        join(workDir, 'qc/g6.json'),
        join(workspace, 'shots'),
      ],
    })
  })

  describe('that misbehave', () => {
    let skirt: Awaited<ReturnType<typeof skirtInGame>>
    beforeAll(async () => {
      skirt = await skirtInGame()
      await skirt.run({ to: 'verify' })
    })
    const LIES = [
      ['cannot', 'could not spawn the game'],
      ['crash', 'crashed (SIGKILL)'],
      ['silent', 'wrote no report'],
      ['silent-2', 'wrote no report'],
      ['odd-exit', 'exited with 1'],
      ['cut-short', 'cut short'],
      ['failed-report', 'says that it failed'],
      ['passed-report', 'says that it passed'],
      ['other-gate', 'about g5'],
    ]
    for (const [stage, gate] of [
      ['import', 'g7'],
      ['verify', 'g6'],
    ])
      test.each(LIES)(`${stage}: %s is exit 3 and leaves no report`, async (how, message) => {
        const reportPath = join(skirt.workDir, 'qc', `${gate}.json`)
        writeFileSync(reportPath, '{"pass": true}')
        skirt.game.behave(stage, how)
        const { exitCode, problem } = await skirt.run({ from: stage })
        skirt.game.behave(stage, '')
        expect([exitCode, existsSync(reportPath)]).toEqual([3, false])
        expect(problem.message).toContain(message)
      })

    test.each([
      ['import', 'g7'],
      ['verify', 'g6'],
    ])('%s: the report keeps its own keys and artifacts', async (stage, gate) => {
      skirt.game.behave(stage, 'wordy')
      expect((await skirt.run({ from: stage, to: stage })).exitCode).toBe(2)
      skirt.game.behave(stage, '')
      const { artifacts, failures, ...report } = skirt.report(gate)
      const listed = [`${gate}.log`, `qc/${gate}.txt`, 'old.log', 'gone.png']
      expect(report).toMatchObject({ gate, godot: '4.4', frames: 7, script_artifacts: listed })
      expect(failures).toEqual([{ part: 'game', detail: 'No.', asset: 'a.glb' }])
      expect(artifacts.map((path) => readFileSync(join(skirt.workDir, path), 'utf8'))).toEqual(['said\n', 'drew\n'])
    })

    test('exit 2 is a gate failure that honours the stop flags', async () => {
      skirt.game.behave('import', 'fail')
      expect(await skirt.run({ from: 'import', to: 'verify', gateStop: true })).toMatchObject({
        exitCode: 2,
        states: { g7: 'failed', g6: 'not-run' },
      })
      expect(await skirt.run({ from: 'import', to: 'verify', gateStop: false })).toMatchObject({
        exitCode: 2,
        states: { g7: 'failed', g6: 'passed' },
      })
    })

    test("an earlier run's frames are not taken for new ones, and a bless must leave a baseline", async () => {
      skirt.game.behave('verify', 'no-frames')
      const problem = { message: expect.stringContaining('no new frame') }
      expect(await skirt.run({ from: 'verify' })).toMatchObject({ exitCode: 3, problem })
      skirt.game.behave('verify', 'no-bless')
      expect((await skirt.run({ from: 'verify', blessBaseline: true })).problem.message).toContain('blessed nothing')
      skirt.game.behave('verify', '')
      await skirt.run({ from: 'verify', blessBaseline: true })
      skirt.game.look(50)
      skirt.game.behave('verify', 'no-bless')
      expect((await skirt.run({ from: 'verify', blessBaseline: true })).problem.message).toContain('blessed nothing')
    })

    test("a report may hold Python's Infinity, and gives the reason for an exit 3", async () => {
      skirt.game.behave('import', 'infinity')
      expect((await skirt.run({ from: 'import' })).exitCode).toBe(0)
      skirt.game.behave('import', 'explained')
      expect((await skirt.run({ from: 'import' })).problem.message).toContain('It did not load.')
    })

    test('a hang ends at the time limit or on cancel', async () => {
      skirt.game.behave('import', 'hang')
      const cancel = new AbortController()
      const emit = (event) => event.message === 'waiting' && cancel.abort()
      expect((await skirt.run({ from: 'import' }, { signal: cancel.signal, emit })).status).toBe('cancelled')
      skirt.configure({ verify: { timeout_s: 0.1 } })
      expect((await skirt.run({ from: 'import' })).problem.message).toContain('did not finish within 0.1 s')
    })
  })

  test("verify refuses a GLB that a watcher's run did not place", async () => {
    const { run, configure } = await skirtInGame()
    await run()
    configure({ parts: { Skirt: { tris: 200 } } })
    await run({ trigger: 'watcher' })
    expect((await run({ from: 'verify' })).problem.message).toContain('not the GLB that was last exported')
  })

  test('a set is imported whole and captured once, and its verdict lapses when a member changes', async () => {
    const { run, game, configure, configPath, report } = await skirtInGame()
    const top = configure({ parts: { Skirt: { slot: 'Body' } } }, 'top')
    await run({ to: 'verify' })
    expect(report('g6').warnings).toContain('top belongs to the set, but has not been exported.')
    game.write('tools/calls.tsv', '')
    const requests = [configPath, top].map((path) => ({ configPath: path, to: 'verify' }))
    const summaries = await runSetsTogether(requests, (some) => Promise.all(some.map((request) => run(request))))
    expect(game.calls().map(({ stage }) => stage)).toEqual(['import', 'import', 'verify'])
    for (const { steps } of summaries)
      expect(steps.slice(-6).map(({ state }) => state)).toEqual(Array(6).fill('passed'))
    expect(report('g6').metrics.capture).toMatchObject({ garments: ['skirt', 'top'], frames: [{ name: 'Walk_0.png' }] })
    const g6 = async () => (await garmentStatus({ configPath })).steps.at(-1).state
    expect(await g6()).toBe('passed')
    await run({ configPath: configure({ parts: { Skirt: { slot: 'Body', tris: 200 } } }, 'top') })
    expect(await g6()).toBe('stale')
  })

  test('sign-off runs through verify, and a G6 that was skipped or has no baseline needs a waiver', async () => {
    const { run, game, configPath, workspace } = await skirtInGame({ config: ARMED })
    const blockers = async (waivers?) => (await reviewSignoff({ configPath }, waivers)).blockers
    const deep = await signoffRun({ configPath })
    expect(deep.to).toBe('verify')
    await run({ ...deep, to: 'register' })
    expect(await blockers()).toMatchObject([{ gate: 'g6', needsRun: true }])
    game.behave('verify', 'cannot')
    await run(deep)
    expect(await blockers()).toEqual([{ gate: 'g6', message: expect.stringContaining('skipped') }])
    await signOff({ garments: [{ configPath, waivers: { g6: 'No GPU here.' } }], by: 'Tester' })
    expect((await garmentStatus({ configPath })).detail).toContain('with G6 waived')
    game.behave('verify', '')
    await run(deep)
    expect(await blockers()).toEqual([{ gate: 'g6', message: expect.stringContaining('no blessed baseline') }])
    await run({ from: 'verify', blessBaseline: true })
    const problem = { message: expect.stringContaining('8 of the 9 frames') }
    expect(await run(deep)).toMatchObject({ exitCode: 3, problem })
    expect(await blockers()).toMatchObject([{ gate: 'g6' }])
    await run({ ...deep, blessBaseline: true })
    expect(await blockers()).toEqual([])
    expect(readdirSync(join(workspace, 'baselines', 'kapahaka'))).toHaveLength(9)
  })

  test.each(['cannot', ''])(
    'a waiver of a G6 that proved too little (%j) does not cover one that fails',
    async (how) => {
      const { run, game, configPath } = await skirtInGame({ config: ARMED })
      const deep = await signoffRun({ configPath })
      game.behave('verify', how)
      await run(deep)
      const waivers = await tiedToSeenFaults(await resolveDeep({ configPath }), { g6: 'No GPU here.' })
      await signOff({ garments: [{ configPath, waivers }], by: 'Tester' })
      game.behave('verify', 'fail')
      expect((await run({ ...deep, waivers })).exitCode).toBe(2)
      expect(await garmentStatus({ configPath })).toMatchObject({ state: 'failing', detail: 'G6 failed.' })
    },
  )
})
