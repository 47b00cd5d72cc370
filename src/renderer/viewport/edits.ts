import type { Json, KeyPath } from '../../shared/config/json'
import { withEdit, withRemoval } from '../../shared/config/origin'
import { change } from '../config-editor/store'
import { showError } from '../ui/toasts'

export interface ConfigEdit {
  path: KeyPath
  /** Without one, the key is taken away, even if a parent config has it. */
  value: Json | undefined
}

/** Changes the unsaved config as one undoable step. If it cannot, it says why and returns false. */
export function applyEdits(edits: ConfigEdit[]): boolean {
  try {
    change((text, layers) =>
      edits.reduce(
        (edited, { path, value }) =>
          value === undefined ? withRemoval(edited, layers, path) : withEdit(edited, layers, path, value),
        text,
      ),
    )
    return true
  } catch (error) {
    showError(error)
    return false
  }
}
