import { existsSync, readFileSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { msysLaunch } from '../../../../src/engine/io/process/msys'
import { childEnvironment, runProcess } from '../../../../src/engine/io/process/run-process'

const node = (code, more = {}) => runProcess({ file: process.execPath, args: ['-e', code], timeoutMs: 60_000, ...more })
const START_CHILD = (options) =>
  `const c = require('child_process').spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], ${options}); console.log(c.pid);`

function isRunning(pid) {
  try {
    process.kill(pid, 0)
    return !existsSync('/proc') || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
  } catch {
    return false
  }
}

test('passes arguments as they are, and gives every line and the exit code', async () => {
  const args = ['kākahu "a" b', '$HOME; echo', 'C:\\x\\']
  const code = 'process.stdout.write("\\x1b[31m" + process.argv.slice(1).join("\\r\\n")); process.exitCode = 2'
  expect(await node('', { args: ['-e', code, ...args] })).toEqual({ exitCode: 2, output: `${args.join('\n')}\n` })
})

test('Git Bash gets every argument in quotes, and a locale that keeps its letters', () => {
  const bash = 'C:\\Program Files\\Git\\bin\\bash.exe'
  expect(msysLaunch(bash, ["C:/O'Neil/{a,b}.sh", '', 'a"b\\'], {})).toEqual({
    args: [`"C:/O'Neil/{a,b}.sh"`, '""', '"a\\"b\\\\"'],
    options: { argv0: `"${bash}"`, windowsVerbatimArguments: true, env: { LC_CTYPE: 'C.UTF-8' } },
  })
  expect(msysLaunch(bash, [], { Lang: 'mi_NZ.UTF-8' }).options.env).toEqual({ Lang: 'mi_NZ.UTF-8' })
})

test('streams lines while it runs, and a cancel ends the whole tree', async () => {
  const cancel = new AbortController()
  let grandchild = 0
  const log = (level, line) => {
    if (level !== 'info') return
    grandchild = Number(line)
    cancel.abort()
  }
  await expect(node(START_CHILD('{ detached: true }'), { context: { log, signal: cancel.signal } })).rejects.toThrow(
    'aborted',
  )
  await vi.waitFor(() => expect(isRunning(grandchild)).toBe(false), 30_000)
})

test('is not held up by a descendant that keeps the pipes open', async () => {
  const { exitCode, output } = await node(`${START_CHILD("{ stdio: 'inherit', detached: true }")} c.unref()`)
  process.kill(Number(output))
  expect(exitCode).toBe(0)
})

test('says when a program hangs or cannot start', async () => {
  await expect(node('setInterval(() => {}, 1000)', { timeoutMs: 50, name: 'Tool' })).rejects.toThrow(
    'Tool did not finish within 0.05 s',
  )
  await expect(node('', { file: 'no such program' })).rejects.toThrow('could not be started (ENOENT)')
})

test('never gives Windows one variable in two spellings', () => {
  expect(childEnvironment({ Path: 'a', Gone: 'x' }, { PATH: 'b', GONE: undefined }, 'win32')).toEqual({ PATH: 'b' })
})
