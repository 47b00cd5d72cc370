import { type ReactNode, useState } from 'react'
import { Dialog, showDialog } from '../ui/dialog'
import { Boundary } from '../ui/states'
import { Tabs } from '../ui/tabs'
import { contributions } from './define-plugin'

export function showSettings(sectionId = 'general'): void {
  showDialog((close) => <SettingsDialog first={sectionId} onClose={close} />)
}

function SettingsDialog({ first, onClose }: { first: string; onClose(): void }): ReactNode {
  const [section, setSection] = useState(first)
  const tabs = contributions((plugin) => plugin.settingsSections).map(({ id, title, component: Section }) => ({
    id,
    label: title,
    content: (
      <div className="scroll stack">
        <Boundary name={title}>
          <Section />
        </Boundary>
      </div>
    ),
  }))
  return (
    <Dialog title="Settings" width={620} onClose={onClose}>
      <div className="settings-body">
        <Tabs label="Settings" tabs={tabs} value={section} onChange={setSection} />
      </div>
    </Dialog>
  )
}
