/** A studio's `tools/md_bridge.py` and `tools/tailor/draft_garment.py`, by their own command lines. */
import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import { InputError } from '../../../shared/errors'
import type { MdStage } from '../../../shared/md-bridge'
import { removePath } from '../../io/files/atomic'
import { lastWords, type ProcessContext, type ProcessResult, runProcess } from '../../io/process/run-process'
import { requirePython } from '../discovery/find-tools'
import { PYTHON_ENV } from '../discovery/python'
import { type Bridge, BUSY, deadlineOf, LONGEST_MS, PING_MS, SCRIPT_FILE, timedOut } from './bridge'
import type { StudioTool } from './studio-tools'

const CLICK_STUDIO_PLUGIN = 'In Marvelous Designer, click Plugin > TinqsMDBridge.'
/** Extra time for Python to start, and for the studio's tool to report its own timeout. */
const GRACE_MS = 5000
const EMIT_MS = 120_000
const UNHINTED_TIMEOUT_S = 600
const SAYS_LATE = /\bbusy\b|timed out|TimeoutError/i

async function runTool(
  { repo, path }: StudioTool,
  args: string[],
  limitMs: number,
  context: ProcessContext,
): Promise<ProcessResult | 'late'> {
  const python = await requirePython()
  const deadline = deadlineOf(limitMs, context.signal)
  try {
    return await runProcess({
      ...{ file: python.path, args: [path, ...args], name: basename(path), cwd: repo, env: PYTHON_ENV },
      timeoutMs: Math.min(limitMs, LONGEST_MS) + GRACE_MS,
      context: { ...context, signal: deadline.signal },
    })
  } catch (error) {
    if (deadline.signal.aborted && !context.signal?.aborted) return 'late'
    throw error
  } finally {
    deadline.clear()
  }
}

export function studioBridge(tool: StudioTool): Bridge {
  const via = 'studio'
  return {
    async ping(signal) {
      const result = await runTool(tool, ['--ping'], PING_MS + GRACE_MS, { signal })
      if (result !== 'late' && result.exitCode === 0)
        return { state: 'ready', via, detail: "The studio's bridge into Marvelous Designer is ready." }
      if (result === 'late' || SAYS_LATE.test(result.output))
        return { ...BUSY, via, instruction: `${BUSY.instruction} If it is idle, click Plugin > TinqsMDBridge.` }
      const detail = `The studio's bridge into Marvelous Designer is not running.${lastWords(result.output, 1)}`
      return { state: 'not-running', via, detail, instruction: CLICK_STUDIO_PLUGIN }
    },
    async run(scriptPath, timeoutS, context) {
      const args = ['--file', scriptPath, '--timeout', String(Math.ceil(timeoutS))]
      const result = await runTool(tool, args, timeoutS * 1000 + GRACE_MS, context)
      if (result === 'late' || (result.exitCode !== 0 && SAYS_LATE.test(lastWords(result.output))))
        throw timedOut(timeoutS)
      return result.exitCode === 0
        ? undefined
        : `md_bridge.py exited with ${result.exitCode}.${lastWords(result.output)}`
    },
  }
}

/** Has the studio's tool write the script, and gives the seconds that it asks for. */
export async function emitWithStudio(
  tool: StudioTool,
  workDir: string,
  stage: MdStage | 'all',
  context: ProcessContext,
): Promise<number> {
  const scriptPath = join(workDir, SCRIPT_FILE)
  await removePath(scriptPath)
  const config = ['--config', join(workDir, 'resolved.json')]
  const emitted = await runTool(tool, [...config, '--emit', scriptPath, '--stage', stage], EMIT_MS, context)
  if (emitted === 'late' || emitted.exitCode !== 0 || !existsSync(scriptPath))
    throw new InputError({
      file: tool.path,
      message: `It wrote no script for ${stage}.${emitted === 'late' ? '' : lastWords(emitted.output)}`,
      fix: "Check the config's md block.",
    })
  const hinted = await runTool(tool, [...config, '--timeout-hint'], EMIT_MS, { ...context, log: undefined })
  const hint = hinted !== 'late' && hinted.exitCode === 0 && Number(hinted.output.match(/\d+(\.\d+)?/g)?.at(-1))
  if (hint) return Math.ceil(hint)
  context.log?.('warn', `draft_garment.py gave no timeout hint, so the limit is ${UNHINTED_TIMEOUT_S} s.`)
  return UNHINTED_TIMEOUT_S
}
