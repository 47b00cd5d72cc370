import { defaultKeymap } from '@codemirror/commands'
import { bracketMatching, indentOnInput } from '@codemirror/language'
import { type Diagnostic, setDiagnostics } from '@codemirror/lint'
import { Annotation } from '@codemirror/state'
import { EditorView, keymap, type ViewUpdate } from '@codemirror/view'
import { applyEdits, type Edit } from 'jsonc-parser'
import type { ReactNode } from 'react'
import { lineEnding } from '../../shared/config/edit'
import { changeTo, createCodeView } from './code-view'
import { fileOffset, viewOffset, withPlainBreaks } from './line-endings'
import { type EditorState, setText, useConfigEditor } from './store'
import { usePanel } from './view-state'

const fromStore = Annotation.define<boolean>()

function onTyping({ docChanged, changes, transactions }: ViewUpdate): void {
  if (!docChanged || transactions.some((transaction) => transaction.annotation(fromStore))) return
  const { text } = useConfigEditor.getState()
  const edits: Edit[] = []
  changes.iterChanges((from, to, _newFrom, _newTo, inserted) => {
    const offset = fileOffset(text, from)
    const content = inserted.sliceString(0, inserted.length, lineEnding(text))
    edits.push({ offset, length: fileOffset(text, to) - offset, content })
  })
  setText(applyEdits(text, edits), 'text')
}

function diagnosticsOf({ findings, configPath, text }: EditorState): Diagnostic[] {
  return findings.flatMap(({ file, span, severity, message, fix = '' }) => {
    if (file !== configPath || !span) return []
    const [from, to] = [viewOffset(text, span.from), viewOffset(text, span.to)]
    return { from, to, severity: severity === 'error' ? 'error' : 'warning', message: `${message} ${fix}` } as const
  })
}

function follow(view: EditorView, state: EditorState, before?: EditorState): void {
  const text = state.text === before?.text ? undefined : withPlainBreaks(state.text)
  if (text !== undefined && text !== view.state.doc.toString()) {
    const changes = changeTo(view, text)
    const selection = before && { anchor: changes.from + changes.insert.length }
    view.dispatch({ changes, selection, scrollIntoView: Boolean(before), annotations: fromStore.of(true) })
  }
  if (state.findings !== before?.findings) view.dispatch(setDiagnostics(view.state, diagnosticsOf(state)))
}

function goToTarget(view: EditorView): void {
  const offset = usePanel.getState().target?.span?.from
  if (offset === undefined) return
  usePanel.setState({ target: undefined })
  view.dispatch({ selection: { anchor: viewOffset(useConfigEditor.getState().text, offset) }, scrollIntoView: true })
  view.focus()
}

/** Undo is the store's, so that one history covers typing here, the forms and the 3D view. */
function mount(parent: HTMLDivElement): () => void {
  const editing = [bracketMatching(), indentOnInput(), keymap.of(defaultKeymap), EditorView.lineWrapping]
  const view = createCodeView(parent, 'Config text', [...editing, EditorView.updateListener.of(onTyping)])
  follow(view, useConfigEditor.getState())
  goToTarget(view)
  const stops = [
    useConfigEditor.subscribe((state, before) => follow(view, state, before)),
    usePanel.subscribe(({ tab }) => tab === 'text' && goToTarget(view)),
  ]
  return () => {
    for (const stop of stops) stop()
    view.destroy()
  }
}

export function TextTab(): ReactNode {
  return <div className="config-code config-document" ref={mount} />
}
