import { Shirt } from 'lucide-react'
import type { ReactNode } from 'react'
import { flushSync } from 'react-dom'
import type { GarmentEntry } from '../../shared/api/garments'
import { type Command, definePlugin } from '../shell/define-plugin'
import { remember } from '../state/settings'
import { currentGarment, shellClient, useWorkspace } from '../state/workspace'
import { showDialog } from '../ui/dialog'
import { NameDialog } from './garment-dialogs'
import { searchInput } from './garment-list'
import { GarmentsView } from './garments-view'
import { PaneToggles, paneCommands } from './panes'
import { RestoreDialog, TrashDialog } from './trash-dialogs'

type Wording = Pick<Command, 'id' | 'label' | 'shortcut'>

function garmentCommand(wording: Wording, act: (garment: GarmentEntry) => unknown): Command {
  const run = (): unknown => act(currentGarment() as GarmentEntry)
  return { ...wording, menu: 'Garment', section: 'm-files', isEnabled: () => Boolean(currentGarment()), run }
}

function dialogCommand(wording: Wording, dialog: (garment: GarmentEntry, close: () => void) => ReactNode): Command {
  return garmentCommand(wording, (garment) => showDialog((close) => dialog(garment, close)))
}

function findGarment(): void {
  flushSync(() => {
    remember('view', 'garments')
    remember('hidden:list', false)
  })
  searchInput.current?.select()
}

export default definePlugin({
  views: [{ id: 'garments', title: 'Garments', icon: Shirt, order: 10, component: GarmentsView, actions: PaneToggles }],
  commands: [
    dialogCommand({ id: 'garment.variant', label: 'New variant…' }, (garment, close) => (
      <NameDialog action="variant" garment={garment} onClose={close} />
    )),
    dialogCommand({ id: 'garment.duplicate', label: 'Duplicate…', shortcut: 'Ctrl+D' }, (garment, close) => (
      <NameDialog action="duplicate" garment={garment} onClose={close} />
    )),
    dialogCommand({ id: 'garment.rename', label: 'Rename…', shortcut: 'F2' }, (garment, close) => (
      <NameDialog action="rename" garment={garment} onClose={close} />
    )),
    garmentCommand({ id: 'garment.reveal', label: 'Show in folder' }, ({ configPath }) =>
      shellClient.reveal({ path: configPath }),
    ),
    dialogCommand({ id: 'garment.trash', label: 'Move to trash…' }, (garment, close) => (
      <TrashDialog garment={garment} onClose={close} />
    )),
    {
      id: 'garment.restore',
      label: 'Restore from trash…',
      menu: 'Garment',
      section: 'm-files',
      isEnabled: () => Boolean(useWorkspace.getState().workspace),
      run: () => showDialog((close) => <RestoreDialog onClose={close} />),
    },
    {
      id: 'garment.find',
      label: 'Find a garment',
      menu: 'Edit',
      section: 'z-find',
      shortcut: 'Ctrl+P',
      run: findGarment,
    },
    ...paneCommands,
  ],
})
