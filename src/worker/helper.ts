/** The entry of a helper thread, which takes a share of a task's items: see `engine/core/threads/pool.ts`. */
import { basename } from 'node:path'
import { parentPort } from 'node:worker_threads'
import { connect } from '../engine/core/threads/rpc'
import { type HelperApi, type Task, takeItems } from '../engine/core/threads/task'
import { prepareThread } from './prepare-thread'

type AnyTask = Task<unknown, unknown, unknown>

const taskFiles = import.meta.glob<Record<string, Partial<AnyTask> | undefined>>('../engine/**/*-task.ts')

async function loadTask(name: string): Promise<AnyTask> {
  const path = Object.keys(taskFiles).find((file) => basename(file) === `${name}-task.ts`)
  const task = path && Object.values(await taskFiles[path]()).find((value) => value?.start && value.name === name)
  if (!task) throw new Error(`No file called ${name}-task.ts exports a task named ${name}.`)
  return task as AnyTask
}

const pools = new Map<number, { thread: number; beginRound: ReturnType<AnyTask['start']> }>()
let lastCall: Promise<unknown> = Promise.resolve()

/** Calls run in the order in which they came, because a round may change what the next one works on. */
function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  const result = lastCall.then(work)
  lastCall = result.catch(() => {})
  return result
}

const api: HelperApi = {
  start: (pool, thread, taskName, setup) =>
    inTurn(async () => void pools.set(pool, { thread, beginRound: (await loadTask(taskName)).start(setup) })),
  round: (pool, round) =>
    inTurn(async () => {
      const started = pools.get(pool)
      return started ? takeItems(round, started.thread, started.beginRound(round.input)) : new Map()
    }),
  end: (pool) => inTurn(async () => void pools.delete(pool)),
}

prepareThread()
if (parentPort) connect(parentPort, api)
