/** All that discovery may ask of a computer, so that its Windows logic can be tested anywhere. */
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { type PlatformPath, posix, win32 } from 'node:path'
import { decodeText } from '../../io/files/text'
import { runProcess } from '../../io/process/run-process'

const PROBE_TIMEOUT_MS = 20_000

export interface Machine {
  platform: NodeJS.Platform
  env: Record<string, string | undefined>
  home: string
  /** A folder's entries; none if it cannot be listed. */
  list(folder: string): string[]
  isFile(path: string): boolean
  readText(path: string): string | undefined
  /** What a program prints, if it runs and exits with 0. */
  ask(file: string, args: string[]): Promise<string | undefined>
}

function orElse<T>(look: () => T, fallback: T): T {
  try {
    return look()
  } catch {
    // A place that cannot be read holds no usable tool, so the error is dropped.
    return fallback
  }
}

const answers = new Map<string, Promise<string | undefined>>()

export const thisMachine: Machine = {
  platform: process.platform,
  env: process.env,
  home: homedir(),
  list: (folder) => orElse(() => readdirSync(folder), []),
  isFile: (path) => orElse(() => statSync(path).isFile(), false),
  readText: (path) => orElse(() => decodeText(readFileSync(path)), undefined),
  // A program that has answered is not asked again until its file changes.
  async ask(file, args) {
    const key = JSON.stringify([file, args, orElse(() => statSync(file).mtimeMs, 0)])
    const answer =
      answers.get(key) ??
      runProcess({ file, args, timeoutMs: PROBE_TIMEOUT_MS, env: { PYTHONUTF8: '1' } }).then(
        ({ exitCode, output }) => (exitCode === 0 ? output : undefined),
        () => undefined,
      )
    answers.set(key, answer)
    if ((await answer) === undefined) answers.delete(key)
    return answer
  },
}

/** Makes the next search ask every program afresh. */
export function forgetAnswers(): void {
  answers.clear()
}

export function pathsOf(machine: Machine): PlatformPath {
  return machine.platform === 'win32' ? win32 : posix
}

/** A variable's value, whatever the case of its name on Windows. */
export function variable(machine: Machine, name: string): string | undefined {
  if (machine.platform !== 'win32') return machine.env[name] || undefined
  return Object.entries(machine.env).find(([key]) => key.toUpperCase() === name.toUpperCase())?.[1] || undefined
}
