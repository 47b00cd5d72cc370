/** Runs one of the game's scripts, and believes it only when its exit code and a fresh report agree. */

import { existsSync, mkdirSync, readFileSync } from 'node:fs'
import { basename, dirname, sep } from 'node:path'
import { InputError } from '../../../shared/errors'
import { EXIT } from '../../../shared/events'
import type { GateId, GateReport } from '../../../shared/reports'
import { removePath } from '../../io/files/atomic'
import { lastWords, type ProcessContext, type ProcessResult, runProcess } from '../../io/process/run-process'
import { readGateReport } from '../../project/work/gate-report'
import { requireBash } from '../discovery/find-tools'
import { type Subject, timeLimitMs } from './project'
import { freshArtifacts } from './script-artifacts'

export interface ScriptReport extends Pick<GateReport, 'pass' | 'metrics' | 'failures'> {
  warnings: string[]
  /**
   * The keys of the script's report that our reports lack. Its `artifacts` are kept, as written, under
   * `script_artifacts`.
   */
  extra?: Record<string, unknown>
  /** The absolute paths of the listed artifacts that the script really wrote. */
  files?: string[]
}

export interface ScriptCall {
  gameDir: string
  script: string
  args: string[]
  env?: Record<string, string>
}

/** Writes a path with forward slashes, since Git Bash would read a backslash as an escape. */
export function bashPath(path: string): string {
  return path.replaceAll(sep, '/')
}

export async function runScript(context: Subject & ProcessContext, call: ScriptCall): Promise<ProcessResult> {
  const { gameDir, script, args, env } = call
  return runProcess({
    ...{ context, env, cwd: gameDir, name: basename(script), timeoutMs: timeLimitMs(context) },
    file: (await requireBash()).path,
    isBash: true,
    args: [bashPath(script), ...args],
  })
}

/**
 * Runs a game's script and returns its report. `call` must have the script write to `reportPath`. That file is then
 * removed, since the gate writes its own.
 */
export async function scriptVerdict(
  context: Subject & ProcessContext,
  call: ScriptCall & { gate: GateId; reportPath: string; outDir?: string },
): Promise<ScriptReport> {
  await removePath(call.reportPath)
  mkdirSync(dirname(call.reportPath), { recursive: true })
  const startMs = Date.now()
  try {
    const verdict = believed(call, await runScript(context, call))
    const folders = [context.workDir, call.gameDir, call.outDir ?? dirname(call.reportPath)]
    const files = freshArtifacts(verdict.extra?.script_artifacts, folders, startMs)
    return { ...verdict, files: files.filter((file) => file !== call.reportPath) }
  } finally {
    await removePath(call.reportPath)
  }
}

export function scriptError(script: string, { exitCode, output }: ProcessResult, what: string): InputError {
  const hasCrlf = readFileSync(script).includes('\r\n') && process.platform !== 'win32'
  return new InputError({
    file: script,
    message: `The game's script exited with ${exitCode}${what}.${lastWords(output)}`,
    fix: hasCrlf ? 'It has Windows line endings: save it with LF.' : 'The log has its full output.',
  })
}

function believed(
  { script, gate, reportPath }: { script: string; gate: GateId; reportPath: string },
  result: ProcessResult,
): ScriptReport {
  const refuse = (what: string): InputError => scriptError(script, result, what)
  const report = readGateReport(reportPath, 'game')
  if (result.exitCode !== EXIT.pass && result.exitCode !== EXIT.gateFailed) {
    const reason = report?.failures[0]?.detail
    throw refuse(` and could not check the garment${reason ? ` (${reason})` : ''}`)
  }
  // Bash itself exits with 2 on a syntax error, so exit code 2 without a report is not a failed gate.
  if (!existsSync(reportPath)) throw refuse(' but wrote no report, so nothing is known to have been checked')
  if (!report) throw refuse(' but its report is cut short, or is not a gate report')
  const { gate: named = gate, pass, metrics, failures, warnings, artifacts, ...others } = report
  const verdict = { pass, metrics, failures, warnings, extra: { ...others, script_artifacts: artifacts } }
  if (!named.toLowerCase().startsWith(gate)) throw refuse(` but its report is about ${named}`)
  if (verdict.pass !== (result.exitCode === EXIT.pass))
    throw refuse(` but its report says that it ${verdict.pass ? 'passed' : 'failed'}`)
  if (verdict.pass && verdict.failures.length > 0)
    throw refuse(` but its report lists a failure: ${verdict.failures[0].detail}`)
  if (!verdict.pass && verdict.failures.length === 0)
    verdict.failures.push({ part: 'game', detail: `${basename(script)} gave no reason.${lastWords(result.output)}` })
  return verdict
}
