import { FolderOpen, Undo2 } from 'lucide-react'
import type { ReactNode } from 'react'
import type { TrashedGarment } from '../../shared/api/garments'
import { useAction } from '../api/use-action'
import { useLoaded } from '../api/use-loaded'
import type { GarmentProps } from '../shell/define-plugin'
import { garmentsClient, selectGarment, shellClient, useWorkspace } from '../state/workspace'
import { Button } from '../ui/button'
import { Dialog } from '../ui/dialog'
import { formatTime } from '../ui/format'
import { Busy, Notice, ProblemNotice } from '../ui/states'
import { showToast } from '../ui/toasts'

async function restore(id: string): Promise<void> {
  selectGarment(await garmentsClient.restore({ id }))
}

export function TrashDialog({ garment: { name, configPath }, onClose }: GarmentProps & { onClose(): void }): ReactNode {
  const garments = useWorkspace((state) => state.garments)
  const children = [...(garments?.values() ?? [])].filter((other) => other.parentPath === configPath)
  async function run(): Promise<void> {
    const id = await garmentsClient.trash({ configPath })
    showToast({ tone: 'neutral', text: `${name} is in the trash.`, action: { label: 'Undo', run: () => restore(id) } })
  }
  return (
    <Dialog
      title={`Move ${name} to the trash?`}
      onClose={onClose}
      action={{ label: 'Move to trash', isDanger: true, run }}
    >
      <p>
        Its settings, results, drapes, hand edits and sign-off go to the workspace's trash, and can be restored from
        there. Its mesh and its exported GLBs stay where they are.
      </p>
      {children.length > 0 && (
        <Notice tone="warn" title="Other garments are based on it, and will break">
          {children.map((child) => child.name).join(', ')}
        </Notice>
      )}
    </Dialog>
  )
}

export function RestoreDialog({ onClose }: { onClose(): void }): ReactNode {
  const { value, problem: unread } = useLoaded(() => garmentsClient.trashed(), 'trash')
  const restoring = useAction(async ({ id }: TrashedGarment) => {
    await restore(id)
    onClose()
  })
  const problem = unread ?? restoring.problem
  return (
    <Dialog title="Trash" onClose={onClose}>
      {problem && <ProblemNotice problem={problem} />}
      {!value && !problem && <Busy />}
      {value?.garments.length === 0 && <p className="muted">The trash is empty.</p>}
      {value && value.garments.length > 0 && (
        <>
          <ul className="stack" aria-label="Trashed garments">
            {value.garments.map((garment) => (
              <li key={garment.id} className="row">
                <strong className="grow ellipsis">{garment.name}</strong>
                <span className="muted small">{formatTime(garment.at)}</span>
                <Button icon={Undo2} isPending={restoring.isPending} onPress={() => restoring.start(garment)}>
                  Restore
                </Button>
              </li>
            ))}
          </ul>
          <div className="row">
            <p className="muted small grow">To empty the trash, delete its folder.</p>
            <Button variant="quiet" icon={FolderOpen} onPress={() => shellClient.reveal({ path: value.folder })}>
              Show the folder
            </Button>
          </div>
        </>
      )}
    </Dialog>
  )
}
