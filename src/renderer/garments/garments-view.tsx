import { Shirt } from 'lucide-react'
import type { ReactNode } from 'react'
import type { GarmentProps, Region } from '../shell/define-plugin'
import { useRemembered } from '../state/settings'
import { selectGarment, useCurrentGarment, useWorkspace } from '../state/workspace'
import { Button } from '../ui/button'
import { Split } from '../ui/split'
import { EmptyState } from '../ui/states'
import { RegionTabs } from './region'

export function GarmentsView(): ReactNode {
  const garment = useCurrentGarment()
  const garments = useWorkspace((state) => state.garments)
  const list = [...(garments?.values() ?? [])].map(({ configPath, name }) => (
    <Button key={configPath} variant="quiet" onPress={() => selectGarment(configPath)}>
      {name}
    </Button>
  ))
  const work = garment ? <Regions garment={garment} /> : <EmptyState icon={Shirt} title="No garments yet" />
  return (
    <Split
      id="garments"
      direction="horizontal"
      panes={[
        { id: 'list', size: 240, minSize: 170, content: list },
        { id: 'garment', minSize: 520, content: work },
      ]}
    />
  )
}

function Regions({ garment }: GarmentProps): ReactNode {
  const maximized = useRemembered<Region | null>('maximized', null)
  const isSideHidden = useRemembered('hidden:side', false)
  const isBottomHidden = useRemembered('hidden:bottom', false)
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
