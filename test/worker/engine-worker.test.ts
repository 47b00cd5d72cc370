import { existsSync, writeFileSync } from 'node:fs'
import { connect } from 'node:net'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { describe, expect, it, onTestFinished } from 'vitest'
import { EngineWorker } from '../../src/worker/engine-worker'
import { tempFolder } from '../helpers/temp-folder'

/** A thread that serves the worker's functions and misbehaves. Its child listens on a port until it is ended. */
const SCRIPT = `
import { spawn } from 'node:child_process'
import { parentPort, threadId } from 'node:worker_threads'
import { createBirpc } from '${pathToFileURL('node_modules/birpc/dist/index.mjs')}'
const LISTEN = "const s = require('net').createServer().listen(0, '127.0.0.1', () => process.stdout.write('' + s.address().port))"
const jobs = {
  thread: () => threadId,
  runGarment: () => new Promise(() => setImmediate(() => { throw new Error('out of memory') })),
  spin: (ticket) => new Promise(() => {
    const child = spawn(process.execPath, ['-e', LISTEN])
    child.stdout.once('data', (port) => {
      host.hold.asEvent(0, { kind: 'lock', ticket })
      host.hold.asEvent(1, { kind: 'process', pid: child.pid })
      host.emit.asEvent(Number(port))
      for (;;);
    })
  }),
}
const host = createBirpc(
  { run: ({ job, input }) => jobs[job](input), cancel() {} },
  { post: (message) => parentPort.postMessage(message), on: (listener) => parentPort.on('message', listener) },
)`

const listens = (port) =>
  new Promise((answer) => {
    const socket = connect(port, '127.0.0.1', () => answer(socket.destroy() && true)).on('error', () => answer(false))
  })

function startWorker() {
  const folder = tempFolder()
  writeFileSync(join(folder, 'worker.mjs'), SCRIPT)
  const worker = new EngineWorker({ entry: join(folder, 'worker.mjs') })
  onTestFinished(() => worker.close())
  return { folder, worker }
}

describe('the worker host', () => {
  it('passes on the file and the fix of what a job throws', async () => {
    const worker = new EngineWorker()
    onTestFinished(() => worker.close())
    const workDir = join(tempFolder(), 'missing')
    await expect(worker.service('gate').runGate({ workDir })).rejects.toMatchObject({
      name: 'InputError',
      problem: { file: workDir, fix: 'Check --work.' },
    })
  })

  it('keeps its thread warm between calls', async () => {
    const { worker } = startWorker()
    const [first, second] = await Promise.all([worker.service('run').thread(), worker.service('run').thread()])
    expect(second).toBe(first)
  })

  it('ends a busy loop on cancel, with its lock and its child, and goes on', async () => {
    const { folder, worker } = startWorker()
    const [ticket, controller, queued] = [join(folder, 'ticket'), new AbortController(), new AbortController()]
    writeFileSync(ticket, '')
    const ports = []
    const spinning = worker.service('run').spin(ticket, { emit: (port) => ports.push(port), signal: controller.signal })
    await expect.poll(() => ports, { timeout: 60_000 }).toHaveLength(1)
    const [port] = ports
    expect(await listens(port)).toBe(true)

    const waiting = worker.service('run').thread(undefined, { signal: queued.signal })
    queued.abort()
    await expect(waiting).rejects.toMatchObject({ name: 'AbortError' })

    controller.abort()
    await expect(spinning).rejects.toMatchObject({ name: 'AbortError' })
    expect(existsSync(ticket)).toBe(false)
    await expect.poll(() => listens(port), { timeout: 60_000 }).toBe(false)
    expect(await worker.service('run').thread()).toBeGreaterThan(0)
  })

  it('turns a crash into the end of the run, and goes on', async () => {
    const { worker } = startWorker()
    const events = []
    const summary = await worker.run({ configPath: 'a.json' }, { emit: (event) => events.push(event) })
    expect(summary).toMatchObject({ exitCode: 3, problem: { message: 'The engine stopped: out of memory.' } })
    expect(events).toEqual([{ type: 'run-end', summary }])
    expect(await worker.service('run').thread()).toBeGreaterThan(0)
  })
})
