import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { brotliDecompressSync } from 'node:zlib'

/** The files that a released version stored. `test/released/<version>.json.br` maps each path to its bytes, as Latin-1. */
export function releasedFiles(version) {
  const packed = readFileSync(new URL(`../released/${version}.json.br`, import.meta.url))
  const files: Record<string, string> = JSON.parse(brotliDecompressSync(packed).toString())
  return {
    bytes: (name) => Buffer.from(files[name], 'latin1'),
    /** A JSON file's content, without its version. */
    stored(name) {
      const { version: _version, ...content } = JSON.parse(Buffer.from(files[name], 'latin1').toString())
      return content
    },
    /** Writes what lies under `top` into `folder`, and returns that. */
    unpack(top, folder) {
      for (const [name, bytes] of Object.entries(files).filter(([name]) => name.startsWith(`${top}/`))) {
        const path = join(folder, name.slice(top.length))
        mkdirSync(dirname(path), { recursive: true })
        writeFileSync(path, bytes, 'latin1')
      }
      return folder
    },
  }
}
