import type { ReactNode } from 'react'
import { MENUS } from '../../shared/api/shell'
import { useLoaded } from '../api/use-loaded'
import { shellClient } from '../state/workspace'
import { Dialog } from '../ui/dialog'
import { CAMERA_HELP } from '../viewport/use-camera'
import { useMenuEntries } from './commands'

export function ShortcutsDialog({ onClose }: { onClose(): void }): ReactNode {
  const entries = useMenuEntries().filter((entry) => entry.shortcut)
  return (
    <Dialog title="Keyboard shortcuts" width={780} onClose={onClose}>
      <div className="shortcuts">
        {MENUS.map((menu) => (
          <section key={menu}>
            <h3 className="eyebrow">{menu}</h3>
            <dl>
              {entries
                .filter((entry) => entry.menu === menu)
                .map(({ id, label, shortcut }) => (
                  <div key={id} className="row">
                    <dt className="grow">{label.replace('…', '')}</dt>
                    <dd className="muted small">{shortcut}</dd>
                  </div>
                ))}
            </dl>
          </section>
        ))}
      </div>
      <p className="muted small">In the 3D view: {CAMERA_HELP}</p>
    </Dialog>
  )
}

export function AboutDialog({ onClose }: { onClose(): void }): ReactNode {
  const { value } = useLoaded(() => shellClient.about(), 'about')
  return (
    <Dialog title="About Garment Studio" onClose={onClose}>
      <p className="selectable">Version {value?.version}</p>
      <p className="muted">Free software under the MIT licence. It collects nothing about you or your work.</p>
    </Dialog>
  )
}
