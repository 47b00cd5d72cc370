/**
 * Random edits, runs, restores, renames and kills. After each, whatever is claimed of a garment is held against the
 * files in `out_dir`, by a check that knows nothing of the engine's records: a toy GLB spells out what it was made from.
 */
import fs from 'node:fs'
import { basename, join } from 'node:path'
import fc from 'fast-check'
import { afterEach, expect, it, vi } from 'vitest'
import { checkSignoffs } from '../../../../src/cli/signoff'
import { restoreBackup, restoreSignedOff } from '../../../../src/engine/pipeline/signoff/restore'
import { signoffRun } from '../../../../src/engine/pipeline/signoff/review'
import { signOff } from '../../../../src/engine/pipeline/signoff/sign-off'
import { garmentStatus } from '../../../../src/engine/pipeline/status/garment-status'
import { listBackups } from '../../../../src/engine/project/work/backups'
import { createConfig, renameConfig } from '../../../../src/engine/project/workspace/config-files'
import { presentReports } from '../../../../src/engine/services/preview/reports'
import { merge } from '../../../../src/shared/config/json'
import { tempFolder } from '../../../helpers/temp-folder'
import { toyWorkspace } from '../../../helpers/toy-pipeline'

const ROUNDS = Number(process.env.GARMENT_STATE_ROUNDS ?? 6)
const SEED = Number(process.env.GARMENT_STATE_SEED ?? 1)
const STEPS_A_ROUND = 22
const PASSES = ['light-pass', 'deep-pass', 'signed-off']

/** `fail:g5` fails in both QC modes, and `fail:deep` in deep QC alone. */
const SOURCES = ['linen', 'wool', 'fail:g5', 'fail:deep', 'broken']
const fails = (text, qc) => text.includes('fail:g5') || (qc === 'deep' && text.includes('fail:deep'))
const refused = (error) => void expect(error.name).toBe('InputError')

class World {
  toy = toyWorkspace()
  configPath = this.toy.configPath
  /** What was signed off: the inputs, and the text of each file. */
  signed
  /** The files of garments that were renamed and left behind, which nothing may touch. */
  others = new Map()
  names = 0

  constructor() {
    const { code } = this.toy
    this.toy.write('cloth.obj', 'linen')
    code.fit = async ({ config, checkpoint }) => ({
      text: `${(await checkpoint('prepare')).text.split(' ')[0]} ${config.parts.Skirt.offset_mm}`,
    })
    code.export = async ({ config, checkpoint, write, place }) => {
      const made = (await checkpoint('skin')).text.split(' ').slice(0, 2).join(' ')
      for (const name of namesOf(config)) {
        await write(`export/${name}`, made)
        await place(`export/${name}`, join(config.export.out_dir, name))
      }
    }
    code.g5 = async ({ config, checkpoint }) => {
      const { text } = await checkpoint('skin')
      const { clips, frames_per_clip } = config.expect.penetration
      const pass = !fails(text, frames_per_clip === 2 ? 'light' : 'deep')
      const failures = pass ? [] : [{ part: 'Skirt', detail: text }]
      const per_frame = clips.map((clip) => ({ frame: `${clip}[${clip}]@0`, source: 'clip' }))
      return {
        gate: 'g5',
        pass,
        checked_at_stage: 'skin',
        metrics: { text, per_frame, clips: per_frame.map(({ frame }) => frame) },
        failures,
        artifacts: [],
      }
    }
    this.edit({ parts: { Skirt: { offset_mm: 4 } }, export: { hide_body: false } })
  }

  get ref() {
    return { configPath: this.configPath }
  }
  get config() {
    return JSON.parse(fs.readFileSync(this.configPath, 'utf8'))
  }
  /** What a GLB of the present inputs holds. */
  get wanted() {
    return `${this.toy.read('cloth.obj')} ${this.config.parts.Skirt.offset_mm}`
  }
  get inputs() {
    return JSON.stringify([this.wanted, this.configPath, namesOf(this.config)])
  }
  get out() {
    const names = this.toy.exists('out') ? fs.readdirSync(this.toy.path('out')) : []
    return new Map(names.filter((name) => name.endsWith('.glb')).map((name) => [name, this.toy.read(`out/${name}`)]))
  }
  get isOutRight() {
    return namesOf(this.config).every((name) => this.out.get(name) === this.wanted)
  }

  edit(change) {
    fs.writeFileSync(this.configPath, JSON.stringify(merge(this.config, change)))
  }

  async run(request) {
    const before = this.out
    const run = await this.toy.run({ ...request, ...this.ref })
    const { exitCode, states, unchecked = [], withheld } = run
    if (exitCode === 0 && !unchecked.some((text) => text.includes('G5')))
      expect(fails(this.wanted, request.qc)).toBe(false)
    if (exitCode === 0 && states.export === 'passed' && !withheld) expect(this.isOutRight).toBe(true)
    for (const [name, text] of exitCode === 2 ? (this.signed?.files ?? []) : [])
      if (before.get(name) === text) expect(this.out.get(name), 'a failing run changed a signed file').toBe(text)
    return run
  }

  /** Puts the workspace back as it was at one of the run's writes, which is what a kill there leaves. */
  async kill(request, writes) {
    const { root } = this.toy
    const [snapshot, rename] = [join(tempFolder(), 'killed'), fs.promises.rename]
    const filter = (path) => !/^\.?lock$/.test(basename(path))
    let left = writes
    vi.spyOn(fs.promises, 'rename').mockImplementation(async (from, to) => {
      fs.renameSync(from, to)
      if (left-- === 0)
        fs.cpSync(root, snapshot, { recursive: true, filter: (path) => filter(path) && !/\.tmp/.test(path) })
    })
    await this.toy.run({ ...request, ...this.ref })
    fs.promises.rename = rename
    if (left >= 0) return
    fs.rmSync(root, { recursive: true })
    fs.cpSync(snapshot, root, { recursive: true })
  }

