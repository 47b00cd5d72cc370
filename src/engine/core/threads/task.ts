/** Work that several threads share item by item. */

/**
 * A task has three levels. Each thread calls `start` once, calls its result once for each round, and calls the result
 * of that once for each item that it takes. Setup, input and output must be cloneable, and an output must not depend on
 * which other items a thread took.
 */
export interface Task<Setup, Input, Output> {
  /** A helper thread finds the task by this: it must be exported from a file of the engine called `<name>-task.ts`. */
  name: string
  start(setup: Setup): (input: Input) => (item: number) => Output | Promise<Output>
}

export interface Round<Input> {
  input: Input
  items: number[]
  /** Shared memory: for each item, the number of the thread that has it, or 0. */
  owners: Int32Array
}

/** What a helper thread serves. `pool` numbers one use of a task, and `thread` is the helper's number in `owners`. */
export interface HelperApi {
  start(pool: number, thread: number, taskName: string, setup: unknown): Promise<void>
  /** The outputs of the items that this helper took. */
  round(pool: number, round: Round<unknown>): Promise<Map<number, unknown>>
  end(pool: number): Promise<void>
}

/**
 * Processes the items that this thread owns from earlier rounds, and claims each item that is still free when it is
 * reached.
 */
export async function takeItems<Output>(
  { items, owners }: Round<unknown>,
  thread: number,
  work: (item: number) => Output | Promise<Output>,
  afterItem?: (reached: number) => void,
): Promise<Map<number, Output>> {
  const outputs = new Map<number, Output>()
  for (const [index, item] of items.entries()) {
    const owner = Atomics.compareExchange(owners, item, 0, thread)
    if (owner === 0 || owner === thread) outputs.set(item, await work(item))
    afterItem?.(index + 1)
  }
  return outputs
}
