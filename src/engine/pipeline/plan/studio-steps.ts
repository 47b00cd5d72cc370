/** Sends steps to the workspace's own scripts when a config's engine is `studio`. */
import { basename, join } from 'node:path'
import { type JsonObject, withValue } from '../../../shared/config/json'
import type { StepId } from '../../../shared/events'
import type { GateId, StageId } from '../../../shared/reports'
import { STEPS } from '../../../shared/steps'
import { namesIn } from '../../io/files/atomic'
import type { Resolution } from '../../project/config/resolve'
import type { StepEntry, StepTable } from './entry'

/** G3 is G5's script with `--rest`. */
const GATE_SCRIPTS: Partial<Record<StepId, string>> = {
  g1: 'g1_drape.py',
  g2: 'g2_census.py',
  g3: 'g5_posed_sweep.py',
  g5: 'g5_posed_sweep.py',
  g8: 'g8_catalog_lint.py',
}

/** What steers a run or the game's stages. */
const RUN_KEYS = [['_resolved'], ['qc'], ['gate_stop'], ['verify']]
/** What the contract gives to gates alone, so that a new limit or QC mode reruns no stage. */
const GATE_KEYS = [
  ['gates'],
  ['catalog'],
  ...['penetration', 'islands', 'bands', 'drape'].map((key) => ['expect', key]),
]

function without(config: JsonObject, keys: string[][]): JsonObject {
  return keys.reduce((rest, key) => withValue(rest, key, undefined), config)
}

function scriptsIn(folder: string): string[] {
  return namesIn(folder).flatMap((name) => (/^[^.].*\.py$/i.test(name) ? [join(folder, name)] : []))
}

/** The script that runs a step. Where a studio has none for a gate, ours checks its results. */
function scriptOf({ engine, workspace }: Resolution, id: StepId): string | undefined {
  if (engine !== 'studio') return undefined
  const usual = GATE_SCRIPTS[id]
  if (!usual) return join(workspace, 'garment_pipeline.py')
  const scripts = scriptsIn(join(workspace, 'gates'))
  const named = (start: string): string | undefined => scripts.find((path) => basename(path).startsWith(start))
  return named(usual) ?? named(usual.slice(0, 3))
}

function studioEntry(id: StepId, own: StepEntry, script: string): StepEntry {
  const isGate = id in GATE_SCRIPTS
  return {
    ...own,
    scripts: () => [script],
    scriptInput: ({ resolved, workspace }) => ({
      config: without(resolved, isGate ? RUN_KEYS : [...RUN_KEYS, ...GATE_KEYS]),
      files: [...scriptsIn(workspace), ...(isGate ? scriptsIn(join(workspace, 'gates')) : [])],
    }),
    load: async (resolution) => {
      const call = { resolution, script }
      if (isGate) return (await import('../../adapters/studio/run-gate')).studioGate(call, id as GateId)
      return (await import('../../adapters/studio/run-stage')).studioStage(call, id as StageId)
    },
  }
}

/** With a studio's census, G2 runs where the config has anything to hold against it, and ours reads the studio's figures. */
function censusGate(own: StepEntry): StepEntry {
  return {
    ...own,
    skip: ({ config }) =>
      config.expect.islands || Object.values(config.parts).some(({ islands }) => islands?.length)
        ? undefined
        : 'the config names no islands',
    load: async () => (await import('../steps/studio-census')).checkStudioCensus,
  }
}

function byEngine(id: StepId, builtin: StepEntry): StepEntry {
  const chosen = (resolution: Resolution): StepEntry => {
    const own = id === 'g2' && resolution.engine === 'studio' ? censusGate(builtin) : builtin
    const script = scriptOf(resolution, id)
    return script ? studioEntry(id, own, script) : own
  }
  return {
    ...builtin,
    scripts: (resolution) => chosen(resolution).scripts?.(resolution) ?? [],
    scriptInput: (resolution) => chosen(resolution).scriptInput?.(resolution),
    skip: (resolution) => chosen(resolution).skip?.(resolution),
    load: (resolution) => chosen(resolution).load(resolution),
  }
}

export function withStudioEngine(table: StepTable): StepTable {
  const steps = STEPS.filter(({ id, kind, group }) => (kind === 'gate' ? id in GATE_SCRIPTS : group === 'mesh'))
  const chosen = steps.flatMap(({ id }) => (table[id] ? [[id, byEngine(id, table[id])]] : []))
  return { ...table, ...Object.fromEntries(chosen) }
}
