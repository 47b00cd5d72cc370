import {
  Columns2,
  FileDiff,
  Focus,
  Grid3x3,
  Lock,
  MousePointerClick,
  PersonStanding,
  Ruler,
  ScanEye,
  Spline,
  Wind,
} from 'lucide-react'
import type { ReactNode } from 'react'
import type { ViewStage } from '../../shared/api/viewport'
import { IconButton, IconToggle, type Option } from '../ui/button'
import { Select } from '../ui/fields'
import {
  compareWith,
  editGapeBand,
  editLocks,
  editSwing,
  frameGarment,
  hasSkin,
  pickIslands,
  REST,
  toggleView,
  useView,
  type ViewState,
} from './store'
import type { Models } from './use-models'

export const STAGE_NAMES: Record<ViewStage, string> = {
  census: 'Source',
  prepare: 'Prepared',
  fit: 'Fitted',
  reduce: 'Reduced',
  bake: 'Baked',
  unrepaired: 'Before repair',
  skin: 'Skinned',
  export: 'Exported',
}

export const stageOptions = (stages: ViewStage[]): Option<ViewStage>[] =>
  stages.map((id) => ({ id, label: STAGE_NAMES[id] }))

function colourOptions(stage: ViewStage | undefined): Option<ViewState['colour']>[] {
  const material = { id: 'material', label: 'Material' } as const
  if (stage === 'census') return [material, { id: 'islands', label: 'Islands' }]
  const depth = { id: 'depth', label: 'Poke depth' } as const
  return hasSkin(stage) ? [material, depth, { id: 'weights', label: 'Weights' }] : [material, depth]
}

/** The chosen colouring, if the stage has what it shows and no tool has its own. */
export function useColour(stage: ViewStage | undefined): ViewState['colour'] {
  return useView(({ colour, tool }) =>
    !tool && colourOptions(stage).some(({ id }) => id === colour) ? colour : 'material',
  )
}

export function ViewToolbar({ models: { stage, stages, beforeStage, garment } }: { models: Models }): ReactNode {
  const wireframe = useView((view) => view.wireframe)
  const xray = useView((view) => view.xray)
  const hideBody = useView((view) => view.hideBody)
  const chains = useView((view) => view.chains)
  const tool = useView((view) => view.tool?.kind)
  const colour = useColour(stage)
  const earlier = stage && (stages[stages.indexOf(stage) - 1] ?? stages[1])
  const last = stages.at(-1)
  const leaveTool = (): void => useView.setState({ tool: undefined })
  return (
    <div className="toolbar view-toolbar">
      <Select
        aria-label="Stage on show"
        placeholder="No stage"
        options={stageOptions(stages)}
        value={stage}
        isDisabled={!stage}
        onChange={(to) =>
          useView.setState({ stage: to, tool: undefined, ...(!hasSkin(to) && { pose: REST, isPlaying: false }) })
        }
      />
      <Select
        aria-label="Colour by"
        options={colourOptions(stage)}
        value={colour}
        isDisabled={!stage || tool !== undefined}
        onChange={(to) => useView.setState({ colour: to })}
      />
      <IconToggle icon={Grid3x3} label="Wireframe" isSelected={wireframe} onChange={() => toggleView('wireframe')} />
      <IconToggle icon={ScanEye} label="X-ray" isSelected={xray} onChange={() => toggleView('xray')} />
      <IconToggle
        icon={PersonStanding}
        label="Show the body"
        isDisabled={tool !== undefined}
        isSelected={!hideBody}
        onChange={() => toggleView('hideBody')}
      />
      {garment?.swing && (
        <IconToggle
          icon={Spline}
          label="Chains and colliders"
          isSelected={chains}
          onChange={() => toggleView('chains')}
        />
      )}
      <IconToggle
        icon={Columns2}
        label="Before and after"
        isDisabled={!earlier}
        isSelected={beforeStage !== undefined}
        onChange={(on) => compareWith(on ? earlier : undefined)}
      />
      <IconToggle
        icon={FileDiff}
        label="Compare with the source"
        isDisabled={!stages.includes('census') || last === 'census'}
        isSelected={beforeStage === 'census'}
        onChange={(on) => {
          if (on) useView.setState({ stage: last, colour: 'material' })
          compareWith(on ? 'census' : undefined)
        }}
      />
      <IconButton icon={Focus} label="Frame the garment" onPress={frameGarment} />
      <span className="grow" />
      <IconToggle
        icon={MousePointerClick}
        label="Assign islands to parts"
        isDisabled={!stages.includes('census')}
        isSelected={tool === 'islands'}
        onChange={(on) => (on ? pickIslands() : leaveTool())}
      />
      <IconToggle
        icon={Ruler}
        label="Edit gape bands"
        isSelected={tool === 'gape'}
        onChange={(on) => (on ? editGapeBand() : leaveTool())}
      />
      <IconToggle
        icon={Lock}
        label="Lock regions against repair"
        isDisabled={!stage}
        isSelected={tool === 'lock'}
        onChange={(on) => (on ? editLocks() : leaveTool())}
      />
      <IconToggle
        icon={Wind}
        label="Let cloth swing"
        isDisabled={!stage}
        isSelected={tool === 'swing'}
        onChange={(on) => (on ? editSwing() : leaveTool())}
      />
    </div>
  )
}
