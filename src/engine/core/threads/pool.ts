/** Shares a task's items between this thread and the helper threads. */
import { withoutProxies } from '../without-proxies'
import { borrowHelpers } from './helpers'
import { type Task, takeItems } from './task'

/** This thread's number in `Round.owners`. The helpers' numbers follow it. */
const OWN = 1

export interface MapOptions {
  /**
   * The thread of each item. Pass the same array to each round to keep an item, and its state, on the thread that first
   * took it.
   */
  owners?: Int32Array
  /** Called as this thread works down the list. It may throw, to give up. */
  progress?(done: number, total: number): void
}

export interface WorkerPool<Input, Output> {
  /** Runs one round, and returns the outputs of these items in their order. */
  map(items: number[], input: Input, options?: MapOptions): Promise<Output[]>
}

export function noOwners(itemCount: number): Int32Array {
  return new Int32Array(new SharedArrayBuffer(itemCount * Int32Array.BYTES_PER_ELEMENT))
}

let poolCount = 0

/**
 * Gives `use` a pool that runs a task on this thread and any started helpers. Results are the same with any number of
 * helpers.
 */
export async function withWorkerPool<Setup, Input, Output, Result>(
  task: Task<Setup, Input, Output>,
  given: Setup,
  use: (pool: WorkerPool<Input, Output>) => Promise<Result>,
): Promise<Result> {
  const id = poolCount++
  // The setup is copied even without helpers, so that the config keys that a step has read do not depend on the core
  // count.
  const setup = withoutProxies(given)
  const { helpers, giveBack } = borrowHelpers()
  let failure: unknown
  const noteFailure = (error: unknown): void => {
    failure ??= error
  }
  try {
    for (const [index, helper] of helpers.entries())
      helper.start(id, OWN + 1 + index, task.name, setup).catch(noteFailure)
    const beginRound = task.start(setup)
    return await use({
      async map(items, input, { owners = noOwners(items.reduce((a, b) => Math.max(a, b), 0) + 1), progress } = {}) {
        const round = { input, items, owners }
        const shares = helpers.map((helper) => helper.round(id, round))
        for (const share of shares) share.catch(noteFailure)
        try {
          const outputs = await takeItems(round, OWN, beginRound(input), (done) => progress?.(done, items.length))
          // A helper that took nothing may still be starting, and is not waited for.
          for (const thread of new Set(items.map((item) => Atomics.load(owners, item)))) {
            if (thread === OWN) continue
            for (const [item, output] of await shares[thread - OWN - 1]) outputs.set(item, output as Output)
          }
          if (failure) throw failure
          return items.map((item) => outputs.get(item) as Output)
        } finally {
          // After a throw, this keeps the helpers from taking the rest.
          for (const item of items) Atomics.compareExchange(owners, item, 0, OWN)
        }
      },
    })
  } finally {
    for (const helper of helpers) helper.end(id).catch(noteFailure)
    giveBack()
  }
}

/**
 * Runs one round of a task on items 0 up to `count`. A single item is done on this thread, which saves sending the
 * setup.
 */
export async function parallelMap<Setup, Output>(
  task: Task<Setup, void, Output>,
  setup: Setup,
  count: number,
  progress?: MapOptions['progress'],
): Promise<Output[]> {
  if (count < 2) return count === 0 ? [] : [await task.start(setup)()(0)]
  return withWorkerPool(task, setup, (pool) => pool.map([...Array(count).keys()], undefined, { progress }))
}
