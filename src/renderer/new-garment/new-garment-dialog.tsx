import { Check, PersonStanding } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { DraftGarment } from '../../shared/api/new-garment'
import { fileNameFault } from '../../shared/config/file-name'
import { useLoaded } from '../api/use-loaded'
import { plugins, showPanel } from '../shell/define-plugin'
import { runGarments } from '../state/runs'
import { selectGarment } from '../state/workspace'
import { Dialog } from '../ui/dialog'
import { Switch, TextField } from '../ui/fields'
import { fileName, inPlainWords } from '../ui/format'
import { Boundary, Busy, EmptyState, Notice, ProblemNotice } from '../ui/states'
import { BodyField } from './body-field'
import { newGarmentClient } from './client'
import { ClipsField } from './clips-field'

export function NewGarmentDialog({ meshPath, onClose }: { meshPath: string; onClose(): void }): ReactNode {
  const known = useLoaded(() => newGarmentClient.bodies(), 'bodies')
  const [chosenBody, setChosenBody] = useState<string>()
  const [typedName, setTypedName] = useState<string>()
  const [chosenRefit, setChosenRefit] = useState<boolean>()
  const [packs, setPacks] = useState<string[]>()
  const mayRefit = chosenRefit ?? true
  const bodyPath = chosenBody ?? known.value?.[0] ?? ''
  const draft = useLoaded(
    async () => (bodyPath ? newGarmentClient.propose({ meshPath, bodyPath, mayRefit, packs }) : undefined),
    `${mayRefit} ${bodyPath} ${packs}`,
  )
  const name = typedName ?? draft.value?.name ?? ''
  const fault = fileNameFault(name.trim())
  const problem = known.problem ?? draft.problem
  const offersRefit = chosenRefit !== undefined || Boolean(draft.value?.refit) || draft.problem?.place === 'refit'
  const Preview = plugins().find((plugin) => plugin.meshPreview)?.meshPreview

  async function create(): Promise<void> {
    const configPath = await newGarmentClient.create({ meshPath, bodyPath, name: name.trim(), mayRefit, packs })
    selectGarment(configPath)
    showPanel('viewport')
    showPanel('qc')
    void runGarments({ configPaths: [configPath], qc: 'light' })
  }

  return (
    <Dialog
      title={`New garment from ${fileName(meshPath)}`}
      width={760}
      onClose={onClose}
      action={{ label: 'Create and check', run: create, isDisabled: !draft.value || Boolean(fault) }}
    >
      <div className="new-garment row">
        <div className="new-garment-preview">
          <Boundary name="The preview">
            {draft.value && Preview && (
              <Preview meshPath={meshPath} bodyPath={bodyPath} align={draft.value.align} refit={draft.value.refit} />
            )}
            {(known.isLoading || draft.isLoading) && <Busy label="Measuring the mesh…" />}
            {known.value && !bodyPath && (
              <EmptyState icon={PersonStanding} title="Choose the body that wears it">
                Your game's skinned character, as a GLB.
              </EmptyState>
            )}
          </Boundary>
        </div>
        <div className="stack grow">
          <TextField
            autoFocus
            label="Name"
            value={name}
            onChange={setTypedName}
            error={name && fault && `The name ${fault}.`}
          />
          <BodyField known={known.value} value={bodyPath} onChange={setChosenBody} />
          <ClipsField packs={packs} onChange={setPacks} />
          {offersRefit && (
            <Switch isSelected={mayRefit} onChange={setChosenRefit}>
              Refit it to this body
            </Switch>
          )}
          {problem && <ProblemNotice problem={problem} />}
          {draft.value && <Findings draft={draft.value} />}
        </div>
      </div>
    </Dialog>
  )
}

function Findings({ draft }: { draft: DraftGarment }): ReactNode {
  return (
    <>
      <ul>
        {draft.summary.map((line) => (
          <li key={line} className="row">
            <Check className="toned" data-tone="good" />
            <span className="selectable">{inPlainWords(line)}</span>
          </li>
        ))}
      </ul>
      {draft.notes.length > 0 && (
        <Notice title="Worth a look">
          {draft.notes.map((note) => (
            <p key={note}>{inPlainWords(note)}</p>
          ))}
        </Notice>
      )}
      <p className="muted small">You can change all of this afterwards, in the Config tab.</p>
    </>
  )
}
