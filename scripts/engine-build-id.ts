import { createHash } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

/** A hash of the engine's source. It is part of every cache key, so that a new engine never trusts an old result. */
export function engineBuildId(): string {
  const hash = createHash('sha256')
  for (const folder of ['src/engine', 'src/shared']) {
    const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.ts'))
    for (const file of files.map((name) => name.replaceAll('\\', '/')).sort())
      hash.update(readFileSync(join(folder, file)))
  }
  return hash.digest('hex').slice(0, 16)
}
