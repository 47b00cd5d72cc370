import { EditorState as CodeState, Compartment, type Text } from '@codemirror/state'
import { Decoration, type DecorationSet, EditorView } from '@codemirror/view'
import type { ReactNode } from 'react'
import { CopyButton, Segmented } from '../ui/button'
import { Badge } from '../ui/states'
import type { ChangedLines } from './changed-lines'
import { changeTo, createCodeView } from './code-view'
import { type EditorState, setMode, useConfigEditor } from './store'

const MODES = [
  { id: 'light', label: 'Light' },
  { id: 'deep', label: 'Deep' },
] as const

const marks = new Compartment()
const ADDED = Decoration.line({ class: 'config-line-changed' })
const REMOVED_ABOVE = Decoration.line({ class: 'config-line-removed' })

function decorate(doc: Text, changed?: ChangedLines): DecorationSet {
  const added = changed?.added.map((line) => ADDED.range(doc.line(line).from)) ?? []
  const removed = changed?.removedAbove.map((line) => REMOVED_ABOVE.range(doc.line(line).from)) ?? []
  return Decoration.set([...added, ...removed], true)
}

function follow(view: EditorView, { resolved, changed }: EditorState): void {
  const changes = view.state.changes(changeTo(view, resolved?.text ?? ''))
  const decorations = decorate(changes.apply(view.state.doc), changed)
  const firstChange = decorations.size > 0 ? [EditorView.scrollIntoView(decorations.iter().from, { yMargin: 40 })] : []
  view.dispatch({ changes, effects: [marks.reconfigure(EditorView.decorations.of(decorations)), ...firstChange] })
}

function mount(parent: HTMLDivElement): () => void {
  const view = createCodeView(parent, 'resolved.json', [CodeState.readOnly.of(true), marks.of([])])
  follow(view, useConfigEditor.getState())
  const stop = useConfigEditor.subscribe((state, before) => {
    if (state.resolved?.text !== before.resolved?.text) follow(view, state)
  })
  return () => {
    stop()
    view.destroy()
  }
}

/** `resolved.json` as a run would write it, with the lines that the last edit changed marked. */
export function PreviewPane(): ReactNode {
  const mode = useConfigEditor((state) => state.mode ?? state.resolved?.qcMode.mode ?? 'light')
  const isStale = useConfigEditor((state) => state.isResolvedStale)
  return (
    <div className="fill config-preview">
      <div className="toolbar">
        <strong className="ellipsis">resolved.json</strong>
        {isStale && <Badge tone="warn">Out of date</Badge>}
        <span className="grow" />
        <Segmented label="QC mode of the preview" options={MODES} value={mode} onChange={setMode} />
        <CopyButton label="Copy resolved.json" text={() => useConfigEditor.getState().resolved?.text ?? ''} />
      </div>
      <div className="config-code" ref={mount} />
    </div>
  )
}
