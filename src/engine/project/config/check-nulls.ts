import type { Finding } from '../../../shared/config/finding'
import { type JsonObject, keysAt, valueAt } from '../../../shared/config/json'
import { isNoteKey } from '../../../shared/config/jsonc'
import { type Entry, entriesOf, isBlock } from '../../../shared/config/shape'
import { didYouMean } from '../../core/names/nearest'
import type { ConfigFile } from './chain'
import { STRICT_BLOCKS } from './check-keys'

/**
 * Finds misleading nulls. `null` removes an inherited key. If there is none to remove, it is refused when a default
 * would silently apply, or when its name is mistyped and the key that was meant would stay.
 */
export function* idleNulls(authored: JsonObject, chain: ConfigFile[]): Generator<Finding> {
  for (const entry of entriesOf(authored)) {
    const { path, value, parent } = entry
    if (value !== null || parent.kind === 'list' || !STRICT_BLOCKS.includes(path[0])) continue
    const isInherited = chain.some(({ json }) => (valueAt(json, path) ?? null) !== null)
    const fault = isInherited || isNoteKey(String(path.at(-1))) ? undefined : nullFault(entry, authored)
    if (fault) yield { severity: 'error', path, ...fault }
  }
}

function nullFault({ path, shape, parent }: Entry, authored: JsonObject): Pick<Finding, 'message' | 'fix'> | undefined {
  const key = String(path.at(-1))
  if (!shape || parent.kind === 'record') {
    const given = keysAt(authored, path.slice(0, -1)).filter((other) => other !== key)
    return { message: `No parent config has "${key}" for null to take away.`, fix: didYouMean(key, given) }
  }
  const standIn = JSON.stringify(shape.default)
  if (standIn === undefined || standIn === '[]' || isBlock(shape)) return undefined
  return {
    message: `null is not a value, and no parent config has "${key}" for it to take away.`,
    fix: `Give a value, or leave the key out for the default, ${standIn}.`,
  }
}
