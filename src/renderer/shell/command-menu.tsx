import type { ReactNode } from 'react'
import type { MenuTriggerProps } from 'react-aria-components'
import { type MenuName, menuSections } from '../../shared/api/shell'
import { Menu } from '../ui/menu'
import { runCommand, useMenuEntries } from './commands'

/** Menus of the menu bar, opened by a button in the page. */
export function CommandMenu({ menus, ...trigger }: MenuTriggerProps & { menus: MenuName[] }): ReactNode {
  const entries = useMenuEntries()
  const sections = menus
    .flatMap((name) => menuSections(entries, name))
    .map((section) =>
      section.map(({ id, label, shortcut, enabled }) => {
        return { label, hint: shortcut, isDisabled: !enabled, onAction: () => runCommand(id) }
      }),
    )
  return <Menu sections={sections} {...trigger} />
}
