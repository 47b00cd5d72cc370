import { spawn } from 'node:child_process'
import { builtPath } from '../../src/engine/package-paths'

/** Starts the built CLI. `done` gives `{ code, signal, stdout, stderr, output }`, the last being both streams. */
export function startCli(args, { cwd = undefined, env = {} } = {}) {
  const child = spawn(process.execPath, [builtPath('main', 'cli.js'), ...args], {
    cwd,
    env: { ...process.env, GARMENT_GAME: undefined, FORCE_COLOR: undefined, ...env },
  })
  const text = { stdout: '', stderr: '', output: '' }
  for (const stream of ['stdout', 'stderr'])
    child[stream].setEncoding('utf8').on('data', (chunk) => {
      text[stream] += chunk
      text.output += chunk
    })
  const done = new Promise((resolve, reject) => {
    child.on('error', reject).on('close', (code, signal) => resolve({ code, signal, ...text }))
  })
  return { child, done }
}

export const runCli = (args, options = {}) => startCli(args, options).done

/** The events that `--json` printed. */
export const jsonLines = (stdout) =>
  stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
