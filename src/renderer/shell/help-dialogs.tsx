import { Fragment, type ReactNode } from 'react'
import { useLoaded } from '../api/use-loaded'
import { shellClient } from '../state/workspace'
import { Dialog } from '../ui/dialog'
import { useMenuEntries } from './commands'

export function ShortcutsDialog({ onClose }: { onClose(): void }): ReactNode {
  const entries = useMenuEntries().filter((entry) => entry.shortcut)
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <dl className="facts">
        {entries
          .toSorted((a, b) => a.menu.localeCompare(b.menu))
          .map(({ id, label, shortcut }) => (
            <Fragment key={id}>
              <dt>{shortcut}</dt>
              <dd>{label.replace('…', '')}</dd>
            </Fragment>
          ))}
      </dl>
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
