import { SlidersHorizontal } from 'lucide-react'
import { lazy, type ReactNode } from 'react'
import { InputError } from '../../shared/errors'
import { definePlugin, showPanel } from '../shell/define-plugin'
import { onSaveEdits } from '../state/unsaved'
import { currentGarment, useWorkspace } from '../state/workspace'
import { discardEdits, openConfig, redo, reload, save, undo, useConfigEditor } from './store'

const PANEL = 'config'
const editor = useConfigEditor.getState

function UnsavedBadge(): ReactNode {
  return (
    useConfigEditor((state) => state.isDirty) && (
      <span className="status-dot" data-tone="accent" role="img" aria-label="Unsaved" title="Unsaved" />
    )
  )
}

/** A text box of another panel keeps its own history. */
function stepHistory(command: 'undo' | 'redo'): void {
  const isTypingElsewhere = document.activeElement?.matches(':is(input, textarea):not(.config-document *)')
  if (isTypingElsewhere) document.execCommand(command)
  else if (command === 'undo') undo()
  else redo()
}

async function saveOrAsk(): Promise<boolean> {
  const isSaved = await save()
  if (!isSaved) showPanel(PANEL)
  return isSaved
}

async function saveOrRefuse(): Promise<void> {
  if (await saveOrAsk()) return
  throw new InputError({ message: 'The config has changed on disk.', fix: 'Choose which version to keep.' })
}

function followCurrentGarment(): void {
  let seenRevision: number | undefined
  useWorkspace.subscribe(() => {
    const garment = currentGarment()
    if (garment?.configPath !== editor().configPath) void openConfig(garment?.configPath)
    else if (garment?.revision !== seenRevision) void reload()
    seenRevision = garment?.revision
  })
}

const saving = { menu: 'File', section: 'c-save', isEnabled: () => editor().isDirty } as const
const history = { menu: 'Edit', section: 'a-history' } as const

export default definePlugin({
  panels: [
    {
      id: PANEL,
      title: 'Config',
      icon: SlidersHorizontal,
      region: 'side',
      order: 10,
      component: lazy(async () => ({ default: (await import('./config-panel')).ConfigPanel })),
      badge: UnsavedBadge,
    },
  ],
  commands: [
    { ...saving, id: 'config.save', label: 'Save config', shortcut: 'Ctrl+S', run: saveOrAsk },
    { ...saving, id: 'config.discard', label: 'Discard unsaved edits', run: discardEdits },
    {
      ...history,
      id: 'config.undo',
      label: 'Undo',
      shortcut: 'Ctrl+Z',
      isEnabled: () => editor().past.length > 0,
      run: () => stepHistory('undo'),
    },
    {
      ...history,
      id: 'config.redo',
      label: 'Redo',
      shortcut: 'Ctrl+Y',
      isEnabled: () => editor().future.length > 0,
      run: () => stepHistory('redo'),
    },
  ],
  stores: [useConfigEditor],
  start() {
    followCurrentGarment()
    onSaveEdits(saveOrRefuse)
  },
})
