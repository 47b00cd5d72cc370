import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { tempFolder } from './temp-folder'

/** The least that a runnable config holds. */
export const skirtConfig = { name: 'skirt', source: 'skirt.obj', body: 'bodies/female.glb', parts: { Skirt: {} } }

/**
 * A `clothing` folder in a repo of its own, holding the given files; objects are written as JSON.
 * Returns a function that gives absolute paths under it.
 */
export function workspaceWith(files) {
  const workspace = join(tempFolder(), 'animation', 'clothing')
  const at = (...segments) => join(workspace, ...segments)
  for (const [name, content] of Object.entries({ '../.git': '', ...files })) {
    const isRaw = typeof content === 'string' || content instanceof Uint8Array
    mkdirSync(dirname(at(name)), { recursive: true })
    writeFileSync(at(name), isRaw ? content : JSON.stringify(content, null, 2))
  }
  return at
}

/** Text as Windows programs save it. */
export const ENCODINGS = {
  'UTF-8': (text) => Buffer.from(text),
  'UTF-8 with a BOM': (text) => Buffer.from(`\uFEFF${text}`),
  'UTF-16 LE': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  'UTF-16 BE': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
}
