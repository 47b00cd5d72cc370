import { useMemo } from 'react'
import { type FieldState, fieldState, withFieldEdit } from '../../../shared/config/field-edits'
import type { Finding } from '../../../shared/config/finding'
import { type Json, type KeyPath, startsWith } from '../../../shared/config/json'
import { change, type EditorState, useConfigEditor } from '../store'

/** Draws again only when the selected data differs in content, so that a keystroke redraws one field alone. */
export function useEditorData<Data>(select: (state: EditorState) => Data): Data {
  const json = useConfigEditor((state) => JSON.stringify({ data: select(state) }))
  return useMemo(() => JSON.parse(json).data, [json])
}

export function fieldIn({ layers }: EditorState, path: KeyPath): FieldState {
  return layers ? fieldState(layers, path) : { from: 'unset' }
}

/** Sets a field in this file; `undefined` resets it. Quick changes to one field are undone together. */
export function setField(path: KeyPath, value: Json | undefined, isTyping = value !== undefined): void {
  change((text, layers) => withFieldEdit(text, layers, path, value), isTyping ? JSON.stringify(path) : undefined)
}

type KeyFinding = Pick<Finding, 'severity' | 'message' | 'fix' | 'path'>

/** The faults at a key or under it, without their lines, which every edit moves. */
export function faultsIn({ findings }: EditorState, path: KeyPath): KeyFinding[] {
  const own = findings.filter((finding) => startsWith(finding.path, path))
  return own.map(({ severity, message, fix, path }) => ({ severity, message, fix, path }))
}
