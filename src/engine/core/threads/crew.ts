import type { Worker } from 'node:worker_threads'
import { borrowHelpers } from './helpers'
import { type HelperReply, type HelperRequest, type Task, takeItems } from './task'

/** Thread numbers, as `Round.owners` holds them: this thread's, with the helpers' after it. */
const OWN = 1

export interface ShareOptions {
  /** Pass the same one to each round to keep an item on the thread that first took it, along with its state there. */
  owners?: Int32Array
  /** Called as this thread works down the list. It may throw, to give up. */
  progress?(done: number, total: number): void
}

export interface Crew<Input, Output> {
  /** The outputs of these items, in their order. */
  share(items: number[], input: Input, options?: ShareOptions): Promise<Output[]>
}

export function noOwners(itemCount: number): Int32Array {
  return new Int32Array(new SharedArrayBuffer(itemCount * Int32Array.BYTES_PER_ELEMENT))
}

let crewCount = 0

/** Runs `use` with this thread and any started helpers at a task. Results are the same with any number of them. */
export async function withCrew<Setup, Input, Output, Result>(
  task: Task<Setup, Input, Output>,
  setup: Setup,
  use: (crew: Crew<Input, Output>) => Promise<Result>,
): Promise<Result> {
  const crew = crewCount++
  const { helpers, giveBack } = borrowHelpers()
  const post = (request: (thread: number) => HelperRequest): void => {
    for (const [index, helper] of helpers.entries()) helper.postMessage(request(OWN + 1 + index))
  }
  try {
    // Here first, so that a setup which is refused throws here and never reaches a helper.
    const beginRound = task.start(setup)
    post((thread) => ({ type: 'start', crew, thread, name: task.name, setup }))
    return await use({
      async share(items, input, { owners = noOwners(Math.max(0, ...items) + 1), progress } = {}) {
        const round = { input, items, owners }
        post(() => ({ type: 'round', crew, round }))
        const outputs = new Map<number, unknown>()
        const replies = collectReplies(helpers, crew, outputs, items.length)
        try {
          replies.add(await takeItems(round, OWN, beginRound(input), (done) => progress?.(done, items.length)))
          await replies.complete
        } finally {
          replies.stop()
          // After a throw, this keeps the helpers from taking the rest.
          for (const item of items) Atomics.compareExchange(owners, item, 0, OWN)
        }
        return items.map((item) => outputs.get(item) as Output)
      },
    })
  } finally {
    post(() => ({ type: 'end', crew }))
    giveBack()
  }
}

/** The outputs of items 0 up to `count`, for a task of one round. A lone item is not worth sending the setup for. */
export async function shareOnce<Setup, Output>(
  task: Task<Setup, void, Output>,
  setup: Setup,
  count: number,
  progress?: ShareOptions['progress'],
): Promise<Output[]> {
  if (count < 2) return count === 0 ? [] : [await task.start(setup)()(0)]
  return withCrew(task, setup, (crew) => crew.share([...Array(count).keys()], undefined, { progress }))
}

function collectReplies(
  helpers: Worker[],
  crew: number,
  outputs: Map<number, unknown>,
  count: number,
): { add(more: Map<number, unknown>): void; complete: Promise<void>; stop(): void } {
  let finish = (): void => {}
  let fail = (_: Error): void => {}
  const complete = new Promise<void>((resolve, reject) => {
    finish = resolve
    fail = reject
  })
  // The caller may have thrown before it comes to wait.
  complete.catch(() => {})
  const add = (more: Map<number, unknown>): void => {
    for (const [item, output] of more) outputs.set(item, output)
    if (outputs.size === count) finish()
  }
  const hear = (reply: HelperReply): void => {
    if (reply.crew === crew) add(reply.outputs)
  }
  const miss = (): void => fail(new Error('A helper thread stopped.'))
  for (const helper of helpers) helper.on('message', hear).on('error', fail).on('exit', miss)
  const stop = (): void => {
    for (const helper of helpers) helper.off('message', hear).off('error', fail).off('exit', miss)
  }
  return { add, complete, stop }
}
