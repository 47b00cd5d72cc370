import { createRequire, Module } from 'node:module'
import type sharp from 'sharp'

const requireHere = createRequire(import.meta.url)
let loaded: typeof sharp | undefined

/**
 * Loads sharp on first use. Every user of sharp goes through here, and takes its output with `toUint8Array`. The result
 * of `toBuffer` stays in WebAssembly's memory, which the garbage collector does not count.
 */
export async function loadSharp(): Promise<typeof sharp> {
  if (!loaded && process.platform === 'linux' && process.versions.electron) swapInWebAssembly()
  loaded ??= requireHere('sharp') as typeof sharp
  return loaded
}

/**
 * Electron on Linux exports its own GLib, which makes sharp's native build leak many megabytes an operation.
 * sharp has no switch for choosing a build, so its WebAssembly one takes the native one's place in the module cache.
 */
function swapInWebAssembly(): void {
  const native = requireHere.resolve(`@img/sharp-linux-${process.arch}/sharp.node`)
  const exports: unknown = requireHere('@img/sharp-wasm32/sharp.node')
  requireHere.cache[native] = Object.assign(new Module(native), { exports, loaded: true })
}
