import { ExternalLink, FolderOpen, PenTool } from 'lucide-react'
import type { ReactNode } from 'react'
import type { CheckpointState, EditableStage } from '../../shared/blender'
import { useAction } from '../api/use-action'
import { useLoaded } from '../api/use-loaded'
import type { GarmentProps } from '../shell/define-plugin'
import { shellClient } from '../state/workspace'
import { EngineRow } from '../studio/engine-row'
import { Button, IconButton } from '../ui/button'
import { fileName } from '../ui/format'
import { Badge, Busy, EmptyState, Notice, ProblemNotice } from '../ui/states'
import { blenderClient, chooseAboutEdits, confirmDiscard, openInBlender } from './actions'
import './blender.css'

const STAGE_WORDS: Record<EditableStage, { title: string; purpose: string }> = {
  fit: { title: 'Shape', purpose: 'The dense cloth on the body. Your edits are then reduced and weighted.' },
  skin: { title: 'Weights', purpose: 'The game mesh with its weights. Your edits are exported as they are.' },
}

export default function BlenderPanel({ garment }: GarmentProps): ReactNode {
  const { configPath, revision } = garment
  const { value, problem } = useLoaded(() => blenderClient.checkpoints({ configPath }), configPath, revision)
  if (problem)
    return (
      <EmptyState icon={PenTool} title="Nothing to open in Blender">
        Choose a garment whose config is whole.
      </EmptyState>
    )
  if (!value) return <Busy />
  return (
    <div className="scroll blender-panel">
      {value.map((state) => (
        <CheckpointRow key={configPath + state.stage} configPath={configPath} state={state} />
      ))}
      <EngineRow garment={garment} />
    </div>
  )
}

function CheckpointRow({ configPath, state }: { configPath: string; state: CheckpointState }): ReactNode {
  const { stage, path, edits } = state
  const { title, purpose } = STAGE_WORDS[stage]
  const open = useAction(() => openInBlender(configPath, stage))
  const keep = useAction(() => chooseAboutEdits(configPath, stage, 'keep'))
  const problem = open.problem ?? keep.problem
  const discard = <Button onPress={() => confirmDiscard(configPath, stage)}>Discard edits…</Button>
  return (
    <section className="stack" aria-label={title}>
      <div className="row">
        <div className="grow">
          <div className="row">
            <strong>{title}</strong>
            {path && <code className="muted">{fileName(path)}</code>}
            {edits === 'in-use' && (
              <Badge tone="accent" icon={PenTool}>
                Hand edits in use
              </Badge>
            )}
          </div>
          <p className="muted">{purpose}</p>
        </div>
        {edits === 'in-use' && discard}
        {path && <IconButton icon={FolderOpen} label="Show the file" onPress={() => shellClient.reveal({ path })} />}
        <Button icon={ExternalLink} isPending={open.isPending} onPress={() => open.start()}>
          Open in Blender
        </Button>
      </div>
      {edits === 'asking' && (
        <Notice
          tone="warn"
          title="The inputs have changed since you made these edits"
          actions={
            <div className="row">
              {discard}
              <Button variant="primary" isPending={keep.isPending} onPress={() => keep.start()}>
                Keep edits
              </Button>
            </div>
          }
        >
          Keep them, and the garment stays as you left it. Discard them, and it is made from the new inputs.
        </Notice>
      )}
      {problem && <ProblemNotice problem={problem} />}
    </section>
  )
}
