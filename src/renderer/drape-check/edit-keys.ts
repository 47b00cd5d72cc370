import type { Json, KeyPath } from '../../shared/config/json'
import { parseJsonc } from '../../shared/config/jsonc'
import { layersOf, withEdit } from '../../shared/config/origin'
import { change, useConfigEditor } from '../config-editor/store'
import { showError } from '../ui/toasts'

/** Sets several keys of one block, as one step of undo. */
export function editKeys(block: KeyPath, values: Record<string, Json | undefined>): void {
  const parents = useConfigEditor.getState().resolved?.parents ?? []
  const set = (text: string, [key, value]: [string, Json | undefined]): string =>
    withEdit(text, layersOf(parseJsonc(text, ''), parents), [...block, key], value)
  try {
    change((text) => Object.entries(values).reduce(set, text))
  } catch (error) {
    showError(error)
  }
}
