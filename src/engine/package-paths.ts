import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

// This file is two folders below the package's root, both as source and as a built chunk.
export const packageRoot: string = join(dirname(fileURLToPath(import.meta.url)), '..', '..')

// The installed app runs from an archive that Blender cannot open. Its `garment` command has the package as plain files.
const plainRoot = packageRoot.endsWith('.asar') ? join(packageRoot, '..', 'cli') : packageRoot

/** A file shipped under `resources/`. */
export function resourcePath(...segments: string[]): string {
  return join(plainRoot, 'resources', ...segments)
}

/** A file of the build under `out/`. */
export function builtPath(...segments: string[]): string {
  return join(packageRoot, 'out', ...segments)
}

/** A file of another package, as `<package>/<path>`, which the build copies: see `scripts/build/vendor.mjs`. */
export function vendoredPath(file: string): string {
  return join(plainRoot, 'out', 'vendor', file)
}
