import type { LucideIcon } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import * as Aria from 'react-aria-components'
import './tabs.css'

interface Tab {
  id: string
  label: string
  icon?: LucideIcon
  badge?: ReactNode
  content: ReactNode
}

interface TabsProps {
  label: string
  tabs: Tab[]
  value: string
  onChange(id: string): void
  /** Controls at the right of the bar. */
  actions?: ReactNode
}

/** Fills its parent. A tab's content is made when it is first shown, and keeps its state after that. */
export function Tabs({ label, tabs, value, onChange, actions }: TabsProps): ReactNode {
  const [seen, setSeen] = useState([value])
  if (!seen.includes(value)) setSeen([...seen, value])
  return (
    <Aria.Tabs className="tabs fill" selectedKey={value} onSelectionChange={(id) => onChange(String(id))}>
      <div className="tab-bar">
        <Aria.TabList className="tab-list" aria-label={label}>
          {tabs.map(({ id, label, icon: Icon, badge }) => (
            <Aria.Tab key={id} id={id} className="tab">
              {Icon && <Icon />}
              {label}
              {badge}
            </Aria.Tab>
          ))}
        </Aria.TabList>
        {actions}
      </div>
      {tabs.map(({ id, content }) => (
        <Aria.TabPanel key={id} id={id} className="tab-panel fill" shouldForceMount={seen.includes(id)}>
          {content}
        </Aria.TabPanel>
      ))}
    </Aria.Tabs>
  )
}
