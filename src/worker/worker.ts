/** The entry of the engine's worker thread. It runs one job at a time for `engine-worker.ts`. */
import { type MessagePort, parentPort, workerData } from 'node:worker_threads'
import { allowHelpers } from '../engine/core/threads/helpers'
import type { Resource } from '../engine/core/threads/job'
import { connect } from '../engine/core/threads/rpc'
import { prepareThread } from './prepare-thread'
import { type HostApi, SERVICES, type Service, type ServiceName, type WorkerApi } from './services'

let current = new AbortController()
let resourceCount = 0

const load = (service: ServiceName, options?: unknown): Promise<Service> => SERVICES[service](options as never)

const api: WorkerApi = {
  async run({ service, options, job, input }, helpers) {
    current = new AbortController()
    const { signal } = current
    allowHelpers(helpers)
    const jobs = await load(service, options)
    return jobs[job](input as never, { emit: (event) => void host.emit.asEvent(event), signal, hold })
  },
  cancel: () => current.abort(),
}
const host = connect<HostApi>(parentPort as MessagePort, api)

/** The message leaves before this returns, so the host has it even if the job never yields again. */
function hold(resource: Resource): () => void {
  const id = resourceCount++
  void host.hold.asEvent(id, resource)
  return () => void host.release.asEvent(id)
}

prepareThread()
if (workerData?.preload) void load(workerData.preload)
