import type { ReactNode } from 'react'
import { FirstSteps } from '../new-garment/first-steps'
import type { DockRegion, GarmentProps } from '../shell/define-plugin'
import { useRemembered } from '../state/settings'
import { useCurrentGarment, useWorkspace } from '../state/workspace'
import { Split } from '../ui/split'
import { Boundary, ProblemNotice } from '../ui/states'
import { GarmentHeader } from './garment-header'
import { GarmentList } from './garment-list'
import { useIsHidden } from './panes'
import { RegionTabs } from './region'
import './garments.css'

/** A share of the window's width, in pixels. The panes stay narrow, so that the 3D view has most of the window. */
const widthOf = (share: number, least: number, most: number): number =>
  Math.min(most, Math.max(least, innerWidth * share))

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
        !isListHidden && { id: 'list', size: widthOf(0.13, 172, 240), minSize: 170, content: list },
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
  return garments && <FirstSteps />
}

function Regions({ garment }: GarmentProps): ReactNode {
  const maximized = useRemembered<DockRegion | null>('maximized', null)
  const isSideHidden = useIsHidden('side')
  const isBottomHidden = useIsHidden('bottom')
  const tabs = (region: DockRegion): ReactNode => <RegionTabs region={region} garment={garment} />
  if (maximized) return tabs(maximized)
  const middle = (
    <Split
      id="middle"
      direction="vertical"
      panes={[
        { id: 'main', minSize: 140, content: tabs('center') },
        !isBottomHidden && { id: 'bottom', size: '40%', minSize: 100, content: tabs('bottom') },
      ]}
    />
  )
  return (
    <Split
      id="regions"
      direction="horizontal"
      panes={[
        { id: 'middle', minSize: 260, content: middle },
        !isSideHidden && { id: 'side', size: widthOf(0.245, 316, 440), minSize: 260, content: tabs('side') },
      ]}
    />
  )
}
