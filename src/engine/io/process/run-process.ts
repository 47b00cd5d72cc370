import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { basename } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import { InputError } from '../../../shared/errors'
import type { LogLevel } from '../../../shared/events'
import type { Reporter } from '../../core/reporter'
import { errorCode } from '../files/file-error'
import { endProcessTree } from './end-tree'
import { type Launch, msysLaunch } from './msys'

/**
 * How long to wait for output after the program exits. A descendant that lingers would hold the pipes open for ever.
 */
const DRAIN_MS = 500
const KEPT_CHARACTERS = 1024 ** 2
const MAX_LINE_CHARACTERS = 4000
const MAX_LOGGED_LINES = 20_000
/** Windows reports a crash as an exit code from here up, such as 0xC0000005. */
const WINDOWS_CRASH = 0xc000_0000

export type ProcessContext = Partial<Pick<Reporter, 'signal' | 'log' | 'trackProcess'>>

export interface ProcessRequest {
  file: string
  args: string[]
  cwd?: string
  /** Whether the program is bash, which on Windows takes its arguments in another form. */
  isBash?: boolean
  /** Variables to set over this process's environment. `undefined` removes a variable. */
  env?: Record<string, string | undefined>
  timeoutMs: number
  context?: ProcessContext
  /** The program's name in messages. The default is the file's name. */
  name?: string
  /** The level at which the program's lines are logged. The default is `info`. */
  logLevel?: LogLevel
  /** Sees every line as it comes, those that `output` has no room for included. */
  onLine?(line: string): void
}

export interface ProcessResult {
  exitCode: number
  /** The end of standard output and standard error, in the order in which their lines came. */
  output: string
}

/**
 * Runs a program, without a shell, and streams its lines to the log. Any exit code is a result, for the caller to
 * judge. One that cannot start, crashes or outlasts its limit throws an `InputError`; a cancel throws its reason.
 */
export async function runProcess(request: ProcessRequest): Promise<ProcessResult> {
  const { file, args, timeoutMs, context = {}, name = basename(file) } = request
  context.signal?.throwIfAborted()
  context.log?.('debug', `Running ${JSON.stringify([file, ...args])}`)
  const { child, pid } = await start(request, name)
  const release = context.trackProcess?.(pid)
  const readOutput = followOutput(child, request)
  let ending: Promise<void> | undefined
  const end = (): void => {
    // If the process tree cannot be ended, the child itself is killed, since nothing else would stop the wait.
    ending ??= endProcessTree(pid).finally(() => child.kill('SIGKILL'))
  }
  const limit = setTimeout(end, timeoutMs)
  context.signal?.addEventListener('abort', end)
  if (context.signal?.aborted) end()
  const closed = once(child, 'close')
  const [exitCode, signal] = (await once(child, 'exit')) as [number | null, string | null]
  clearTimeout(limit)
  context.signal?.removeEventListener('abort', end)
  const crashed = exitCode === null || exitCode >= WINDOWS_CRASH
  await (ending ?? (crashed ? endProcessTree(pid) : undefined))
  await drain(child, closed)
  release?.()
  const output = readOutput()
  context.signal?.throwIfAborted()
  if (ending) throw hung(name, timeoutMs, output)
  if (crashed) {
    const cause = signal ?? `0x${exitCode?.toString(16).toUpperCase()}`
    throw new InputError({ message: `${name} crashed (${cause}).${lastWords(output)}`, fix: 'The log has its output.' })
  }
  return { exitCode, output }
}

/** A program's last lines, as a sentence to append to a message; nothing if it was silent. */
export function lastWords(output: string, count = 3): string {
  const lines = output.trimEnd().split('\n').filter(Boolean).slice(-count)
  return lines.length > 0 ? ` It last said: "${lines.join(' | ').slice(-500)}".` : ''
}

function hung(name: string, timeoutMs: number, output: string): InputError {
  return new InputError({
    message: `${name} did not finish within ${timeoutMs / 1000} s and was stopped.${lastWords(output)}`,
    fix: 'Run it by hand to see what it is waiting for.',
  })
}

async function start(request: ProcessRequest, name: string): Promise<{ child: ChildProcess; pid: number }> {
  const env = childEnvironment(process.env, request.env ?? {}, process.platform)
  const { args, options }: Launch =
    request.isBash && process.platform === 'win32'
      ? msysLaunch(request.file, request.args, env)
      : { args: request.args, options: { env } }
  try {
    const child = spawn(request.file, args, {
      ...options,
      cwd: request.cwd,
      stdio: ['ignore', 'pipe', 'pipe'],
      windowsHide: true,
      // The child gets its own process group, which can be ended whole. On Windows this option would open a console
      // instead.
      detached: process.platform !== 'win32',
    })
    await once(child, 'spawn')
    return { child, pid: child.pid as number }
  } catch (error) {
    throw new InputError({
      file: request.file,
      message: `${name} could not be started (${errorCode(error)}).`,
      fix: 'Check that this is a program and that you may run it.',
    })
  }
}

/** Windows ignores the case of a variable's name, so a change replaces every spelling of it. */
export function childEnvironment(
  inherited: NodeJS.ProcessEnv,
  changes: Record<string, string | undefined>,
  platform: NodeJS.Platform,
): NodeJS.ProcessEnv {
  const key = (name: string): string => (platform === 'win32' ? name.toUpperCase() : name)
  // Under Electron's own Node, this would turn any Electron program that a script starts into plain Node.
  const replaced = new Set(['ELECTRON_RUN_AS_NODE', ...Object.keys(changes)].map(key))
  const kept = Object.entries(inherited).filter(([name]) => !replaced.has(key(name)))
  return Object.fromEntries([...kept, ...Object.entries(changes)].filter(([, value]) => value !== undefined))
}

/** Passes lines on as they come, within bounds. The result gives the output, once the pipes are closed. */
function followOutput(child: ChildProcess, { context, logLevel = 'info', onLine }: ProcessRequest): () => string {
  let output = ''
  let logged = 0
  const take = (raw: string): void => {
    const line = stripVTControlCharacters(raw).trimEnd()
    if (!line) return
    onLine?.(line)
    output += `${line}\n`
    if (output.length > 2 * KEPT_CHARACTERS) output = output.slice(-KEPT_CHARACTERS)
    if (logged < MAX_LOGGED_LINES) context?.log?.(logLevel, line.slice(0, MAX_LINE_CHARACTERS))
    else if (logged === MAX_LOGGED_LINES) context?.log?.('warn', `Output after ${logged} lines is left out of the log.`)
    logged++
  }
  const unfinished = ['', '']
  for (const [index, stream] of [child.stdout, child.stderr].entries())
    stream?.setEncoding('utf8').on('data', (text: string) => {
      const lines = (unfinished[index] + text).split(/[\r\n]/)
      unfinished[index] = (lines.pop() ?? '').slice(-KEPT_CHARACTERS)
      for (const line of lines) take(line)
    })
  return () => {
    for (const line of unfinished) take(line)
    return output
  }
}

async function drain(child: ChildProcess, closed: Promise<unknown>): Promise<void> {
  const hangUp = (): void => {
    child.stdout?.destroy()
    child.stderr?.destroy()
  }
  // Timers come before reading, so on a busy machine the last lines need one more turn.
  const patience = setTimeout(() => setImmediate(hangUp), DRAIN_MS)
  await closed
  clearTimeout(patience)
}
