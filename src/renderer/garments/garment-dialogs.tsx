import { type ReactNode, useState } from 'react'
import { fileNameFault } from '../../shared/config/file-name'
import type { GarmentProps } from '../shell/define-plugin'
import { saveEdits } from '../state/unsaved'
import { garmentsClient, selectGarment } from '../state/workspace'
import { Dialog } from '../ui/dialog'
import { TextField } from '../ui/fields'
import { Notice } from '../ui/states'

type Props = GarmentProps & { onClose(): void }

const WORDING = {
  duplicate: { verb: 'Duplicate', help: 'The copy gets a set of its own, so that it exports to other files.' },
  variant: {
    verb: 'Make a variant',
    help: 'It follows the original in everything, now and later, except what you change in it.',
  },
  rename: { verb: 'Rename', help: 'Its results move with it, and its variants follow.' },
}

export function NameDialog({ garment, action, onClose }: Props & { action: keyof typeof WORDING }): ReactNode {
  const [name, setName] = useState(
    action === 'rename' ? garment.name : `${garment.name}_${action === 'variant' ? action : 'copy'}`,
  )
  const { verb, help } = WORDING[action]
  const fault = fileNameFault(name.trim())
  async function run(): Promise<void> {
    await saveEdits(garment.configPath)
    selectGarment(await garmentsClient[action]({ configPath: garment.configPath, name: name.trim() }))
  }
  return (
    <Dialog
      title={`${verb} ${action === 'variant' ? 'of ' : ''}${garment.name}`}
      onClose={onClose}
      action={{ label: verb, run, isDisabled: Boolean(fault) || name.trim() === garment.name }}
    >
      <TextField
        autoFocus
        label="Name"
        value={name}
        onChange={setName}
        onFocus={(event) => (event.target as HTMLInputElement).select()}
        description={help}
        error={name && fault && `The name ${fault}.`}
      />
      {action === 'rename' && garment.state === 'signed-off' && (
        <Notice tone="warn">It will have to be signed off again under its new name.</Notice>
      )}
    </Dialog>
  )
}
