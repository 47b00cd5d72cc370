import { Box } from 'lucide-react'
import { type ReactNode, useMemo, useState } from 'react'
import type { ViewBounds, ViewModel } from '../../shared/api/viewport'
import { frameName } from '../../shared/plain-names'
import { poseOfFrame } from '../../shared/qc-figures'
import type { GateFailure } from '../../shared/reports'
import { useLiveDrape } from '../pattern/live-drape'
import { useReports } from '../qc/reports'
import type { GarmentProps } from '../shell/define-plugin'
import { Badge, EmptyState, ProblemNotice } from '../ui/states'
import { useGapeTool } from './gape-tool'
import { useIslandTool } from './island-tool'
import { useLockTool } from './lock-tool'
import { framing, type Orbit } from './orbit'
import { DepthLegend, Divider, ViewStatus } from './overlays'
import { distinctColor } from './ramps'
import type { Colouring } from './scene/protocol'
import { SceneView } from './scene-view'
import { SliderCard } from './slider-card'
import { hasSkin, isSameFailure, useView, type ViewState } from './store'
import { SwingOverlay } from './swing-overlay'
import { useSwingTool } from './swing-tool'
import { Timeline } from './timeline'
import { type Models, useModels } from './use-models'
import { poseKey, usePose } from './use-pose'
import { useSliders } from './use-sliders'
import { useColour, ViewToolbar } from './view-toolbar'
import { WeightsLegend } from './weights-legend'

export function Viewport({ garment }: GarmentProps): ReactNode {
  if (garment.state !== 'base') return <GarmentView garment={garment} />
  return (
    <EmptyState icon={Box} title="Nothing to show">
      This only holds settings that its variants share.
    </EmptyState>
  )
}

function GarmentView({ garment: entry }: GarmentProps): ReactNode {
  const view = useView()
  const models = useModels(entry)
  const { before, stage, beforeStage, stages, outline } = models
  const { body, garment, names: sliderNames } = useSliders(entry.configPath, models)
  const posing = usePose(entry.configPath, models)
  const islands = useIslandTool(entry.configPath, outline?.stages[0]?.version)
  const gape = useGapeTool(garment?.bounds)
  const lock = useLockTool(garment?.bounds)
  const swing = useSwingTool(garment)
  const banding = view.tool?.kind === 'lock' ? lock : view.tool?.kind === 'swing' ? swing : gape
  const colour = useColour(stage)
  const bone = garment?.bones?.find(({ name }) => name === view.bone)
  const colouring = useMemo(() => colouringOf(colour, garment, bone?.node), [colour, garment, bone])
  const goal = useGoal(entry.configPath, view.aim, models)
  const [split, setSplit] = useState(0.5)
  const failure = useStandingFailure(entry, poseKey(posing.pose))
  const draping = useLiveDrape(entry.configPath, body)
  // A broken config's fault stands above all the panes.
  const problem = entry.state === 'broken' ? undefined : (models.problem ?? posing.problem)
  const isBusy = models.isLoading || posing.isLoading
  const sliders = sliderNames.length > 0 && !before ? view.sliders : undefined
  const weights = useMemo(() => ({ ...posing.shown?.weights, ...sliders }), [posing.shown, sliders])
  const content = {
    ...{
      body,
      garment,
      before,
      split,
      matrices: posing.shown?.matrices,
      weights,
      // The depths are measured with every slider at zero.
      contacts: Object.values(sliders ?? {}).some(Boolean) ? undefined : posing.contacts,
      band: banding.band,
    },
    colouring: islands.colouring ?? colouring,
    isSideBySide: hasSkin(stage) && hasSkin(beforeStage),
    wireframe: view.wireframe,
    xray: view.xray || view.tool?.kind === 'gape',
    // A band is drawn on the body, while a source that is not fitted yet may lie inside it.
    hideBody: view.tool ? view.tool.kind === 'islands' : view.hideBody,
  }
  return (
    <div className="fill viewport" aria-busy={isBusy} data-draping={draping && true}>
      <ViewToolbar models={models} />
      <div className="view-middle">
        <SceneView content={draping ?? content} goal={goal} onPickIsland={islands.pick}>
          {(project, { width }) => (
            <>
              {failure?.at && !beforeStage && <i className="fault-ring" style={placeAt(project(failure.at))} />}
              {garment?.swing && !beforeStage && (view.chains || view.tool?.kind === 'swing') && (
                <SwingOverlay swing={garment.swing} matrices={posing.shown?.matrices} project={project} />
              )}
              {banding.handles?.(project)}
              {stage && beforeStage && (
                <Divider {...{ stages, split, width }} before={beforeStage} after={stage} onChange={setSplit} />
              )}
              <div className="view-notes stack">
                {problem && <ProblemNotice problem={problem} />}
                {failure && <Badge tone="bad">{`${failure.part} fails: ${frameName(failure.frame ?? 'rest')}`}</Badge>}
                {entry.state === 'stale' && stage && stage !== 'census' && !beforeStage && (
                  <Badge tone="warn">From an earlier run</Badge>
                )}
              </div>
              {colour === 'depth' && <DepthLegend />}
              {colour === 'weights' && <WeightsLegend bones={garment?.bones} bone={bone?.name} />}
              <ViewStatus model={garment} isBusy={isBusy}>
                {outline && !stage && 'No garment mesh yet'}
              </ViewStatus>
            </>
          )}
        </SceneView>
        {islands.card}
        {banding.card}
        {sliderNames.length > 0 && !view.tool && !before && <SliderCard names={sliderNames} />}
      </div>
      {stages.some(hasSkin) && !view.tool && (
        <Timeline garment={entry} motionVersion={outline?.motionVersion} posing={posing} />
      )}
    </div>
  )
}

