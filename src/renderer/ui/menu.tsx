import type { LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import * as Aria from 'react-aria-components'
import './menu.css'

interface MenuItem {
  label: string
  icon?: LucideIcon
  /** A shortcut, or other faint text at the right. */
  hint?: string
  isDisabled?: boolean
  onAction(): void
}

interface MenuProps extends Omit<Aria.MenuTriggerProps, 'children'> {
  sections: MenuItem[][]
  /** The button that opens it. */
  children: ReactNode
}

export function Menu({ sections, children, ...props }: MenuProps): ReactNode {
  const filled = sections.filter((items) => items.length > 0)
  return (
    <Aria.MenuTrigger {...props}>
      {children}
      <Aria.Popover className="popover" offset={3}>
        <Aria.Menu className="menu">
          {filled.map((items) => (
            <Aria.MenuSection key={items[0].label} className="menu-section">
              {items.map(({ label, icon: Icon, hint, ...item }) => (
                <Aria.MenuItem key={label + hint} {...item} className="menu-item" textValue={label}>
                  {Icon && <Icon className="muted" />}
                  <Aria.Text slot="label" className="grow ellipsis">
                    {label}
                  </Aria.Text>
                  {hint && <Aria.Keyboard className="ellipsis">{hint}</Aria.Keyboard>}
                </Aria.MenuItem>
              ))}
            </Aria.MenuSection>
          ))}
        </Aria.Menu>
      </Aria.Popover>
    </Aria.MenuTrigger>
  )
}

/** A small panel under the button inside it. */
export function Popover({
  label,
  button,
  children,
}: {
  label: string
  button: ReactNode
  children: ReactNode
}): ReactNode {
  return (
    <Aria.DialogTrigger>
      {button}
      <Aria.Popover className="popover" offset={4}>
        <Aria.Dialog aria-label={label} className="stack padded" style={{ outline: 'none' }}>
          {children}
        </Aria.Dialog>
      </Aria.Popover>
    </Aria.DialogTrigger>
  )
}
