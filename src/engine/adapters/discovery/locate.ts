import type { Settings } from '../../../shared/settings'
import { type ProgramId, TOOLS } from '../../../shared/tools'
import { settingsStore } from '../../project/settings/settings'
import { type Machine, pathsOf, thisMachine, variable } from './machine'
import { onPath, unquoted } from './places'

export interface Tool {
  path: string
  version: string
}

export interface Program {
  id: ProgramId
  /** The command-line option that names it, if there is one. */
  option?: string
  variables: string[]
  /** Lists the paths where the program may be, best first. Later ones are not worked out once it is found. */
  places(machine: Machine): AsyncIterable<string[]>
  /** The files that a named path may stand for, such as the program in its folder or the one behind a launcher. */
  within(machine: Machine, path: string): string[]
  /** Runs a file to identify it. The answer is the tool, or the reason why this file cannot be used. */
  probe(machine: Machine, path: string): Promise<Tool | string>
}

interface Search {
  /** The path that was given on the command line. */
  explicit?: string
  machine?: Machine
  /** The saved paths of tools. The default is the user's settings. */
  settings?: Settings['tools']
}

export interface Located {
  tool?: Tool
  /** What named the program: an option, a variable or the settings. It is absent when the program was searched for. */
  source?: string
  /** Why the named file, or the best one found, will not do. */
  problem?: string
}

/** Finds a program. One that the user named is the only one tried, since running another would hide the mistake. */
export async function locate(program: Program, search: Search = {}): Promise<Located> {
  const machine = search.machine ?? thisMachine
  const named = await namedPath(program, machine, search)
  if (!named) return firstThatAnswers(program, machine, program.places(machine))
  const { path, source } = named
  const isBareName = pathsOf(machine).basename(path) === path
  const paths = [...(isBareName ? onPath(machine, path.replace(/\.exe$/i, '')) : []), pathsOf(machine).resolve(path)]
  const { tool, problem } = await firstThatAnswers(program, machine, [
    paths.flatMap((each) => program.within(machine, each)),
  ])
  if (tool) return { tool, source }
  return { source, problem: problem ?? `There is no ${TOOLS[program.id].name} at ${path}.` }
}

async function namedPath(
  program: Program,
  machine: Machine,
  { explicit, settings }: Search,
): Promise<{ path: string; source: string } | undefined> {
  if (explicit) return { path: unquoted(explicit), source: program.option ?? 'the command line' }
  for (const name of program.variables) {
    const value = variable(machine, name)
    if (value) return { path: unquoted(value), source: name }
  }
  const chosen = (settings ?? (await settingsStore.read()).tools)[program.id]
  return chosen ? { path: unquoted(chosen), source: 'the settings' } : undefined
}

async function firstThatAnswers(
  program: Program,
  machine: Machine,
  places: AsyncIterable<string[]> | string[][],
): Promise<Located> {
  const tried = new Set<string>()
  let problem: string | undefined
  for await (const paths of places)
    for (const path of paths) {
      if (tried.has(path) || !isPresent(machine, path)) continue
      tried.add(path)
      const answer = await program.probe(machine, path)
      if (typeof answer !== 'string') return { tool: answer }
      problem ??= `${path} ${answer}.`
    }
  return { problem }
}

/** Whether a file exists. A Microsoft Store app's alias is listed in its folder, although `stat` fails on it. */
function isPresent(machine: Machine, path: string): boolean {
  const { dirname, basename } = pathsOf(machine)
  return (
    machine.isFile(path) ||
    (/\\WindowsApps\\.*\.exe$/i.test(path) && machine.list(dirname(path)).includes(basename(path)))
  )
}
