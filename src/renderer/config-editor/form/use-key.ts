import { useMemo } from 'react'
import type { Finding } from '../../../shared/config/finding'
import { type KeyPath, startsWith } from '../../../shared/config/json'
import { type Origin, originOf } from '../../../shared/config/origin'
import { type EditorState, useConfigEditor } from '../store'

/** Draws again only when the selected data differs in content, so that a keystroke redraws one field alone. */
export function useEditorData<Data>(select: (state: EditorState) => Data): Data {
  const json = useConfigEditor((state) => JSON.stringify({ data: select(state) }))
  return useMemo(() => JSON.parse(json).data, [json])
}

export function originIn({ layers, resolved }: EditorState, path: KeyPath): Origin {
  return layers ? originOf(layers, path, resolved?.qcMode) : { from: 'unset' }
}

type KeyFinding = Pick<Finding, 'severity' | 'message' | 'fix' | 'path'>

/** The faults at a key or under it, without their lines, which every edit moves. */
export function faultsIn({ findings }: EditorState, path: KeyPath): KeyFinding[] {
  const own = findings.filter((finding) => startsWith(finding.path, path))
  return own.map(({ severity, message, fix, path }) => ({ severity, message, fix, path }))
}
