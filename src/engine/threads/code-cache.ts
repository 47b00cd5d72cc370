/**
 * Keeps V8's bytecode for the built chunks between commands, which saves a run about a tenth of its time. Node's own
 * compile cache needs Node 22. The files are disposable: one that does not match is passed over and written again.
 */
import { createHash } from 'node:crypto'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createRequire, Module } from 'node:module'
import { basename, dirname } from 'node:path'
import { cachedDataVersionTag } from 'node:v8'
import { Script } from 'node:vm'
import { builtPath } from '../package-paths'
import { userCachePath } from '../settings/user-data'

const CHECKSUM_BYTES = 32
/** Only functions that have run are kept, and a thread that was done sooner than this has run few. */
const REAL_WORK_MS = 150

const unsaved = new Map<string, { script: Script; source: Buffer }>()
let startedAt = 0

/** From now on this thread loads chunks through the cache. Each `role` has files of its own. */
export function loadThroughCodeCache(role: string): void {
  startedAt = performance.now()
  const loaders = createRequire(import.meta.url).extensions
  const loadPlainly = loaders['.js']
  loaders['.js'] = (module, filename) => {
    const source = dirname(filename) === builtPath('main') && readFileSync(filename)
    // A script made from cached bytecode cannot import an ES module.
    if (!source || source.includes('import("')) return loadPlainly(module, filename)
    // Without its hash, a chunk's name is the same in the next release, whose file then replaces this one.
    const chunk = basename(filename).replace(/-[\w-]{8}\.js$/, '')
    const file = userCachePath('code', `${role}-${chunk}-${cachedDataVersionTag()}.bin`)
    const script = new Script(Module.wrap(source.toString()), { filename, cachedData: readBytecode(file, source) })
    if (script.cachedDataRejected !== false) unsaved.set(file, { script, source })
    script.runInThisContext()(module.exports, createRequire(filename), module, filename, dirname(filename))
  }
}

export function saveCodeCache(): void {
  if (performance.now() - startedAt < REAL_WORK_MS) return
  for (const [file, { script, source }] of unsaved) {
    const bytecode = script.createCachedData()
    try {
      mkdirSync(dirname(file), { recursive: true })
      writeFileSync(file, Buffer.concat([checksum(bytecode, source), bytecode]))
    } catch {
      // A folder that cannot be written costs only time.
    }
  }
  unsaved.clear()
}

function readBytecode(file: string, source: Buffer): Buffer | undefined {
  try {
    const bytes = readFileSync(file)
    const bytecode = bytes.subarray(CHECKSUM_BYTES)
    return checksum(bytecode, source).equals(bytes.subarray(0, CHECKSUM_BYTES)) ? bytecode : undefined
  } catch {
    return undefined
  }
}

/** V8 trusts the bytecode and checks only the length of its source, so this covers both. */
function checksum(bytecode: Buffer, source: Buffer): Buffer {
  return createHash('sha256').update(source).update(bytecode).digest()
}
