import { type ReactNode, useState } from 'react'
import { fileNameFault } from '../../shared/config/file-name'
import type { TemplateName } from '../../shared/config/md'
import { useLoaded } from '../api/use-loaded'
import { BodyField } from '../new-garment/body-field'
import { newGarmentClient } from '../new-garment/client'
import { showPanel } from '../shell/define-plugin'
import { selectGarment } from '../state/workspace'
import { Dialog } from '../ui/dialog'
import { Select, TextField } from '../ui/fields'
import { ProblemNotice } from '../ui/states'
import { patternClient } from './client'
import { TEMPLATE_OPTIONS } from './pattern-kind'

export function NewPatternDialog({ onClose }: { onClose(): void }): ReactNode {
  const known = useLoaded(() => newGarmentClient.bodies(), 'bodies')
  const [template, setTemplate] = useState<TemplateName>('skirt')
  const [chosenBody, setChosenBody] = useState<string>()
  const [typedName, setTypedName] = useState<string>()
  const bodyPath = chosenBody ?? known.value?.[0] ?? ''
  const name = typedName ?? `new_${template}`
  const fault = fileNameFault(name.trim())

  async function create(): Promise<void> {
    selectGarment(await patternClient.create({ name: name.trim(), template, bodyPath }))
    showPanel('pattern')
  }

  return (
    <Dialog
      title="New garment from a pattern"
      onClose={onClose}
      action={{ label: 'Create', run: create, isDisabled: !bodyPath || Boolean(fault) }}
    >
      <Select label="Template" options={TEMPLATE_OPTIONS} value={template} onChange={setTemplate} />
      <TextField label="Name" value={name} onChange={setTypedName} error={name && fault && `The name ${fault}.`} />
      <BodyField known={known.value} value={bodyPath} onChange={setChosenBody} />
      {known.problem && <ProblemNotice problem={known.problem} />}
      <p className="muted small">The Pattern tab can change it to a GarmentCode file or to panels of your own.</p>
    </Dialog>
  )
}
