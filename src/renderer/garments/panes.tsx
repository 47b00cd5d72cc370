/** The panes round the main one, which can be put away. */
import { PanelBottom, PanelLeft, PanelRight } from 'lucide-react'
import type { ReactNode } from 'react'
import { type Command, contributions, showPanel } from '../shell/define-plugin'
import { remember, remembered, useRemembered } from '../state/settings'
import { useCurrentGarment } from '../state/workspace'
import { Button, IconToggle } from '../ui/button'

const PANES = [
  { id: 'list', name: 'garment list', icon: PanelLeft, shortcut: 'Ctrl+B' },
  { id: 'bottom', name: 'bottom pane', icon: PanelBottom, shortcut: 'Ctrl+J' },
  { id: 'side', name: 'side pane', icon: PanelRight, shortcut: 'Ctrl+Alt+B' },
] as const

type Pane = (typeof PANES)[number]

const isHiddenAtFirst = (id: Pane['id']): boolean => id === 'bottom'

export function useIsHidden(id: Pane['id']): boolean {
  return useRemembered(`hidden:${id}`, isHiddenAtFirst(id))
}

export function togglePane(id: Pane['id']): void {
  remember('maximized', null)
  remember(`hidden:${id}`, !(remembered(`hidden:${id}`) ?? isHiddenAtFirst(id)))
}

export const paneCommands: Command[] = PANES.map(({ id, name, shortcut }) => ({
  ...{ id: `toggle.${id}`, label: `Show or hide the ${name}`, shortcut },
  ...{ menu: 'View', section: 'b-panes', run: () => togglePane(id) },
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
  return (
    <IconToggle icon={icon} label={`Show the ${name}`} isSelected={!useIsHidden(id)} onChange={() => togglePane(id)} />
  )
}

/** While the bottom pane is put away, its tabs wait in the status strip. */
export function HiddenTabs(): ReactNode {
  const isHidden = useIsHidden('bottom')
  const isOnShow = useRemembered('view', 'garments') === 'garments'
  if (!useCurrentGarment() || !isHidden || !isOnShow) return null
  return (
    <nav className="row hidden-tabs" aria-label="Bottom pane">
      {contributions((plugin) => plugin.panels)
        .filter(({ region }) => region === 'bottom')
        .map(({ id, title, icon }) => (
          <Button key={id} variant="quiet" icon={icon} onPress={() => showPanel(id)}>
            {title}
          </Button>
        ))}
    </nav>
  )
}
