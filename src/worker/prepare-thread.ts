import { enableCompileCache } from './compile-cache'

/** What a thread that runs the engine does before it loads any of it. */
export function prepareThread(): void {
  enableCompileCache()
  // V8 discards all of a thread's optimised typed-array code the first time that a buffer is detached. The simplifier
  // detaches one when its WebAssembly memory grows, halfway through a run, so this has it happen while there is none.
  const buffer = new ArrayBuffer(0)
  structuredClone(buffer, { transfer: [buffer] })
}
