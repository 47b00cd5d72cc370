/** Sends steps to the workspace's own scripts when a config's engine is `studio`. */

import { basename, join } from 'node:path'
import { type JsonObject, withValue } from '../../../shared/config/json'
import type { StepId } from '../../../shared/events'
import type { GateId, StageId } from '../../../shared/reports'
import { STEPS } from '../../../shared/steps'
import { findBlend } from '../../adapters/blender/checkpoint-files'
import { namesIn } from '../../io/files/atomic'
import { stampOf } from '../../io/files/file-mark'
import type { Resolution } from '../../project/config/resolve'
import { BLEND_FILES } from '../../project/work/hand-edits'
import type { Backend } from './backend'
import type { StepEntry } from './entry'

/** G3 is G5's script with `--rest`. */
const GATE_SCRIPTS: Partial<Record<StepId, string>> = {
  g1: 'g1_drape.py',
  g2: 'g2_census.py',
  g3: 'g5_posed_sweep.py',
  g5: 'g5_posed_sweep.py',
  g8: 'g8_catalog_lint.py',
}

const MESH_STAGES = STEPS.filter(({ kind, group }) => kind === 'stage' && group === 'mesh').map(({ id }) => id)

/** The config keys that only control a run or the game's stages. */
const RUN_KEYS = [['_resolved'], ['qc'], ['gate_stop'], ['verify']]
/** The keys that only gates read, so that a new limit or QC mode reruns no stage. */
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

/** Returns the studio's script for a step. If it has none for a gate, the built-in gate checks its results. */
function scriptOf({ workspace }: Resolution, id: StepId): string | undefined {
  const usual = GATE_SCRIPTS[id]
  if (!usual) return MESH_STAGES.includes(id) ? join(workspace, 'garment_pipeline.py') : undefined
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

/**
 * Returns G2's entry for a studio's census. It runs if the config has anything to check, and the built-in gate reads
 * the studio's figures.
 */
function censusGate(own: StepEntry): StepEntry {
  return {
    ...own,
    skip: ({ config }) =>
      config.expect.islands || Object.values(config.parts).some(({ islands }) => islands?.length)
        ? undefined
        : 'the config names no islands',
    load: async () => (await import('../census/studio-census')).checkStudioCensus,
  }
}

export const studioBackend: Backend = {
  runsScripts: true,
  step(id, builtin, resolution) {
    const own = id === 'g2' ? censusGate(builtin) : builtin
    const script = scriptOf(resolution, id)
    return script ? studioEntry(id, own, script) : own
  },
  async readResult(context, stage, record) {
    const { readWorkBlend } = await import('../../adapters/blender/work-checkpoint')
    // The file is not recorded as an input, since the stage's key covers it. As an input it would void the sign-off in
    // a fresh clone.
    return readWorkBlend(record ? { ...context, dependOn: undefined } : context, stage)
  },
  resultVersion(workDir, records, stage) {
    const blend = stage === 'bake' && !records.bake ? undefined : findBlend(workDir, stage)
    return blend && stampOf(join(workDir, 'resolved.json')) ? stampOf(blend) : ''
  },
  blendFile: (stage) => BLEND_FILES[stage],
  // The studio's next script opens the working copy itself.
  async readHandEdit(context, stage) {
    await context.adopt(BLEND_FILES[stage])
    return undefined
  },
}
