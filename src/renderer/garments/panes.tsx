/** The panes round the main one, which can be put away. */
import { PanelBottom, PanelLeft, PanelRight } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Command } from '../shell/define-plugin'
import { remember, remembered, useRemembered } from '../state/settings'
import { IconToggle } from '../ui/button'

const PANES = [
  { id: 'list', name: 'garment list', icon: PanelLeft, shortcut: 'Ctrl+B' },
  { id: 'bottom', name: 'bottom pane', icon: PanelBottom, shortcut: 'Ctrl+J' },
  { id: 'side', name: 'side pane', icon: PanelRight, shortcut: 'Ctrl+Alt+B' },
] as const

type Pane = (typeof PANES)[number]

/** In a lower window, in pixels, the bottom pane would leave the 3D view no room. */
const LOW_WINDOW = 560
const startedLow = innerHeight < LOW_WINDOW

const isHiddenAtFirst = (id: Pane['id']): boolean => id === 'bottom' && startedLow

export function useIsHidden(id: Pane['id']): boolean {
  return useRemembered(`hidden:${id}`, isHiddenAtFirst(id))
}

function toggle(id: Pane['id']): void {
  remember('maximized', null)
  remember(`hidden:${id}`, !(remembered(`hidden:${id}`) ?? isHiddenAtFirst(id)))
}

export const paneCommands: Command[] = PANES.map(({ id, name, shortcut }) => ({
  ...{ id: `toggle.${id}`, label: `Show or hide the ${name}`, shortcut },
  ...{ menu: 'View', section: 'b-panes', run: () => toggle(id) },
}))

export function PaneToggles(): ReactNode {
  return (
    <div className="row pane-toggles">
      {PANES.map((pane) => (
        <PaneToggle key={pane.id} pane={pane} />
      ))}
    </div>
  )
}

function PaneToggle({ pane: { id, name, icon } }: { pane: Pane }): ReactNode {
  return <IconToggle icon={icon} label={`Show the ${name}`} isSelected={!useIsHidden(id)} onChange={() => toggle(id)} />
}
