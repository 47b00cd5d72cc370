import type { Json, KeyPath } from '../../shared/config/json'
import { withEdit } from '../../shared/config/origin'
import { change } from '../config-editor/store'
import { showError } from '../ui/toasts'

export interface ConfigEdit {
  path: KeyPath
  value: Json | undefined
}

/** Changes the unsaved config as one undoable step. If it cannot, it says why and returns false. */
export function applyEdits(edits: ConfigEdit[]): boolean {
  try {
    change((text, layers) => edits.reduce((edited, { path, value }) => withEdit(edited, layers, path, value), text))
    return true
  } catch (error) {
    showError(error)
    return false
  }
}
