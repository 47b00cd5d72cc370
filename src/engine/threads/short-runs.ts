/** A command lasts about a second, and V8 would spend half of that parsing, compiling and collecting. */
// Node's own bytecode is refused once a flag has changed, so its larger modules are loaded first.
import 'node:crypto'
import 'node:fs/promises'
import { setFlagsFromString } from 'node:v8'
import { getEnvironmentData } from 'node:worker_threads'
import { RUNS_ARE_SHORT } from '../pipeline/job'
import { loadThroughCodeCache } from './code-cache'

/**
 * Fewer, smaller and less polished optimised functions are ready sooner. The heap is small beside the typed arrays, so
 * collecting it at one go is quickest, and frees their memory for the next ones.
 */
const NODE_20_FLAGS = [
  '--interrupt-budget=120000',
  '--max-inlined-bytecode-size=90',
  '--no-turbo-loop-peeling',
  '--no-turbo-escape',
  '--no-turbo-store-elimination',
  '--no-turbo-move-optimization',
  '--no-turbo-splitting',
  '--no-turbo-cf-optimization',
  '--semi-space-growth-factor=16',
  '--no-parallel-scavenge',
  '--no-incremental-marking',
  '--no-concurrent-array-buffer-sweeping',
]

/** Call first thing in a thread. Threads of one `role` run much the same functions. */
export function tuneThread(role: string): void {
  if (!getEnvironmentData(RUNS_ARE_SHORT)) return
  // Flags come and go between versions of V8, and these were measured on one.
  if (process.versions.v8.startsWith('11.')) setFlagsFromString(NODE_20_FLAGS.join(' '))
  loadThroughCodeCache(role)
}
