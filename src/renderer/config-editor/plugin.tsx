import { SlidersHorizontal } from 'lucide-react'
import { lazy, type ReactNode } from 'react'
import { InputError } from '../../shared/errors'
import { definePlugin, showPanel } from '../shell/define-plugin'
import { loadKept, onSaveEdits, saveEdits, useKept } from '../state/unsaved'
import { currentGarment, selectGarment, useWorkspace } from '../state/workspace'
import { fileName } from '../ui/format'
import { clearErrors } from '../ui/toasts'
import { discardEdits, inTurn, openConfig, redo, reload, save, saveConfig, undo, useConfigEditor } from './store'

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

/** Saves every config's edits, or one's. It stops at a config that cannot be saved, and shows that one. */
async function saveAll(only?: string): Promise<void> {
  clearErrors()
  const kept = await inTurn(loadKept)
  const { configPath: open, isDirty } = editor()
  const unsaved = kept.filter(({ isUnsaved }) => isUnsaved).map(({ configPath }) => configPath)
  for (const configPath of new Set([...(open && isDirty ? [open] : []), ...unsaved])) {
    if (only && configPath !== only) continue
    try {
      if (await saveConfig(configPath)) continue
      const message = `${fileName(configPath)} has changed on disk, where you have unsaved edits.`
      throw new InputError({ message, fix: 'Choose which to keep.' })
    } catch (error) {
      if (configPath !== editor().configPath) selectGarment(configPath)
      showPanel(PANEL)
      throw error
    }
  }
}

const pathsOf = (garments?: ReadonlyMap<string, unknown>): string => JSON.stringify([...(garments?.keys() ?? [])])

function followGarments(): void {
  let seenRevision: number | undefined
  useWorkspace.subscribe(({ garments }, before) => {
    const hasOtherConfigs = garments !== before.garments && pathsOf(garments) !== pathsOf(before.garments)
    // This goes before the config is opened, since it is what gives a renamed one its draft back.
    if (garments && hasOtherConfigs) void inTurn(loadKept)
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
    {
      ...saving,
      id: 'config.saveAll',
      label: 'Save all configs',
      shortcut: 'Ctrl+Shift+S',
      isEnabled: () => Object.values(useKept.getState()).some((kept) => kept?.isUnsaved),
      run: () => saveEdits(),
    },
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
  stores: [useConfigEditor, useKept],
  start() {
    followGarments()
    onSaveEdits(saveAll)
  },
})
