/** Starts a studio's script in Blender or in plain Python, with `--config` and the flags of its stage or gate. */
import { existsSync, readFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import type { JsonObject } from '../../../shared/config/json'
import { InputError } from '../../../shared/errors'
import { namesIn, writeAtomic } from '../../io/files/atomic'
import { jsonText } from '../../io/files/stored'
import { lastWords, type ProcessResult } from '../../io/process/run-process'
import type { Resolution } from '../../project/config/resolve'
import { isFolder } from '../../project/config/workspace'
import type { StepContext } from '../../project/work/step-context'
import { blenderLimitMs, EXIT_CODE_FLAG, runLogged } from '../blender/run-script'
import { requireBlender, requirePython } from '../discovery/find-tools'
import { PYTHON_ENV } from '../discovery/python'

export interface StudioCall {
  resolution: Resolution
  script: string
}

interface CommandLine {
  script: string
  kind: 'plain' | 'blender'
  args: string[]
  /** Stands in for the content of `resolved.json` while the script runs. */
  config?: JsonObject
}

/** `written` are the files that it wrote, relative to the work folder. */
type ScriptResult = ProcessResult & { written: string[] }

export async function runStudioScript(
  context: StepContext,
  { script, kind, args, config }: CommandLine,
): Promise<ScriptResult> {
  if (!existsSync(script)) {
    const message = 'The studio engine needs this script, and the workspace does not have it.'
    throw new InputError({ file: script, message, fix: 'Put it back, or set "engine": "builtin".' })
  }
  for (const module of importedModules(context.workspace, script)) context.dependOn(module)
  const program = kind === 'plain' ? await requirePython() : await requireBlender(context)
  const start = kind === 'plain' ? [script] : ['--background', ...EXIT_CODE_FLAG, '--python', script, '--']
  const run = (): Promise<ProcessResult> =>
    runLogged({
      file: program.path,
      args: [...start, ...args],
      cwd: context.workspace,
      env: { ...PYTHON_ENV, PYTHONDONTWRITEBYTECODE: '1' },
      name: basename(script),
      timeoutMs: blenderLimitMs(),
      context: { ...context, log: quietly(context) },
    })
  const { result, written } = await context.lend(() => (config ? withConfig(context.resolvedPath, config, run) : run()))
  return { ...result, written: written.filter((file) => join(context.workDir, file) !== context.resolvedPath) }
}

async function withConfig<T>(path: string, config: JsonObject, work: () => Promise<T>): Promise<T> {
  const original = readFileSync(path)
  await writeAtomic(path, jsonText(config), { durable: false })
  try {
    return await work()
  } finally {
    await writeAtomic(path, original, { durable: false })
  }
}

/** Matches the routine lines that Blender prints at every start, load and save. */
const CHATTER =
  /^(Blender (\d|quit)|Read (prefs|blend)|Info: |Color management: |Data are loaded|glTF import finished|[\d:.]+ +(\w+ +)?\| (INFO|Read))/

function quietly(context: StepContext): StepContext['log'] {
  return (level, line) => context.log(level === 'info' && CHATTER.test(line) ? 'debug' : level, line)
}

/** The modules in those of the workspace's folders that the script names, as it would to import from them. */
function importedModules(workspace: string, script: string): string[] {
  const words = new Set(readFileSync(script, 'utf8').match(/\w+/g))
  const folders = namesIn(workspace)
    .filter((name) => words.has(name) && !['work', 'gates'].includes(name))
    .map((name) => join(workspace, name))
  const modulesIn = (folder: string): string[] =>
    namesIn(folder).flatMap((name) => {
      const path = join(folder, name)
      return name.endsWith('.py')
        ? [path]
        : isFolder(path) && existsSync(join(path, '__init__.py'))
          ? modulesIn(path)
          : []
    })
  return folders.filter((folder) => folder !== dirname(script) && isFolder(folder)).flatMap(modulesIn)
}

export function scriptFault(script: string, what: string, { output }: ProcessResult): InputError {
  // The exception is searched for, since Blender prints more lines after Python's traceback.
  const exception = output.match(/^\w+(Error|Exception): (?!Error: Python).*/gm)?.at(-1)
  return new InputError({
    file: script,
    message: `${what}.${lastWords(exception ?? output)}`,
    fix: 'The log has its output.',
  })
}
