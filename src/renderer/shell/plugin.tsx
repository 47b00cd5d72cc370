import { settingsClient, useTheme } from '../state/settings'
import { shellClient, useWorkspace, workspaceClient } from '../state/workspace'
import { showDialog } from '../ui/dialog'
import { definePlugin } from './define-plugin'
import { GeneralSettings } from './general-settings'
import { AboutDialog, ShortcutsDialog } from './help-dialogs'
import { PathPicker } from './path-picker'
import { showSettings } from './settings-dialog'

/** Moves the keyboard to the next or previous pane. */
function focusRegion(step: 1 | -1): void {
  const regions = [...document.querySelectorAll<HTMLElement>('.region')]
  const index = regions.findIndex((region) => region.contains(document.activeElement))
  regions
    .at((index + step) % regions.length)
    ?.querySelector<HTMLElement>('[role=tab][aria-selected=true], [role=treegrid], input, button')
    ?.focus()
}

const workspaceSection = { menu: 'File', section: 'b-workspace' } as const
const focusSection = { menu: 'View', section: 'c-focus' } as const
const helpSection = { menu: 'Help', section: 'help' } as const

export default definePlugin({
  settingsSections: [{ id: 'general', title: 'General', order: 10, component: GeneralSettings }],
  commands: [
    {
      ...workspaceSection,
      id: 'workspace.open',
      label: 'Open workspace…',
      shortcut: 'Ctrl+O',
      run: () => workspaceClient.choose(),
    },
    { ...workspaceSection, id: 'workspace.new', label: 'New workspace…', run: () => workspaceClient.create() },
    { ...workspaceSection, id: 'workspace.sample', label: 'Open the sample', run: () => workspaceClient.openSample() },
    {
      ...workspaceSection,
      id: 'workspace.close',
      label: 'Close workspace',
      isEnabled: () => useWorkspace.getState().workspace !== undefined,
      run: () => workspaceClient.close(),
    },
    {
      menu: 'File',
      section: 'z-settings',
      id: 'settings',
      label: 'Settings…',
      shortcut: 'Ctrl+,',
      run: () => showSettings(),
    },
    { ...focusSection, id: 'focus.next', label: 'Go to the next pane', shortcut: 'F6', run: () => focusRegion(1) },
    {
      ...focusSection,
      id: 'focus.previous',
      label: 'Go to the previous pane',
      shortcut: 'Shift+F6',
      run: () => focusRegion(-1),
    },
    {
      menu: 'View',
      section: 'd-theme',
      id: 'theme',
      label: 'Switch between dark and light',
      run: () => settingsClient.update({ theme: useTheme.getState() === 'dark' ? 'light' : 'dark' }),
    },
    {
      ...helpSection,
      id: 'help.shortcuts',
      label: 'Keyboard shortcuts',
      shortcut: 'F1',
      run: () => showDialog((close) => <ShortcutsDialog onClose={close} />),
    },
    {
      ...helpSection,
      id: 'help.about',
      label: 'About Garment Studio',
      run: () => showDialog((close) => <AboutDialog onClose={close} />),
    },
  ],
  start() {
    shellClient.on('pickRequested', (request) =>
      showDialog((close) => <PathPicker request={request} onClose={close} />),
    )
  },
})
