import { Play } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Header, ListBox, ListBoxItem, ListBoxSection, type Selection } from 'react-aria-components'
import type { StageGroup, StepResult } from '../../shared/events'
import { STEP_NAMES, stepName } from '../../shared/plain-names'
import type { StageId } from '../../shared/reports'
import { previewedBy, STEPS, stepLabel } from '../../shared/steps'
import { type LiveRun, runGarments } from '../state/runs'
import { Button } from '../ui/button'
import { formatDuration, inPlainWords } from '../ui/format'
import { Progress } from '../ui/states'
import { type ShownState, STEP_LOOKS, StateBadge } from './step-look'

type ShownStep = Omit<StepResult, 'state'> & { state: ShownState }

const GROUPS: Record<StageGroup, string> = { pattern: 'Pattern', mesh: 'Mesh', game: 'Game' }

interface StageListProps {
  configPath: string
  steps: ShownStep[]
  progress?: LiveRun['progress']
  /** More controls, for the bar under the list. */
  children: ReactNode
}

/** Shows a stage's group from its top, or as near to that as leaves the stage itself in view. */
function bringIntoView(stage: HTMLElement | null): void {
  // The pane has its height only after the first layout.
  requestAnimationFrame(() => {
    const list = stage?.closest('.scroll')
    if (!stage?.parentElement || !list) return
    list.scrollTop = Math.max(
      stage.parentElement.offsetTop,
      stage.offsetTop + 2 * stage.offsetHeight - list.clientHeight,
    )
  })
}

/** Where the work or the trouble is; else the mesh stages, unless only a pattern has been draped so far. */
function stageInFocus(steps: ShownStep[]): StageId {
  const active = steps.findLast((step) => ['running', 'failed', 'error'].includes(step.state))
  const lastPassed = steps.findLast((step) => step.state === 'passed')
  return active?.stage ?? (lastPassed?.group === 'pattern' ? lastPassed.stage : 'census')
}

/** The 13 stages with their gates. Choosing one, or several with Shift, offers to run just those. */
export function StageList({ configPath, steps: known, progress, children }: StageListProps): ReactNode {
  // React Aria's own selection remembers where a range starts.
  const [selection, setSelection] = useState<Selection>(new Set())
  const steps = known.length > 0 ? known : STEPS.map((step): ShownStep => ({ ...step, state: 'not-run' }))
  const stages = steps.filter((step) => step.id === step.stage)
  const chosen = stages.map(({ stage }) => stage).filter((stage) => selection === 'all' || selection.has(stage))
  const inFocus = stageInFocus(steps)

  return (
    <div className="fill">
      <ListBox
        aria-label="Stages"
        className="stage-list scroll"
        selectionMode="multiple"
        selectionBehavior="replace"
        selectedKeys={selection}
        onSelectionChange={setSelection}
      >
        {Object.entries(GROUPS).map(([group, title]) => (
          <ListBoxSection key={group}>
            <Header className="eyebrow">{title}</Header>
            {stages
              .filter((stage) => stage.group === group)
              .map(({ stage }) => (
                <ListBoxItem
                  key={stage}
                  id={stage}
                  textValue={STEP_NAMES[stage]}
                  className="stage"
                  ref={stage === inFocus ? bringIntoView : undefined}
                >
                  <StageRow steps={steps.filter((step) => step.stage === stage)} progress={progress} />
                </ListBoxItem>
              ))}
          </ListBoxSection>
        ))}
      </ListBox>
      <div className="stage-detail row">
        {chosen.length > 0 ? (
          <ChosenStages configPath={configPath} chosen={chosen} steps={steps} />
        ) : (
          <span className="muted small grow ellipsis">Choose steps to run alone.</span>
        )}
        {children}
      </div>
    </div>
  )
}

function describe({ id, state, reason, problem, cached }: ShownStep): string {
  const why = problem?.message ?? reason ?? (cached && 'reused, as nothing changed')
  return `${stepName(id)}: ${STEP_LOOKS[state].label.toLowerCase()}${why ? ` (${inPlainWords(why)})` : ''}`
}

/** Why a stage is off, or outside the run, is for its tooltip: most are, most of the time. */
function noteOf({ state, problem, cached }: ShownStep): string {
  if (problem) return inPlainWords(problem.message)
  if (state === 'stale' || state === 'skipped') return STEP_LOOKS[state].label.toLowerCase()
  return cached ? 'reused' : ''
}

function StageRow({ steps, progress }: Pick<StageListProps, 'steps' | 'progress'>): ReactNode {
  const [stage, ...later] = steps
  // The early verdict stands in for G5 while the corrective shapes are fitted.
  const gate =
    later.find(({ id, state }) => previewedBy(id) && (state === 'passed' || state === 'failed')) ?? later.at(-1)
  const { label, tone, icon: Icon } = STEP_LOOKS[stage.state]
  const ms = steps.reduce((sum, step) => sum + (step.ms ?? 0), 0)
  const isBusy = steps.some((step) => step.state === 'running' && step.id === progress?.step)
  return (
    <>
      <Icon
        role="img"
        aria-label={label}
        data-tone={tone}
        className={`toned ${stage.state === 'running' ? 'spin' : ''}`}
      />
      <span className="stage-name ellipsis">
        {STEP_NAMES[stage.id]} <span className="muted mono stage-id">{stage.id}</span>
      </span>
      {gate && (
        <span role="img" className="row" aria-label={describe(gate)} title={describe(gate)}>
          <StateBadge state={gate.state}>
            {STEP_NAMES[gate.id]} <span className="stage-id">· {stepLabel(gate.id)}</span>
          </StateBadge>
        </span>
      )}
      <span className={`muted small grow ellipsis ${stage.problem ? '' : 'stage-note'}`} title={describe(stage)}>
        {later.some(({ id, state }) => id === 'correctives' && state === 'running') ? 'fitting shapes' : noteOf(stage)}
      </span>
      {ms > 0 && <span className="muted small numeric stage-time">{formatDuration(ms)}</span>}
      {isBusy && progress && <Progress label={`${STEP_NAMES[stage.id]}: progress`} fraction={progress.fraction} />}
    </>
  )
}

function ChosenStages({
  configPath,
  chosen,
  steps,
}: Omit<StageListProps, 'progress' | 'children'> & { chosen: StageId[] }): ReactNode {
  const [from, to] = [chosen[0], chosen[chosen.length - 1]]
  return (
    <>
      <div className="muted small grow selectable">
        {from === to &&
          steps
            .filter((step) => step.stage === from)
            .map((step) => (
              <p key={step.id} className="ellipsis" title={describe(step)}>
                {describe(step)}
              </p>
            ))}
      </div>
      <Button icon={Play} onPress={() => runGarments({ configPaths: [configPath], from, to })}>
        {from === to ? 'Run this step' : 'Run these steps'}
      </Button>
    </>
  )
}
