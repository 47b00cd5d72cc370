import { FileUp, Plus, Scissors } from 'lucide-react'
import type { ReactNode } from 'react'
import { runCommand } from '../shell/commands'
import type { GarmentProps, Region } from '../shell/define-plugin'
import { useRemembered } from '../state/settings'
import { useCurrentGarment, useWorkspace } from '../state/workspace'
import { Button } from '../ui/button'
import { Split } from '../ui/split'
import { Boundary, EmptyState, ProblemNotice } from '../ui/states'
import { GarmentHeader } from './garment-header'
import { GarmentList } from './garment-list'
import { useIsHidden } from './panes'
import { RegionTabs } from './region'
import './garments.css'

export function GarmentsView(): ReactNode {
  const garment = useCurrentGarment()
  const isListHidden = useIsHidden('list')
  const list = (
    <Boundary name="The garment list">
      <GarmentList />
    </Boundary>
  )
  const work = garment ? (
    <>
      <GarmentHeader garment={garment} />
      <div className="fill">
        <Regions garment={garment} />
      </div>
    </>
  ) : (
    <NoGarment />
  )
  return (
    <Split
      id="garments"
      direction="horizontal"
      panes={[
        !isListHidden && { id: 'list', size: '16%', minSize: 190, content: list },
        { id: 'garment', minSize: 560, content: work },
      ]}
    />
  )
}

function NoGarment(): ReactNode {
  const { garments, problem } = useWorkspace()
  if (problem) {
    return (
      <div className="padded">
        <ProblemNotice title="The workspace could not be read" problem={problem} />
      </div>
    )
  }
  const choose = (
    <>
      <Button variant="primary" icon={Plus} onPress={() => runCommand('garment.new')}>
        Choose a mesh…
      </Button>
      <Button icon={Scissors} onPress={() => runCommand('pattern.new')}>
        Start from a pattern…
      </Button>
    </>
  )
  return (
    garments && (
      <EmptyState icon={FileUp} title="Drop a mesh here to start a garment" actions={choose}>
        An OBJ, glTF or GLB, as Marvelous Designer exports it. Its units, parts and checks are worked out for you.
      </EmptyState>
    )
  )
}

function Regions({ garment }: GarmentProps): ReactNode {
  const maximized = useRemembered<Region | null>('maximized', null)
  const isSideHidden = useIsHidden('side')
  const isBottomHidden = useIsHidden('bottom')
  const tabs = (region: Region): ReactNode => <RegionTabs region={region} garment={garment} />
  if (maximized) return tabs(maximized)
  const middle = (
    <Split
      id="middle"
      direction="vertical"
      panes={[
        { id: 'main', minSize: 140, content: tabs('center') },
        !isBottomHidden && { id: 'bottom', size: '36%', minSize: 100, content: tabs('bottom') },
      ]}
    />
  )
  return (
    <Split
      id="regions"
      direction="horizontal"
      panes={[
        { id: 'middle', minSize: 260, content: middle },
        !isSideHidden && { id: 'side', size: '38%', minSize: 260, content: tabs('side') },
      ]}
    />
  )
}
