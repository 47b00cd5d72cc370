import { existsSync, writeFileSync } from 'node:fs'
import { connect } from 'node:net'
import { join } from 'node:path'
import { describe, expect, it, onTestFinished } from 'vitest'
import { EngineWorker } from '../../../../src/engine/services/worker/engine-worker'
import { tempFolder } from '../../../helpers/temp-folder'

/** A thread that speaks the worker's protocol and misbehaves. Its child listens on a port until it is ended. */
const SCRIPT = `
import { spawn } from 'node:child_process'
import { parentPort, threadId } from 'node:worker_threads'
const post = (message) => parentPort.postMessage(message)
const LISTEN = "const s = require('net').createServer().listen(0, '127.0.0.1', () => process.stdout.write('' + s.address().port))"
parentPort.on('message', ({ name, input }) => {
  if (name === 'thread') post({ type: 'result', result: threadId })
  if (name === 'run') throw new Error('out of memory')
  if (name !== 'spin') return
  const child = spawn(process.execPath, ['-e', LISTEN])
  post({ type: 'hold', id: 0, resource: { kind: 'lock', ticket: input } })
  post({ type: 'hold', id: 1, resource: { kind: 'process', pid: child.pid } })
  child.stdout.once('data', (port) => {
    post({ type: 'event', event: Number(port) })
    for (;;);
  })
})`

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
  it('keeps its thread warm between calls', async () => {
    const { worker } = startWorker()
    const [first, second] = await Promise.all([worker.call('thread'), worker.call('thread')])
    expect(second).toBe(first)
  })

  it('ends a busy loop on cancel, with its lock and its child, and goes on', async () => {
    const { folder, worker } = startWorker()
    const [ticket, controller, queued] = [join(folder, 'ticket'), new AbortController(), new AbortController()]
    writeFileSync(ticket, '')
    const ports = []
    const spinning = worker.call('spin', ticket, { emit: (port) => ports.push(port), signal: controller.signal })
    await expect.poll(() => ports, { timeout: 60_000 }).toHaveLength(1)
    const [port] = ports
    expect(await listens(port)).toBe(true)

    const waiting = worker.call('thread', undefined, { signal: queued.signal })
    queued.abort()
    await expect(waiting).rejects.toMatchObject({ name: 'AbortError' })

    controller.abort()
    await expect(spinning).rejects.toMatchObject({ name: 'AbortError' })
    expect(existsSync(ticket)).toBe(false)
    await expect.poll(() => listens(port), { timeout: 60_000 }).toBe(false)
    expect(await worker.call('thread')).toBeGreaterThan(0)
  })

  it('turns a crash into the end of the run, and goes on', async () => {
    const { worker } = startWorker()
    const events = []
    const summary = await worker.run({ configPath: 'a.json' }, { emit: (event) => events.push(event) })
    expect(summary).toMatchObject({ exitCode: 3, problem: { message: 'The engine stopped: out of memory.' } })
    expect(events).toEqual([{ type: 'run-end', summary }])
    expect(await worker.call('thread')).toBeGreaterThan(0)
  })
})
