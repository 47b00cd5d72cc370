import { resolve } from 'node:path'
import type { Command } from 'commander'
import {
  comparisonNotes,
  comparisonRows,
  type EngineComparison,
  type EngineResult,
} from '../../shared/engine-comparison'
import { describeProblem, InputError } from '../../shared/errors'
import { EXIT } from '../../shared/events'
import { interruptSignal } from '../interrupt'
import { workspaceOption } from '../options'
import { plain, printJson, terminal } from '../print'
import { sharedWorker } from '../shared-worker'

interface CompareOptions {
  blender?: string
  workspace?: string
  json?: boolean
}

export function register(program: Command): void {
  program
    .command('compare')
    .description("show a garment from the studio's scripts beside the built-in engine's, and ship neither")
    .argument('<config>', "the garment's config file")
    .option('--blender <path>', "Blender's executable (default: BLENDER, or found)")
    .addOption(workspaceOption())
    .option('--json', 'print the comparison as JSON')
    .action(compare)
}

async function compare(config: string, { json, ...options }: CompareOptions): Promise<void> {
  const { comparisonRun } = await import('../../engine/services/compare/compare-run')
  const request = await comparisonRun({ ...options, configPath: resolve(config) })
  const [worker, signal] = [sharedWorker(), interruptSignal()]
  if (!json) terminal.transient?.("Running the studio's scripts...")
  const { problem } = await worker.run(request, { signal })
  signal.throwIfAborted()
  if (problem) throw new InputError(problem)
  const comparison = await worker.service('compare').compareEngines(request, { signal })
  const { studio, builtin } = comparison
  if (json) printJson({ ...comparison, studio: withoutPicture(studio), builtin: withoutPicture(builtin) })
  else print(comparison)
  if (!builtin.problem) return
  terminal.error(`error: the built-in engine could not make it. ${plain(describeProblem(builtin.problem))}`)
  process.exitCode = EXIT.error
}

function withoutPicture({ exported, ...result }: EngineResult): object {
  return { ...result, exported: exported && { ...exported, picture: undefined } }
}

function print(comparison: EngineComparison): void {
  const heading = { label: '', studio: "Studio's scripts", builtin: 'Built-in' }
  for (const { label, studio, builtin } of [heading, ...comparisonRows(comparison)])
    terminal.line(`${label.padEnd(18)}${studio.padEnd(26)}${builtin}`)
  terminal.line('')
  for (const { text, needsWork } of comparisonNotes(comparison))
    terminal.line(plain(needsWork ? `warning: ${text}` : text))
  if (!comparison.builtin.problem) terminal.line('To switch, set "engine": "builtin" in the config.')
}
