import { type ReactNode, useState } from 'react'
import type { PatternStart } from '../../shared/api/pattern'
import { fileNameFault } from '../../shared/config/file-name'
import type { TemplateName } from '../../shared/config/md'
import { useLoaded } from '../api/use-loaded'
import { BodyField } from '../new-garment/body-field'
import { newGarmentClient } from '../new-garment/client'
import { showPanel } from '../shell/define-plugin'
import { selectGarment } from '../state/workspace'
import { Dialog, showDialog } from '../ui/dialog'
import { Select, TextField } from '../ui/fields'
import { fileName } from '../ui/format'
import { ProblemNotice } from '../ui/states'
import { patternClient } from './client'
import { pickSpecification, STARTING_KINDS } from './pattern-kind'

/** `shirt_specification.json` is `shirt`. */
const nameFor = (start: PatternStart): string =>
  'template' in start ? `new_${start.template}` : fileName(start.pattern).replace(/(_specification)?\.json$/i, '')

export function showNewPattern(first: PatternStart = { template: 'skirt' }): void {
  showDialog((close) => <NewPatternDialog first={first} onClose={close} />)
}

function NewPatternDialog({ first, onClose }: { first: PatternStart; onClose(): void }): ReactNode {
  const known = useLoaded(() => newGarmentClient.bodies(), 'bodies')
  const [start, setStart] = useState(first)
  const [chosenBody, setChosenBody] = useState<string>()
  const [typedName, setTypedName] = useState<string>()
  const bodyPath = chosenBody ?? known.value?.[0] ?? ''
  const name = typedName ?? nameFor(start)
  const fault = fileNameFault(name.trim())

  async function choose(kind: TemplateName | 'pattern'): Promise<void> {
    if (kind !== 'pattern') return setStart({ template: kind })
    const pattern = await pickSpecification()
    if (pattern) setStart({ pattern })
  }

  async function create(): Promise<void> {
    selectGarment(await patternClient.create({ name: name.trim(), start, bodyPath }))
    showPanel('pattern')
  }

  return (
    <Dialog
      title="New garment from a pattern"
      onClose={onClose}
      action={{ label: 'Create', run: create, isDisabled: !bodyPath || Boolean(fault) }}
    >
      <Select
        label="Pattern"
        options={STARTING_KINDS}
        value={'template' in start ? start.template : 'pattern'}
        description={'pattern' in start && fileName(start.pattern)}
        onChange={choose}
      />
      <TextField label="Name" value={name} onChange={setTypedName} error={name && fault && `The name ${fault}.`} />
      <BodyField known={known.value} value={bodyPath} onChange={setChosenBody} />
      {known.problem && <ProblemNotice problem={known.problem} />}
      <p className="muted small">Next, the Pattern tab sizes it and drapes it on the body.</p>
    </Dialog>
  )
}
