import { Maximize2, Minimize2, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { contributions, type DockRegion, type GarmentProps } from '../shell/define-plugin'
import { remember, useRemembered } from '../state/settings'
import { IconButton } from '../ui/button'
import { Boundary } from '../ui/states'
import { Tabs } from '../ui/tabs'
import { togglePane } from './panes'

const NAMES: Record<DockRegion, string> = { center: 'Main pane', side: 'Side pane', bottom: 'Bottom pane' }

/** The tabs that plugins have put in one region. */
export function RegionTabs({ region, garment }: GarmentProps & { region: DockRegion }): ReactNode {
  const panels = contributions((plugin) => plugin.panels).filter((panel) => panel.region === region)
  const wanted = useRemembered(`tab:${region}`, '')
  const isMaximized = useRemembered<DockRegion | null>('maximized', null) === region
  const tabs = panels.map(({ id, title, icon, component: Panel, badge: PanelBadge }) => ({
    id,
    label: title,
    icon,
    badge: PanelBadge && <PanelBadge garment={garment} />,
    content: (
      <Boundary name={title} resetKey={garment.configPath}>
        <Panel garment={garment} />
      </Boundary>
    ),
  }))
  return (
    <section className="region fill" aria-label={NAMES[region]}>
      <Tabs
        label={NAMES[region]}
        tabs={tabs}
        value={(panels.find(({ id }) => id === wanted) ?? panels[0])?.id}
        onChange={(id) => remember(`tab:${region}`, id)}
        actions={
          <>
            <IconButton
              icon={isMaximized ? Minimize2 : Maximize2}
              label={isMaximized ? 'Show all panes' : `Enlarge the ${NAMES[region].toLowerCase()}`}
              onPress={() => remember('maximized', isMaximized ? null : region)}
            />
            {region === 'bottom' && (
              <IconButton icon={X} label="Put the bottom pane away" onPress={() => togglePane('bottom')} />
            )}
          </>
        }
      />
    </section>
  )
}
