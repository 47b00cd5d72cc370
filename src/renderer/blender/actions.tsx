import { blenderApi } from '../../shared/api/blender'
import type { EditableStage, EditChoice } from '../../shared/blender'
import { clientOf } from '../api/client'
import { runGarments } from '../state/runs'
import { saveEdits } from '../state/unsaved'
import { Dialog, showDialog } from '../ui/dialog'
import { fileName } from '../ui/format'
import { showToast } from '../ui/toasts'

export const blenderClient = clientOf(blenderApi)

export async function openInBlender(configPath: string, stage: EditableStage): Promise<void> {
  await saveEdits()
  const path = await blenderClient.open({ configPath, stage })
  if (path)
    showToast({
      tone: 'good',
      title: `${fileName(path)} is open in Blender`,
      text: 'Each save there is checked here. Run QC to ship it.',
    })
}

export async function chooseAboutEdits(configPath: string, stage: EditableStage, choice: EditChoice): Promise<void> {
  await blenderClient.choose({ configPath, stage, choice })
  void runGarments({ configPaths: [configPath], qc: 'light' })
}

export function confirmDiscard(configPath: string, stage: EditableStage): void {
  const action = { label: 'Discard edits', isDanger: true, run: () => chooseAboutEdits(configPath, stage, 'discard') }
  showDialog((close) => (
    <Dialog title="Discard the hand edits?" onClose={close} action={action}>
      <p>
        The garment is made again from its source. A copy of your file is kept, and can be restored from the Sign-off
        tab.
      </p>
    </Dialog>
  ))
}
