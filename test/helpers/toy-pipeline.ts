import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { STEP_TABLE } from '../../src/engine/pipeline/plan/plan'
import { runGarment } from '../../src/engine/pipeline/runner/run'
import { exportFileNames } from '../../src/engine/project/config/file-names'
import { merge } from '../../src/shared/config/json'
import { InputError } from '../../src/shared/errors'
import { STEPS } from '../../src/shared/steps'
import { tempFolder } from './temp-folder'

export const TOY_GLB = 'out/Female_Toy_Legs.glb'
export const MESH_RUN = ['census', 'g2', 'prepare', 'fit', 'g3', 'reduce', 'budget', 'skin', 'g5', 'export']

const CONFIG = {
  source: 'cloth.obj',
  body: 'body.glb',
  parts: { Skirt: { slot: 'Legs', texture: 'flax.png' } },
  export: { set: 'Toy', gender: 'Female', out_dir: 'out' },
  expect: { penetration: { anim_pack: ['anim/pack.glb'] }, budget: { Skirt: { tris: 100 } } },
}

const passOn = (stage, from) => async (context) => ({ text: `${(await context.checkpoint(from)).text} ${stage}` })

const ofParts = ({ parts }, ...keys) => Object.values(parts).map((part) => keys.map((key) => part[key]))

/** The config values that each stand-in reads, after the real step. */
const READS = {
  g2: ({ expect }) => expect.islands,
  prepare: (config) => [config.align, config.refit, ofParts(config, 'slot', 'layer', 'texture')],
  fit: (config) => ofParts(config, 'offset_mm'),
  g3: ({ expect: { penetration } }) => [penetration.max_verts, penetration.max_poke_cm2, penetration.ignore_parts],
  reduce: ({ parts, expect }) => Object.keys(parts).map((name) => parts[name].tris ?? expect.budget?.[name]?.tris),
  budget: ({ expect }) => expect.budget,
  skin: (config) => [config.skin, ofParts(config, 'weights', 'exclude_bones'), config.expect.penetration?.clip_aliases],
  g5: ({ expect }) => expect.penetration,
  export: (config) => config.export,
}

/** Stages that pass a line of text along. A source that holds the word `broken` is refused. */
const STAGES = {
  census: async ({ config, workspace, dependOn }) => {
    dependOn(config.source)
    const text = readFileSync(config.source, 'utf8')
    dependOn(join(workspace, 'cloth.mtl'))
    if (text.includes('broken')) throw new InputError({ file: config.source, message: 'It is broken.' })
    return { text, positions: new Float32Array([1, 2, 3]) }
  },
  prepare: async (context) => {
    context.dependOn(context.config.body)
    context.record('align', { scale_z: 0.001 })
    context.log('warn', 'A panel is flipped.')
    return passOn('prepare', 'census')(context)
  },
  fit: passOn('fit', 'prepare'),
  reduce: passOn('reduce', 'fit'),
  bake: passOn('bake', 'reduce'),
  skin: passOn('skin', 'bake'),
  correctives: passOn('correctives', 'skin'),
  export: async ({ config, checkpoint, write, place }) => {
    for (const name of Object.values(exportFileNames(config))) {
      await write(`export/${name}`, (await checkpoint('correctives')).text)
      if (config.export) await place(`export/${name}`, join(config.export.out_dir, name))
    }
  },
}

/** Fails, with a picture, while the source holds `fail:<gate>`. No pack has a clip named `Haka`. */
const toyGate = (gate, stage) => async (context) => {
  const { clips = [], ignore_parts = [] } = gate === 'g5' ? context.config.expect.penetration : {}
  const pass = !readFileSync(context.config.source, 'utf8').includes(`fail:${gate}`)
  const artifacts = pass ? [] : [`qc/${gate}_frame_001.png`]
  for (const picture of artifacts) await context.write(picture, 'picture')
  const found = clips.filter((clip) => clip !== 'Haka')
  const figures = { worst_verts: 0, worst_visible_verts: 0, mean_poke_cm2: 0, max_depth_mm: 0, stretch_p99: 1 }
  const frame = {
    verts: 0,
    visible_verts: 0,
    poke_cm2: pass ? 0 : 9,
    max_depth_mm: 0,
    stretch_p99: 1,
    bones: [],
    parts: {},
  }
  const metrics = gate === 'g5' && {
    ...{ ...figures, worst_poke_cm2: pass ? 0 : 9, stand_off_mm: 4, bones: [], clips: found, synthetic: [] },
    limits: { count: 'all', depth_mm: 1, max_verts: 0, max_verts_rest: 0, max_poke_cm2: 1 },
    per_frame: found.map((clip) => ({ ...frame, frame: `${clip}@0`, source: 'clip' })),
    parts: ignore_parts.includes('Skirt') ? [] : ['Skirt'],
    resolved_clips: Object.fromEntries(found.map((clip) => [clip, { clip, pack: join(context.workspace, 'pack') }])),
    missing_clips: clips.filter((clip) => clip === 'Haka'),
  }
  const failures = pass ? [] : [{ part: 'Skirt', frame: 'Walk@0', detail: 'A thigh shows.' }]
  return { gate, pass, checked_at_stage: stage, metrics: metrics || {}, failures, artifacts }
}

/**
 * A workspace whose garment runs through the real plan, cache and files with stand-in steps, in milliseconds.
 * `code` replaces a step's stand-in, and may be changed between runs.
 */
export function toyWorkspace(config = {}, root = tempFolder()) {
  const path = (name) => join(root, name)
  const write = (name, text) => {
    mkdirSync(dirname(path(name)), { recursive: true })
    writeFileSync(path(name), text)
  }
  const read = (name) => readFileSync(path(name), 'utf8')
  const configure = (changes = {}, name = 'toy') => {
    write(`configs/${name}.json`, JSON.stringify(merge(merge(CONFIG, config), changes), null, 2))
    return path(`configs/${name}.json`)
  }
  for (const name of ['cloth.obj', 'body.glb', 'flax.png', 'anim/pack.glb']) write(name, name)
  const configPath = configure()

  const code = { ...STAGES }
  const calls = []
  const table = {}
  for (const { id, kind, stage } of STEPS) {
    const load = async () => (context) => {
      calls.push(id)
      JSON.stringify(READS[id]?.(context.config))
      return (code[id] ?? (kind === 'gate' ? toyGate(id, stage) : async () => {}))(context)
    }
    if (STEP_TABLE[id] && (kind === 'gate' || STAGES[id])) table[id] = { ...STEP_TABLE[id], load }
  }

  /** The summary, with the steps that really `ran`, the `events`, and each step's state by id in `states`. */
  async function run(request = {}, signal = new AbortController().signal) {
    const [events, first] = [[], calls.length]
    const summary = await runGarment({ configPath, ...request }, { emit: (event) => events.push(event), signal }, table)
    const states = Object.fromEntries(summary.steps.map((step) => [step.id, step.state]))
    return { ...summary, events, states, ran: calls.slice(first) }
  }
  const exists = (name) => existsSync(path(name))
  return { root, configPath, workDir: path('work/toy'), table, code, path, write, read, exists, configure, run }
}
