/** The entry of the engine's worker thread. It runs one job at a time for `pipeline/engine-worker.ts`. */
import { basename } from 'node:path'
import { parentPort, workerData } from 'node:worker_threads'
import { allowHelpers } from '../engine/core/threads/helpers'
import type { HostMessage, Job, Resource, WorkerMessage } from '../engine/core/threads/job'
import { toProblem } from '../shared/errors'

const jobs = new Map(
  Object.entries(
    import.meta.glob<{ job: Job<unknown, unknown, unknown> }>([
      '../engine/services/jobs/*.ts',
      '../wardrobe/wardrobe.ts',
    ]),
  ).map(([path, load]) => [basename(path, '.ts'), load]),
)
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
    const load = jobs.get(name)
    if (!load) throw new Error(`There is no job named ${name}.`)
    const { job } = await load()
    const result = await job(input, { emit: (event) => post({ type: 'event', event }), signal, hold })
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

void jobs.get(workerData?.preload)?.()
