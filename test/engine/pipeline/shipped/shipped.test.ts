import { readdirSync, readFileSync, rmSync } from 'node:fs'
import { basename, join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { runPrinter, verdictLine } from '../../../../src/cli/print'
import { listRuns } from '../../../../src/engine/pipeline/runner/history'
import { restoreSignedOff } from '../../../../src/engine/pipeline/signoff/restore'
import { resolveDeep, reviewSignoff, signoffRun } from '../../../../src/engine/pipeline/signoff/review'
import { signOff } from '../../../../src/engine/pipeline/signoff/sign-off'
import { tiedToSeenFaults } from '../../../../src/engine/pipeline/signoff/waivers'
import { garmentStatus } from '../../../../src/engine/pipeline/status/garment-status'
import { listBackups } from '../../../../src/engine/project/work/backups'
import { createConfig, renameConfig } from '../../../../src/engine/project/workspace/config-files'
import { presentReports } from '../../../../src/engine/services/preview/reports'
import { InputError } from '../../../../src/shared/errors'
import { TOY_GLB, toyWorkspace } from '../../../helpers/toy-pipeline'

const statusOf = ({ configPath }) => garmentStatus({ configPath })
const filesOf = async (toy) => (await statusOf(toy)).shipped.files
const sign = ({ configPath }, waivers = {}) => signOff({ garments: [{ configPath, waivers }], by: 'The artist' })

async function signed(toy = toyWorkspace(), waivers = {}) {
  await toy.run(await signoffRun(toy, waivers))
  await sign(toy, waivers)
  return toy
}

/** G5 fails in each frame with the area that the source lists, as in `poke 2 9`. */
function withMeasuredG5(toy) {
  const limits = { count: 'all', depth_mm: 1, max_verts: 0, max_verts_rest: 0, max_poke_cm2: 1 }
  toy.code.g5 = async ({ config }) => {
    const areas = readFileSync(config.source, 'utf8').split(' ').slice(1).map(Number)
    const figures = { verts: 1, visible_verts: 1, max_depth_mm: 2, stretch_p99: 1, bones: [], parts: {} }
    const per_frame = areas.map((poke_cm2, at) => ({ ...figures, poke_cm2, frame: `Walk@${at}`, source: 'clip' }))
    const resolved_clips = Object.fromEntries(config.expect.penetration.clips.map((clip) => [clip, { clip }]))
    const means = { worst_poke_cm2: 1, mean_poke_cm2: 1, stand_off_mm: 1, stretch_p99: 1, clips: [], synthetic: [] }
    const metrics = { ...means, per_frame, limits, resolved_clips, missing_clips: [], parts: ['Skirt'] }
    const failures = per_frame.map(({ frame, poke_cm2 }) => ({ part: 'Skirt', frame, detail: `${poke_cm2} cm²` }))
    return { gate: 'g5', pass: false, checked_at_stage: 'skin', metrics, failures, artifacts: [] }
  }
  return toy
}

describe('a partial run', () => {
  it.each([
    ['light', { from: 'export' }],
    ['deep', { from: 'export' }],
    ['light', { from: 'verify' }],
  ])('fails after a %s failure, from %j, and keeps its report', async (qc, range) => {
    const toy = toyWorkspace()
    toy.table.verify = { after: ['export'], neverCached: true, load: async () => async () => {} }
    toy.write('cloth.obj', 'fail:g5')
    await toy.run({ qc })
    const run = await toy.run({ ...range, qc: 'deep' })
    expect(run).toMatchObject({ exitCode: 2, states: { g5: 'failed' } })
    expect(verdictLine(run)).toContain(`FAIL toy (G5 failed; deep QC; ${range.from} only`)
    expect(JSON.parse(toy.read('work/toy/qc/g5.json')).pass).toBe(false)
    expect(toy.exists('work/toy/qc/g5_frame_001.png')).toBe(true)
  })

  it('says what it did not check, and History keeps that with what changed', async () => {
    const toy = toyWorkspace()
    await toy.run()
    expect(verdictLine(await toy.run({ from: 'export', qc: 'deep' }))).toMatch(/export only; .*G5 not checked/)
    toy.write('cloth.obj', 'new')
    await toy.run({ to: 'fit' })
    expect(listRuns(toy.workDir)[0]).toMatchObject({
      partial: { from: 'census', to: 'fit' },
      unchecked: ['budget, G5 not checked'],
      changedInputs: ['cloth.obj'],
    })
  })
})

it('says in the verdict that clipping was not checked', async () => {
  const toy = toyWorkspace({ expect: null })
  expect(verdictLine(await toy.run({ qc: 'deep' }))).toContain('PASS toy (deep QC; clipping not checked;')
})

describe('a signed-off file', () => {
  it('outlasts a run that fails, whose own file stays in the work folder', async () => {
    const toy = await signed()
    const glb = toy.read(TOY_GLB)
    toy.write('cloth.obj', 'fail:g5')
    for (const range of [{}, { from: 'export' }]) {
      const run = await toy.run(range)
      expect(run).toMatchObject({ exitCode: 2, outputs: [toy.path('work/toy/export/Female_Toy_Legs.glb')] })
      expect([toy.read(TOY_GLB), run.withheld]).toEqual([glb, expect.stringContaining('was left alone')])
    }
    expect(await filesOf(toy)).toMatchObject([{ state: 'stale', isSigned: true, checks: { gates: { g5: 'passed' } } }])
  })

  it('has its own reports shown again once a bad change is undone', async () => {
    const toy = await signed()
    toy.write('cloth.obj', 'fail:g5')
    await toy.run()
    toy.write('cloth.obj', 'cloth.obj')
    expect((await statusOf(toy)).state).toBe('signed-off')
    const g5 = async () => (await presentReports(toy)).find(({ gate }) => gate === 'g5')
    expect(await g5()).toMatchObject({ pass: true, metrics: { per_frame: expect.any(Array) } })
    rmSync(toy.workDir, { recursive: true })
    expect(await g5()).toMatchObject({ pass: true, warnings: [expect.stringContaining('sign-off record')] })
  })

  it('is stale once it is restored over the file of newer inputs', async () => {
    const toy = await signed()
    toy.write('cloth.obj', 'better')
    await toy.run()
    await restoreSignedOff(toy)
    const { state, shipped } = await statusOf(toy)
    expect([state, shipped.files[0].state]).toEqual(['unexported', 'stale'])
  })
})

it("is not exported after a watcher's run, and names the run that made the old file", async () => {
  const toy = toyWorkspace()
  const first = await toy.run()
  toy.write('cloth.obj', 'saved again')
  await toy.run({ trigger: 'watcher' })
  expect((await statusOf(toy)).state).toBe('unexported')
  expect(await filesOf(toy)).toMatchObject([{ state: 'stale', run: { id: first.id }, checks: { qc: 'light' } }])
  const second = await toy.run()
  expect((await statusOf(toy)).state).toBe('light-pass')
  expect(await filesOf(toy)).toMatchObject([{ state: 'current', run: { id: second.id } }])
})

describe('files that are no longer exported', () => {
  it.each(['this version', 'an earlier version'])('move to the backups when %s placed them', async (version) => {
    const toy = toyWorkspace()
    await toy.run()
    if (version !== 'this version')
      toy.write(
        'work/toy/state.json',
        JSON.stringify({ ...JSON.parse(toy.read('work/toy/state.json')), placed: undefined }),
      )
    toy.write('out/theirs.glb', 'not ours')
    toy.configure({ parts: { Skirt: { slot: 'Hips' } } })
    const { events } = await toy.run()
    expect(readdirSync(toy.path('out'))).toEqual(['Female_Toy_Hips.glb', 'theirs.glb'])
    expect(listBackups(toy.workDir)).toMatchObject([{ path: toy.path(TOY_GLB), reason: 'leftover' }])
    expect(events).toContainEqual(expect.objectContaining({ message: expect.stringContaining('moved to the backups') }))
  })

  it.each([
    ['somebody has changed', (toy) => toy.write(TOY_GLB, 'touched up'), { parts: { Skirt: { slot: 'Hips' } } }],
    ['lie in an earlier output folder', () => {}, { export: { out_dir: 'elsewhere' } }],
  ])('stay where they %s', async (_, touch, change) => {
    const toy = toyWorkspace()
    await toy.run()
    touch(toy)
    toy.configure(change)
    await toy.run()
    expect(toy.exists(TOY_GLB)).toBe(true)
  })

  it('stay when a variant of the same name exports others', async () => {
    const toy = toyWorkspace()
    await toy.run()
    toy.write('configs/variant.json', '{"extends": "toy.json", "name": "toy", "export": {"set": "Other"}}')
    expect((await toy.run({ configPath: toy.path('configs/variant.json') })).exitCode).toBe(0)
    expect(toy.exists(TOY_GLB)).toBe(true)
  })
})

describe("a new garment with a renamed one's name", () => {
  async function renamed() {
    const toy = await signed()
    const text = toy.read('configs/toy.json')
    await renameConfig({ configPath: toy.configPath, name: 'old' })
    toy.write('other.obj', 'another cloth')
    return { toy, glb: toy.read(TOY_GLB), text: text.replace('cloth.obj', 'other.obj') }
  }

  it('gets its own output, and no sign-off', async () => {
    const { toy, glb, text } = await renamed()
    await createConfig({ workspace: toy.root, name: 'toy', text })
    expect((await toy.run()).outputs.map((path) => basename(path))).toEqual(['Female_Toy2_Legs.glb'])
    expect([toy.read(TOY_GLB), (await statusOf(toy)).signoff]).toEqual([glb, undefined])
  })

  it('is refused, and fails, if it was written by hand with the same output', async () => {
    const { toy, glb, text } = await renamed()
    toy.write('configs/toy.json', text)
    expect((await toy.run()).problem.message).toContain('old.json would both write')
    expect(toy.read(TOY_GLB)).toBe(glb)
    expect(await statusOf(toy)).toMatchObject({ state: 'failing', detail: expect.stringContaining('would both write') })
  })
})

describe('a waiver', () => {
  async function seen(source) {
    const toy = withMeasuredG5(toyWorkspace())
    toy.write('cloth.obj', source)
    await toy.run(await signoffRun(toy))
    const [{ message: fault }] = (await reviewSignoff(toy)).blockers
    return { toy, fault }
  }

  it('quotes the worst frame', async () => {
    expect((await seen('poke 2 9 3')).fault).toBe('G5 failed: Skirt, Walk@1: 9 cm² (and 2 more)')
  })

  it.each(['the app', 'the CLI'])('from %s covers no other fault than the one that was seen', async (source) => {
    const { toy, fault } = await seen('poke 2')
    const reason = 'Small.'
    const waivers =
      source === 'the app' ? { g5: { reason, fault } } : await tiedToSeenFaults(await resolveDeep(toy), { g5: reason })
    expect((await toy.run(await signoffRun(toy, waivers))).status).toBe('waived')
    const glb = toy.read(TOY_GLB)
    toy.write('cloth.obj', 'poke 2022')
    expect((await toy.run(await signoffRun(toy, waivers))).status).toBe('failed')
    expect(toy.read(TOY_GLB)).toBe(glb)
    await expect(sign(toy, waivers)).rejects.toThrow('2022 cm²')
  })

  it('of a sign-off that holds covers later runs, until the inputs change', async () => {
    const { toy } = await seen('poke 2')
    await signed(toy, { g5: 'Small.' })
    for (const qc of ['deep', 'light']) expect(await toy.run({ qc })).toMatchObject({ status: 'waived', exitCode: 0 })
    toy.write('cloth.obj', 'poke 3')
    expect((await toy.run({ qc: 'deep' })).status).toBe('failed')
  })

  it('is needed for an ignored part and for a warning that asks for one, and the record keeps the warnings', async () => {
    const toy = toyWorkspace({ parts: { Sash: { slot: 'Legs' } }, expect: { penetration: { ignore_parts: ['Sash'] } } })
    const fitStage = toy.code.fit
    toy.code.fit = (context) => {
      context.log('warn', `${join(toy.root, 'silk.png')} was not found.`, 'textures')
      return fitStage(context)
    }
    await toy.run(await signoffRun(toy))
    expect((await reviewSignoff(toy, { g5: 'Not for these.' })).blockers).toEqual([
      { gate: 'textures', message: 'silk.png was not found.' },
      { gate: 'ignored_parts', message: expect.stringContaining('Sash is exported') },
    ])
    await sign(toy, { textures: 'Plain is fine.', ignored_parts: 'It is a ribbon.' })
    const record = JSON.parse(toy.read('signoffs/toy.json'))
    expect(record.waivers.map(({ gate }) => gate)).toEqual(['textures', 'ignored_parts'])
    expect(record.warnings).toEqual(expect.arrayContaining(['A panel is flipped.', 'silk.png was not found.']))
  })
})

it.each([
  [0, true],
  [1, false],
])('with %d vertices showing, says that nothing shows: %s', (visible_verts, isUnseen) => {
  const frame = { frame: 'Walk@0', source: 'clip', verts: 3, visible_verts, poke_cm2: 0, max_depth_mm: 5, parts: {} }
  const limits = { count: 'all', max_verts: 0, max_verts_rest: 0, max_poke_cm2: 1 }
  const metrics = { per_frame: [frame], limits, worst_poke_cm2: 0, mean_poke_cm2: 0, stand_off_mm: 4, stretch_p99: 1 }
  const failures = [{ part: 'Skirt', frame: 'Walk@0', detail: '3 vertices inside the body' }]
  const lines = []
  const print = runPrinter({ line: (text) => lines.push(text), error() {} })
  print({
    type: 'report',
    report: { gate: 'g5', pass: false, metrics: { ...metrics, clips: [], synthetic: [] }, failures },
  })
  print({ type: 'step', step: { id: 'g5', kind: 'gate', state: 'failed' } })
  expect(/Nothing shows.*"count": "visible"/.test(lines.join('\n'))).toBe(isUnseen)
})

it('still passes when the game cannot be run', async () => {
  const toy = toyWorkspace()
  const missing = () => Promise.reject(new InputError({ message: 'Godot was not found.' }))
  toy.table.import = { after: ['export'], neverCached: true, load: async () => missing }
  await toy.run()
  expect((await toy.run({ from: 'import' })).exitCode).toBe(3)
  expect(await statusOf(toy)).toMatchObject({
    state: 'light-pass',
    detail: 'Passed light QC. It is not verified in the game. Godot was not found.',
  })
})

it('finds the history of a config that is broken', async () => {
  const toy = toyWorkspace({ name: 'kilt' })
  await toy.run()
  toy.write('configs/toy.json', '{"name": ')
  expect(await statusOf(toy)).toMatchObject({ state: 'broken', workDir: toy.path('work/kilt') })
})
