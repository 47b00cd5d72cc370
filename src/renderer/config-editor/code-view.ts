/** What the text tab and the preview share of CodeMirror: the language, the look and the life of a view. */
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language'
import { search, searchKeymap } from '@codemirror/search'
import type { Extension } from '@codemirror/state'
import { EditorView, keymap, lineNumbers } from '@codemirror/view'
import { tags } from '@lezer/highlight'
import { jsonc } from '@shopify/lang-jsonc'

const highlighting = HighlightStyle.define([
  { tag: tags.propertyName, color: 'var(--text)' },
  { tag: tags.string, color: 'var(--good)' },
  { tag: [tags.number, tags.bool, tags.null], color: 'var(--accent)' },
  { tag: [tags.comment, tags.separator, tags.bracket], color: 'var(--text-muted)' },
])

const panel = { background: 'var(--bg-raised)', color: 'var(--text)', border: '1px solid var(--border)' }
const control = { ...panel, borderColor: 'var(--border-strong)', borderRadius: 'var(--radius)', fontSize: 'inherit' }

const theme = EditorView.theme({
  '&': { height: '100%', fontSize: 'var(--text-small)' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'var(--font-mono)', lineHeight: '1.55' },
  '.cm-content': { caretColor: 'var(--text)', userSelect: 'text' },
  '.cm-scroller .cm-content:focus-visible': { outline: 'none' },
  '.cm-gutters': { background: 'var(--bg-sunken)', color: 'var(--text-muted)', border: 'none' },
  '.cm-panels, .cm-tooltip': panel,
  '.cm-textfield, .cm-button': control,
  '.cm-panel.cm-search [name=close]': { color: 'var(--text)' },
  '.cm-searchMatch': { background: 'color-mix(in srgb, var(--warn) 25%, transparent)' },
})

export function createCodeView(parent: HTMLElement, label: string, extensions: Extension[]): EditorView {
  return new EditorView({
    parent,
    extensions: [
      ...[jsonc(), syntaxHighlighting(highlighting), theme, lineNumbers(), search(), keymap.of(searchKeymap)],
      EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
      ...extensions,
    ],
  })
}

/** Replaces only the stretch that differs, so that the cursor and the scroll position stay. */
export function changeTo(view: EditorView, text: string): { from: number; to: number; insert: string } {
  const old = view.state.doc.toString()
  const shorter = Math.min(old.length, text.length)
  let [head, tail] = [0, 0]
  while (head < shorter && old[head] === text[head]) head++
  while (tail < shorter - head && old[old.length - 1 - tail] === text[text.length - 1 - tail]) tail++
  return { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) }
}
