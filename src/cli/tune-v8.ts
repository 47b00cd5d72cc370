import { setFlagsFromString } from 'node:v8'

/**
 * A command lasts about a second, and V8 would spend half of that compiling and collecting on the same two cores.
 * Smaller optimised functions are ready sooner, and a nursery that grows at once is swept less often.
 */
export function tuneV8ForShortRuns(): void {
  for (const flag of [
    '--max-inlined-bytecode-size=120',
    '--no-turbo-loop-peeling',
    '--semi-space-growth-factor=16',
    '--no-parallel-scavenge',
  ]) {
    setFlagsFromString(flag)
  }
}