  async sign() {
    await this.run(await signoffRun(this.ref))
    const isSigned = await signOff({ garments: [this.ref], by: 'The artist' }).catch(refused)
    expect(Boolean(isSigned)).toBe(!/fail|broken/.test(this.wanted))
    if (isSigned) this.signed = { inputs: this.inputs, files: namesOf(this.config).map((name) => [name, this.wanted]) }
  }

  async rename(withNamesake) {
    const [name, text] = [basename(this.configPath, '.json'), JSON.stringify(this.config)]
    const renamed = await renameConfig({ ...this.ref, name: `renamed${++this.names}` })
    if (!withNamesake) this.configPath = renamed
    else {
      for (const file of namesOf(JSON.parse(text))) if (this.out.has(file)) this.others.set(file, this.out.get(file))
      await createConfig({ workspace: this.toy.root, name, text })
      this.signed = undefined
    }
  }

  async check() {
    const { state, shipped } = await garmentStatus(this.ref)
    const { out, wanted } = this
    if (PASSES.includes(state)) {
      expect(this.isOutRight, state).toBe(true)
      expect(fails(wanted, state === 'light-pass' ? 'light' : 'deep'), state).toBe(false)
      const g5 = (await presentReports(this.ref)).find(({ gate }) => gate === 'g5')
      expect(g5.metrics.text, 'the QC tab').toContain(wanted)
    }
    const isSigned = this.signed?.inputs === this.inputs && this.isOutRight
    expect(state === 'signed-off').toBe(isSigned)
    expect(await checkSignoffs([this.ref], true)).toBe(isSigned ? 0 : 2)
    if (!shipped.whyNotCurrent) expect(this.isOutRight).toBe(true)
    for (const file of shipped.files) {
      const text = out.get(file.name)
      expect(file.state === 'missing').toBe(text === undefined)
      if (file.state === 'current') expect(text).toBe(wanted)
      if (file.checks?.gates.g5 === 'passed') expect(fails(text, file.checks.qc), file.name).toBe(false)
    }
    for (const [name, text] of this.others) expect(out.get(name), "a renamed garment's file").toBe(text)
  }
}

function namesOf({ export: { set, hide_body }, parts }) {
  const stem = `Female_${set}_${parts.Skirt.slot}`
  return [`${stem}.glb`, ...(hide_body ? [`${stem}_body.glb`] : [])]
}

const requests = fc.record({
  qc: fc.constantFrom('light', 'deep'),
  range: fc.constantFrom({}, {}, {}, { to: 'fit' }, { from: 'skin' }, { from: 'export' }, { trigger: 'watcher' }),
})
const action = (weight, name, input) => ({ weight, arbitrary: fc.record({ name: fc.constant(name), input }) })
const actions = fc.oneof(
  action(5, 'source', fc.constantFrom('linen', 'linen', ...SOURCES)),
  action(1, 'offset', fc.constantFrom(4, 6)),
  action(1, 'slot', fc.constantFrom('Legs', 'Hips')),
  action(2, 'extra', fc.boolean()),
  action(8, 'run', requests),
  action(3, 'kill', fc.tuple(requests, fc.nat(40))),
  action(3, 'sign', fc.constant(null)),
  action(2, 'restore', fc.option(fc.nat(5))),
  action(1, 'rename', fc.boolean()),
  action(1, 'tamper', fc.constantFrom('overwrite', 'delete', 'lose work')),
)

const PERFORM = {
  source: (world, text) => world.toy.write('cloth.obj', text),
  offset: (world, offset_mm) => world.edit({ parts: { Skirt: { offset_mm } } }),
  slot: (world, slot) => world.edit({ parts: { Skirt: { slot } } }),
  extra: (world, isOn) => world.edit({ export: { hide_body: isOn } }),
  run: (world, { qc, range }) => world.run({ qc, ...range }),
  kill: (world, [{ qc, range }, writes]) => world.kill({ qc, ...range }, writes),
  sign: (world) => world.sign(),
  async restore(world, at) {
    if (at === null) return restoreSignedOff(world.ref).catch(refused)
    const backup = listBackups((await garmentStatus(world.ref)).workDir).filter(({ path }) => path.endsWith('.glb'))[at]
    if (backup) await restoreBackup(world.ref, backup.id)
  },
  rename: (world, withNamesake) => world.rename(withNamesake),
  tamper({ toy, config }, how) {
    const file = `out/${namesOf(config)[0]}`
    if (how === 'overwrite') toy.write(file, 'fail:g5, from elsewhere')
    else fs.rmSync(toy.path(how === 'delete' ? file : 'work'), { recursive: true, force: true })
  },
}

afterEach(() => vi.restoreAllMocks())

it(`claims no more than out_dir holds, in ${ROUNDS} rounds from seed ${SEED}`, {
  timeout: ROUNDS * 30_000,
}, async () => {
  vi.spyOn(process.stdout, 'write').mockReturnValue(true)
  const round = fc.asyncProperty(
    fc.array(actions, { minLength: STEPS_A_ROUND, maxLength: STEPS_A_ROUND }),
    async (steps) => {
      const world = new World()
      for (const [index, { name, input }] of steps.entries()) {
        try {
          await PERFORM[name](world, input)
          await world.check()
        } catch (cause) {
          throw new Error(`After ${JSON.stringify(steps.slice(0, index + 1).map(Object.values))}`, { cause })
        }
      }
    },
  )
  await fc.assert(round, { seed: SEED, numRuns: ROUNDS, endOnFailure: true })
})