const placeAt = ([left, top]: [number, number]): { left: number; top: number } => ({ left, top })

function colouringOf(colour: ViewState['colour'], garment?: ViewModel, bone?: number): Colouring {
  if (colour === 'weights') return { by: 'weights', bone }
  if (colour !== 'islands') return { by: colour === 'depth' ? 'clay' : 'material' }
  const last = garment?.meshes[0].islands?.reduce((most, island) => Math.max(most, island), 0) ?? 0
  return { by: 'island', colors: Array.from({ length: last + 1 }, (_, island) => distinctColor(island)) }
}

/** Room round a garment, in metres, to see it on the body. */
const SURROUNDINGS = 0.15

/** Frames each garment once, when it has loaded, and again on request. A new stage or run leaves the camera alone. */
function useGoal(configPath: string, aim: ViewState['aim'], { garment, body, isLoading }: Models): Orbit | undefined {
  const [framed, setFramed] = useState<{ configPath: string; aim: unknown; goal: Orbit }>()
  const bounds = garment?.bounds ?? body?.bounds
  const isDue = framed?.aim !== aim || framed.configPath !== configPath
  const goal = aim.orbit ?? (isDue && bounds && !isLoading && framing(grown(bounds, body?.bounds)))
  if (isDue && goal) setFramed({ configPath, aim, goal })
  return framed?.goal
}

/** Takes in the head or the feet where the garment comes near them, so that the frame does not cut through them. */
function grown({ min, max }: ViewBounds, body: ViewBounds = { min, max }): ViewBounds {
  const reach = (end: number, ofBody: number, way: number): number =>
    way * (ofBody - end) > 0 && way * (ofBody - end) < 3 * SURROUNDINGS ? ofBody : end + way * SURROUNDINGS
  return { min: [min[0], min[1], reach(min[2], body.min[2], -1)], max: [max[0], max[1], reach(max[2], body.max[2], 1)] }
}

/** The failure that was jumped to, while its frame is on show and the latest run still has it. */
function useStandingFailure(garment: GarmentProps['garment'], shownPose: string): GateFailure | undefined {
  const chosen = useView((view) => view.failure)
  const reports = useReports(garment).value
  if (!chosen?.frame) return undefined
  for (const report of reports?.toReversed() ?? []) {
    const failure = report.failures.find((other) => isSameFailure(other, chosen))
    const frame = failure && poseOfFrame(report, chosen.frame)
    if (frame && poseKey(frame) === shownPose) return failure
  }
  return undefined
}
