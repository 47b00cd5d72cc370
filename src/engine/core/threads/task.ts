/** Work that several threads share item by item, and the protocol between them. */

export type TaskName = 'sweep' | 'repair' | 'pictures'

/**
 * Each thread calls `start` once, what that returns once a round, and what that returns once for each item that it
 * takes. Setup, input and output must be cloneable, and an output must not depend on which other items a thread took.
 */
export interface Task<Setup, Input, Output> {
  name: TaskName
  start(setup: Setup): (input: Input) => (item: number) => Output | Promise<Output>
}

export interface Round<Input> {
  input: Input
  items: number[]
  /** Shared memory: for each item, the number of the thread that has it, or 0. */
  owners: Int32Array
}

export type HelperRequest =
  | { type: 'start'; crew: number; thread: number; name: TaskName; setup: unknown }
  | { type: 'round'; crew: number; round: Round<unknown> }
  | { type: 'end'; crew: number }

/** A helper answers a round only if it took an item. */
export type HelperReply = { crew: number; outputs: Map<number, unknown> }

/** Does the items that this thread had before, and each that is still free when it comes to it. */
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
