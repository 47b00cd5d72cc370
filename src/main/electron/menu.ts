import { app, Menu, type MenuItemConstructorOptions } from 'electron'
import { MENUS, type MenuEntry, type MenuName, menuSections } from '../../shared/api/shell'

type Item = MenuItemConstructorOptions

/** The standard menu entries that the system handles, placed after the page's own. */
const SYSTEM_SECTIONS: Partial<Record<MenuName, Item[][]>> = {
  File: [[{ role: 'quit' }]],
  Edit: [[{ role: 'cut' }, { role: 'copy' }, { role: 'paste' }, { role: 'selectAll' }]],
  View: [
    [{ role: 'zoomIn', accelerator: 'CmdOrCtrl+=' }, { role: 'zoomOut' }, { role: 'resetZoom' }],
    [{ role: 'togglefullscreen' }, ...(app.isPackaged ? [] : [{ role: 'toggleDevTools' } as const])],
  ],
}

/** Builds the menu bar from the page's commands. The page handles their shortcuts, so here they are only shown. */
export function setApplicationMenu(entries: MenuEntry[], onCommand: (id: string) => void): void {
  const toItem = ({ id, label, shortcut, enabled }: MenuEntry): Item => ({
    id,
    label: label.replaceAll('&', '&&'),
    enabled,
    accelerator: shortcut?.replace('Ctrl', 'CmdOrCtrl'),
    registerAccelerator: false,
    click: () => onCommand(id),
  })
  const menus = MENUS.map((name): Item => {
    const own = menuSections(entries, name).map((section) => section.map(toItem))
    const sections = [...own, ...(SYSTEM_SECTIONS[name] ?? [])]
    return {
      label: `&${name}`,
      submenu: sections.flatMap((items) => [{ type: 'separator' } as Item, ...items]).slice(1),
    }
  })
  const appMenu: Item[] = process.platform === 'darwin' ? [{ role: 'appMenu' }] : []
  Menu.setApplicationMenu(Menu.buildFromTemplate([...appMenu, ...menus]))
}
