import { ChevronDown, Ellipsis, GitFork, Play, Square } from 'lucide-react'
import type { ReactNode } from 'react'
import { counted } from '../../shared/counted'
import { STEP_NAMES } from '../../shared/plain-names'
import { CommandMenu } from '../shell/command-menu'
import { runCommand } from '../shell/commands'
import { type GarmentProps, showPanel } from '../shell/define-plugin'
import { useRuns } from '../state/runs'
import { runnablePaths, selectGarment, useWorkspace } from '../state/workspace'
import { Button, IconButton } from '../ui/button'
import { inPlainWords } from '../ui/format'
import { Menu } from '../ui/menu'
import { Badge, ProblemNotice } from '../ui/states'
import { useChanges } from './changes'
import { SharedFilesNotice } from './shared-files-notice'
import { useLook } from './state-look'
import './garment-header.css'

export function GarmentHeader({ garment }: GarmentProps): ReactNode {
  const { label, tone, icon } = useLook(garment)
  const count = useWorkspace((state) => runnablePaths(state.selection).length)
  const isRunning = useRuns((state) => state.queue.active !== undefined)
  const changes = useChanges(garment)
  const step = useRuns(({ live }) =>
    live?.summary.configPath === garment.configPath
      ? live.summary.steps.findLast(({ state }) => state === 'running')?.id
      : undefined,
  )
  const standing =
    changes.length > 0 ? `${changes.join('; ')}.` : inPlainWords(garment.problem?.message ?? garment.detail)
  const detail = isRunning && step ? `${STEP_NAMES[step]}…` : standing
  return (
    <>
      <div className="toolbar garment-header">
        <h1 className="ellipsis">{garment.name}</h1>
        <Badge tone={tone} icon={icon}>
          {label}
        </Badge>
        <span className="muted grow garment-detail" title={detail}>
          {garment.state === 'broken' || (isRunning && !step) ? '' : detail}
        </span>
        <Relatives garment={garment} />
        {count > 1 && <Badge>{counted(count, 'garment')} selected</Badge>}
        {isRunning && (
          <Button icon={Square} onPress={() => runCommand('run.cancel')}>
            Cancel
          </Button>
        )}
        <Button isDisabled={count === 0} onPress={() => runCommand('run.light')}>
          Run light QC
        </Button>
        <Button variant="primary" icon={Play} isDisabled={count === 0} onPress={() => runCommand('run.deep')}>
          Run deep QC before sign-off
        </Button>
        <CommandMenu menus={['Run', 'Garment']}>
          <IconButton icon={Ellipsis} label="More actions" />
        </CommandMenu>
      </div>
      <SharedFilesNotice garment={garment} />
      {garment.state === 'broken' && garment.problem && (
        <div className="garment-note">
          <ProblemNotice
            problem={garment.problem}
            actions={<Button onPress={() => showPanel('config')}>Open the config</Button>}
          />
        </div>
      )}
    </>
  )
}

/** The config's parent and children, which may be listed under other sets. */
function Relatives({ garment }: GarmentProps): ReactNode {
  const all = [...(useWorkspace((state) => state.garments)?.values() ?? [])]
  const links = (hint: string, garments: typeof all) =>
    garments.map(({ name, configPath }) => ({ label: name, hint, onAction: () => selectGarment(configPath) }))
  const parents = links(
    'original',
    all.filter((other) => other.configPath === garment.parentPath),
  )
  const children = links(
    'variant',
    all.filter((other) => other.parentPath === garment.configPath),
  )
  if (parents.length + children.length === 0) return null
  return (
    <Menu sections={[parents, children]}>
      <Button variant="quiet" icon={GitFork} className="muted">
        {children.length > 0 ? counted(children.length, 'variant') : `Variant of ${parents[0].label}`}
        <ChevronDown />
      </Button>
    </Menu>
  )
}
