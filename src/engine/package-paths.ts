import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

// This file is two folders below the package's root, both as source and as a built chunk.
export const packageRoot: string = join(dirname(fileURLToPath(import.meta.url)), '..', '..')

/** A file shipped under `resources/`. */
export function resourcePath(...segments: string[]): string {
  return join(packageRoot, 'resources', ...segments)
}

/** A file of the build under `out/`. */
export function builtPath(...segments: string[]): string {
  return join(packageRoot, 'out', ...segments)
}
