import { ChevronDown, Folder, FolderOpen, FolderPlus, Settings, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { MENUS } from '../../shared/api/shell'
import type { WorkspaceInfo } from '../../shared/api/workspace'
import { isDesktop } from '../api/transport'
import iconUrl from '../icon.svg'
import { remember, useSettings } from '../state/settings'
import { useWorkspace, workspaceClient } from '../state/workspace'
import { Button, IconButton } from '../ui/button'
import { Menu } from '../ui/menu'
import { CommandMenu } from './command-menu'
import { useMenuEntries } from './commands'
import { contributions } from './define-plugin'
import { showSettings } from './settings-dialog'

export function TopBar({ viewId }: { viewId: string }): ReactNode {
  const workspace = useWorkspace((state) => state.workspace)
  const views = contributions((plugin) => plugin.views)
  const Actions = views.find(({ id }) => id === viewId)?.actions
  return (
    <header className="top-bar">
      <img src={iconUrl} width={20} height={20} alt="" />
      {workspace ? <WorkspaceMenu workspace={workspace} /> : <strong>Garment Studio</strong>}
      {workspace && views.length > 1 && (
        <nav className="row" aria-label="Views">
          <span className="top-bar-divider" />
          {views.map(({ id, title, icon }) => (
            <Button
              key={id}
              variant="quiet"
              icon={icon}
              aria-current={id === viewId ? 'page' : undefined}
              onPress={() => remember('view', id)}
            >
              {title}
            </Button>
          ))}
        </nav>
      )}
      <span className="grow" />
      {!isDesktop && <PageMenus />}
      {workspace && Actions && <Actions />}
      <IconButton icon={Settings} label="Settings" onPress={() => showSettings()} />
    </header>
  )
}

function WorkspaceMenu({ workspace }: { workspace: WorkspaceInfo }): ReactNode {
  const recents = useSettings((settings) => settings.recentWorkspaces).filter((folder) => folder !== workspace.folder)
  const sections = [
    recents.map((folder) => ({ label: folder, icon: Folder, onAction: () => workspaceClient.openRecent({ folder }) })),
    [
      { label: 'Open workspace…', icon: FolderOpen, onAction: () => workspaceClient.choose() },
      { label: 'New workspace…', icon: FolderPlus, onAction: () => workspaceClient.create() },
      { label: 'Close workspace', icon: X, onAction: () => workspaceClient.close() },
    ],
  ]
  return (
    <Menu sections={sections}>
      <Button variant="quiet" className="workspace-button">
        <span className="ellipsis">{workspace.name}</span>
        <ChevronDown className="muted" />
      </Button>
    </Menu>
  )
}

/** The menu bar, for a browser, which has none of ours. */
function PageMenus(): ReactNode {
  const entries = useMenuEntries()
  return MENUS.filter((name) => entries.some((entry) => entry.menu === name)).map((name) => (
    <CommandMenu key={name} menus={[name]}>
      <Button variant="quiet">{name}</Button>
    </CommandMenu>
  ))
}
