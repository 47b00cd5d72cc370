/** The entry of the engine's worker thread. It runs one job at a time for `pipeline/engine-worker.ts`. */
import { parentPort, workerData } from 'node:worker_threads'
import { toProblem } from '../shared/errors'
import type { HostMessage, Job, Resource, WorkerMessage } from './pipeline/job'
import { saveCodeCache } from './threads/code-cache'
import { allowHelpers } from './threads/helpers'
import { tuneThread } from './threads/short-runs'

const jobs = import.meta.glob<{ job: Job<unknown, unknown, unknown> }>('./jobs/*.ts')
const post = (message: WorkerMessage): void => parentPort?.postMessage(message)

let current = new AbortController()
let resourceCount = 0

function hold(resource: Resource): () => void {
  const id = resourceCount++
  post({ type: 'hold', id, resource })
  return () => post({ type: 'release', id })
}

async function start(name: string, input: unknown): Promise<void> {
  current = new AbortController()
  const { signal } = current
  try {
    const { job } = await jobs[`./jobs/${name}.ts`]()
    const result = await job(input, { emit: (event) => post({ type: 'event', event }), signal, hold })
    saveCodeCache()
    post({ type: 'result', result })
  } catch (error) {
    post({ type: 'problem', problem: toProblem(error) })
  }
}

parentPort?.on('message', (message: HostMessage) => {
  if (message.type === 'cancel') return current.abort()
  allowHelpers(message.helpers)
  void start(message.name, message.input)
})

tuneThread(workerData?.preload ?? 'other')
void jobs[`./jobs/${workerData?.preload}.ts`]?.()
