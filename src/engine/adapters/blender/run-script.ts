/** Runs the scripts under `resources/blender/`. Each takes a folder with `job.json` and adds `result.json` last. */
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { InputError } from '../../../shared/errors'
import type { RunRequest } from '../../../shared/events'
import { removePath } from '../../io/files/atomic'
import {
  lastWords,
  type ProcessContext,
  type ProcessRequest,
  type ProcessResult,
  runProcess,
} from '../../io/process/run-process'
import { resourcePath } from '../../package-paths'
import { requireBlender } from '../discovery/find-tools'

const WORK_LIMIT_S = 30 * 60
/** The time limit, in seconds, for Blender to read or write one file. */
const FILE_LIMIT_S = 5 * 60
const LONGEST_LIMIT_S = 86_400
const LIMIT_VARIABLE = 'GARMENT_BLENDER_TIMEOUT_S'
/** Without this flag, Blender exits with 0 after a script has crashed. It must come before `--python`. */
export const EXIT_CODE_FLAG = ['--python-exit-code', '3']

/** What running Blender needs from its caller. A `StepContext` satisfies it. */
export type BlenderContext = ProcessContext & { request?: Pick<RunRequest, 'blender'> }

interface ScriptRequest {
  script: 'read_file' | 'write_checkpoint'
  folder: string
  job: object
  /** Completes "Blender could not ...". */
  task: string
  /** The file that a failure is about, and what to do about a refusal. */
  file?: string
  fix?: string
}

/** How long Blender or a studio's script may take, unless the user has set another limit. */
export function blenderLimitMs(usualS = WORK_LIMIT_S): number {
  const seconds = Number(process.env[LIMIT_VARIABLE] || usualS)
  if (seconds > 0 && seconds <= LONGEST_LIMIT_S) return seconds * 1000
  const message = `${LIMIT_VARIABLE} is "${process.env[LIMIT_VARIABLE]}".`
  throw new InputError({ message, fix: `Set it to a number of seconds, up to ${LONGEST_LIMIT_S}.` })
}

/** Runs a program and logs its end as well as its start, so that the log shows how much of a run's time it took. */
export async function runLogged(request: ProcessRequest): Promise<ProcessResult> {
  const result = await runProcess(request)
  request.context?.log?.('debug', `${request.name} has ended.`)
  return result
}

export async function runScript<Result>(request: ScriptRequest, context: BlenderContext): Promise<Result> {
  const { script, folder, task, file } = request
  const blender = await requireBlender(context)
  writeFileSync(join(folder, 'job.json'), JSON.stringify(request.job))
  const timeoutMs = blenderLimitMs(FILE_LIMIT_S)
  const python = ['--python', resourcePath('blender', `${script}.py`), '--', folder]
  const { exitCode, output } = await runLogged({
    file: blender.path,
    args: ['--background', '--factory-startup', '--disable-autoexec', ...EXIT_CODE_FLAG, ...python],
    env: { PYTHONDONTWRITEBYTECODE: '1' },
    ...{ name: 'Blender', timeoutMs, logLevel: 'debug', context },
  })
  const failed = `Blender ${blender.version} could not ${task}`
  const resultPath = join(folder, 'result.json')
  if (exitCode !== 0 || !existsSync(resultPath)) {
    const how = exitCode === 0 ? 'it reported success but left no result' : `it ended with code ${exitCode}`
    throw new InputError({ file, message: `${failed}: ${how}.${lastWords(output)}`, fix: 'The log has its output.' })
  }
  const result = JSON.parse(readFileSync(resultPath, 'utf8'))
  if (result.refusal) throw new InputError({ file, message: `${failed} (${result.refusal}).`, fix: request.fix })
  return result
}

/** Gives `work` an empty folder, which is gone afterwards. */
export async function inScratchFolder<T>(work: (folder: string) => Promise<T>, parent = tmpdir()): Promise<T> {
  const folder = mkdtempSync(join(parent, 'garment-'))
  try {
    return await work(folder)
  } finally {
    await removePath(folder)
  }
}
