import { ScrollText } from 'lucide-react'
import type { ReactNode } from 'react'
import type { LogLine } from '../../shared/events'
import { useLoaded } from '../api/use-loaded'
import type { GarmentProps } from '../shell/define-plugin'
import { runsClient, useActivity, useRuns } from '../state/runs'
import { remember, useRemembered } from '../state/settings'
import { useGarmentStatus } from '../state/workspace'
import { Button } from '../ui/button'
import { Split } from '../ui/split'
import { ProblemNotice } from '../ui/states'
import { LogView } from './log-view'
import { StageList } from './stage-list'

const NO_LINES: LogLine[] = []

export default function RunPanel({ garment }: GarmentProps): ReactNode {
  const { configPath } = garment
  const { value: status, isLoading } = useGarmentStatus(garment)
  const isRunning = useActivity(configPath) === 'running'
  const ours = useRuns(({ live }) => (live?.summary.configPath === configPath ? live : undefined))
  const showsLog = useRemembered('log', false)
  const lastId = status?.lastRun?.id ?? ''
  // Ids sort by time, and the command line may have run the garment since we did.
  const live = ours && ours.summary.id >= lastId ? ours : undefined
  const keptId = live ? '' : lastId
  const kept = useLoaded(
    async () => (keptId ? runsClient.log({ configPath, id: keptId }) : NO_LINES),
    `${configPath} ${keptId}`,
    keptId && garment.revision,
  )
  const steps = (live && (isRunning || isLoading) ? live.summary.steps : status?.steps) ?? []
  const problem = garment.state === 'broken' || isRunning ? undefined : (live?.summary.problem ?? garment.problem)
  const stages = (
    <>
      {problem && <ProblemNotice title="The run could not finish" problem={problem} />}
      <StageList configPath={configPath} steps={steps} progress={live?.progress}>
        <Button variant="quiet" icon={ScrollText} aria-expanded={showsLog} onPress={() => remember('log', !showsLog)}>
          {showsLog ? 'Hide the log' : 'Show the log'}
        </Button>
      </StageList>
    </>
  )
  const log = <LogView key={configPath} log={live?.log ?? kept.value ?? NO_LINES} />
  return (
    <Split
      id="run"
      direction="horizontal"
      panes={[
        { id: 'steps', minSize: 150, content: <div className="fill steps">{stages}</div> },
        showsLog && { id: 'log', size: '55%', minSize: 150, content: log },
      ]}
    />
  )
}
