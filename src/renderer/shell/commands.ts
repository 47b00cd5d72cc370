/** Connects the plugins' commands to the keyboard and to the menu bar. */
import { create } from 'zustand'
import type { MenuEntry } from '../../shared/api/shell'
import { isDesktop } from '../api/transport'
import { currentGarment, shellClient, useWorkspace } from '../state/workspace'
import { isDialogOpen } from '../ui/dialog'
import { type Command, contributions, type DockRegion, plugins, showPanel } from './define-plugin'

export const useMenuEntries = create<MenuEntry[]>(() => [])

/** Each panel has a command of its own, and the first nine have a number key. */
function panelCommands(): Command[] {
  const regions: DockRegion[] = ['center', 'side', 'bottom']
  return contributions((plugin) => plugin.panels)
    .sort((a, b) => regions.indexOf(a.region) - regions.indexOf(b.region))
    .map(({ id, title }, index) => ({
      id: `panel.${id}`,
      label: title,
      menu: 'View',
      section: 'a-panels',
      shortcut: index < 9 ? `Ctrl+${index + 1}` : undefined,
      isEnabled: () => currentGarment() !== undefined,
      run: () => showPanel(id),
    }))
}

function allCommands(): Command[] {
  return [...panelCommands(), ...plugins().flatMap((plugin) => plugin.commands ?? [])].sort((a, b) =>
    a.section.localeCompare(b.section),
  )
}

export function runCommand(id: string): void {
  const command = allCommands().find((candidate) => candidate.id === id)
  if (command && command.isEnabled?.() !== false && !isDialogOpen()) command.run()
}

function shortcutOf(event: KeyboardEvent): string {
  // The digit row types other signs on many layouts, so digits go by position.
  const key = event.code.match(/^Digit(\d)$/)?.[1] ?? event.key
  const held = [(event.ctrlKey || event.metaKey) && 'Ctrl', event.altKey && 'Alt', event.shiftKey && 'Shift']
  return [...held.filter(Boolean), key].join('+').toLowerCase()
}

function onKeyDown(event: KeyboardEvent): void {
  if (event.defaultPrevented || isDialogOpen()) return
  const shortcut = shortcutOf(event)
  const command = allCommands().find((candidate) => candidate.shortcut?.toLowerCase() === shortcut)
  if (!command) return
  // A disabled Undo leaves the key to the focused field, but a disabled F5 must not reload a browser's page.
  if (command.isEnabled?.() !== false || command.menu !== 'Edit') event.preventDefault()
  runCommand(command.id)
}

function refreshMenus(): void {
  const entries = allCommands().map(({ id, label, menu, section, shortcut, isEnabled }) => {
    return { id, label, menu, section, shortcut, enabled: isEnabled?.() ?? true }
  })
  if (JSON.stringify(entries) === JSON.stringify(useMenuEntries.getState())) return
  useMenuEntries.setState(entries, true)
  if (isDesktop) void shellClient.setMenu(entries)
}

export function startCommands(): void {
  window.addEventListener('keydown', onKeyDown)
  shellClient.on('command', runCommand)
  for (const store of [useWorkspace, ...plugins().flatMap((plugin) => plugin.stores ?? [])])
    store.subscribe(refreshMenus)
  refreshMenus()
}
