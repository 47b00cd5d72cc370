/** Faults that the schema's types cannot see: unknown keys, unknown part names, unsafe names and mangled paths. */
import { fileNameFault } from '../../../shared/config/file-name'
import type { Finding } from '../../../shared/config/finding'
import { type JsonObject, type KeyPath, keysAt, valueAt } from '../../../shared/config/json'
import { BACKSLASH_FIX, isNoteKey } from '../../../shared/config/jsonc'
import { partReferences } from '../../../shared/config/part-references'
import { QC_MODES } from '../../../shared/config/qc'
import { entriesOf } from '../../../shared/config/shape'
import { didYouMean } from '../../core/names/nearest'
import { isPathEntry } from './paths'

/** Blocks in which a key that is ignored would drop a fix or disarm a gate. */
export const STRICT_BLOCKS: KeyPath = ['align', 'refit', 'parts', 'skin', 'expect']

/** The unknown keys of the strict blocks, which are errors, or those elsewhere, which are warnings. */
export function* unknownKeys(config: JsonObject, severity: 'error' | 'warning'): Generator<Finding> {
  const blocks = Object.entries(config).filter(([key]) => STRICT_BLOCKS.includes(key) === (severity === 'error'))
  for (const { path, shape, parent } of entriesOf(Object.fromEntries(blocks))) {
    // Keys in QC profiles are checked elsewhere, against the list of those that a profile may set.
    const isInProfile = path[0] === 'qc' && QC_MODES.some((mode) => mode === path[1])
    const key = String(path.at(-1))
    if (shape || parent.kind !== 'object' || isInProfile || (isNoteKey(key) && severity === 'warning')) continue
    const fix = isNoteKey(key) ? 'Write notes as // comments.' : didYouMean(key, Object.keys(parent.keys))
    yield { severity, path, message: `Unknown key "${key}"${severity === 'warning' ? ' has no effect' : ''}.`, fix }
  }
}

export function* unknownParts(config: JsonObject): Generator<Finding> {
  const parts = keysAt(config, ['parts'])
  // A parent may set limits for parts that only its children have.
  if (config.parts === undefined) return
  const known = new Set(parts)
  for (const [path, name] of partReferences(config)) {
    if (known.has(name)) continue
    yield { severity: 'error', path, message: `There is no part named "${name}".`, fix: didYouMean(name, parts) }
  }
}

/**
 * Finds keys that belong to the other type of part. A body shell without its `type` would be cloth, and take every
 * island that is left.
 */
export function* misplacedKeys(config: JsonObject): Generator<Finding> {
  for (const part of keysAt(config, ['parts'])) {
    const isShell = valueAt(config, ['parts', part, 'type']) === 'bodyshell'
    for (const key of isShell ? ['islands', 'groups', 'weights'] : ['band_z']) {
      const path = ['parts', part, key]
      if (valueAt(config, path) === undefined) continue
      const fix = 'Add "type": "bodyshell", or remove the band.'
      yield isShell
        ? { severity: 'warning', path, message: `A bodyshell is cut from the body, so "${key}" has no effect.` }
        : { severity: 'error', path, message: 'Only a bodyshell is cut by a band, and this part is cloth.', fix }
    }
  }
}

/** Finds values that would be unsafe as the file or folder names that they become. */
export function* unsafeNames(config: JsonObject): Generator<Finding> {
  const slots = keysAt(config, ['parts']).map((part) => ['parts', part, 'slot'])
  for (const path of [['name'], ['export', 'set'], ['export', 'gender'], ['verify', 'slug'], ...slots]) {
    const value = valueAt(config, path)
    const fault = typeof value === 'string' ? fileNameFault(value) : undefined
    if (!fault) continue
    const fix = 'It names a file or a folder: use letters, digits, _ and -.'
    yield { severity: 'error', path, message: `${JSON.stringify(value)} ${fault}.`, fix }
  }
}

/**
 * Finds paths with an unescaped backslash. `"textures\tartan.png"` is valid JSON, with a tab where the folder should
 * end.
 */
export function* mangledPaths(config: JsonObject): Generator<Finding> {
  for (const entry of entriesOf(config)) {
    if (!isPathEntry(entry)) continue
    for (const value of [entry.value].flat()) {
      const fault = typeof value === 'string' ? pathFault(value) : undefined
      if (fault) yield { severity: 'error', path: entry.path, ...fault }
    }
  }
}

function pathFault(path: string): Pick<Finding, 'message' | 'fix'> | undefined {
  if (/\p{Cc}/u.test(path)) {
    const message = `A single backslash in ${JSON.stringify(path)} has turned into a control character.`
    return { message, fix: BACKSLASH_FIX }
  }
  if (!/^\w{2,}:\/\//.test(path)) return undefined
  return { message: `"${path}" is an address, not a path.`, fix: 'Give a path on disk, relative to the workspace.' }
}
