/** What the 3D view shows of the current garment. Other panels steer it through the functions here. */
import { create } from 'zustand'
import { type ViewStage, viewportApi } from '../../shared/api/viewport'
import { poseOfFrame } from '../../shared/qc-figures'
import type { FrameMetrics, GateFailure, GateId, GateReport, PoseRef } from '../../shared/reports'
import type { Sliders } from '../../shared/sliders'
import { clientOf } from '../api/client'
import { showPanel } from '../shell/define-plugin'
import { facing, type Orbit } from './orbit'

export const viewportClient = clientOf(viewportApi)

export const REST: PoseRef = { source: 'rest' }

export interface ViewState {
  /** Left out, the latest that there is. */
  stage?: ViewStage
  /** The stage to show beside it. */
  before?: ViewStage
  pose: PoseRef
  isPlaying: boolean
  colour: 'material' | 'islands' | 'depth' | 'weights'
  /** The bone whose weights are shown; left out, all of them. */
  bone?: string
  /** The 3D editing under way. Without a part, it takes the first. */
  tool?: { kind: 'islands' | 'gape' | 'lock' | 'swing'; part?: string }
  /** The camera goes here whenever this is a new object. Without a place, it frames the garment. */
  aim: { orbit?: Orbit }
  /** The failure that was last jumped to. */
  failure?: GateFailure
  /** The values of the body's sliders. One that is absent is zero. */
  sliders?: Sliders
  wireframe: boolean
  xray: boolean
  hideBody: boolean
  /** Whether the chains and colliders of swinging cloth are drawn. */
  chains: boolean
}

const FRESH = { pose: REST, isPlaying: false, colour: 'material', aim: {} } as const

export const useView = create<ViewState>(() => ({
  ...FRESH,
  wireframe: false,
  xray: false,
  hideBody: false,
  chains: false,
}))

/** For another garment. The ways of drawing stay as they were. */
export function resetView(): void {
  useView.setState(({ wireframe, xray, hideBody, chains }) => ({ ...FRESH, wireframe, xray, hideBody, chains }), true)
}

export const hasSkin = (stage: ViewStage | undefined): boolean =>
  stage === 'unrepaired' || stage === 'skin' || stage === 'export'

/** Leaves whatever could not show a pose. */
export function setPose(pose: PoseRef, isPlaying = false): void {
  const { stage, before } = useView.getState()
  const posable = pose.source !== 'rest' && {
    stage: hasSkin(stage) ? stage : undefined,
    before: hasSkin(before) ? before : undefined,
    tool: undefined,
  }
  useView.setState({ pose, isPlaying, ...posable })
}

/** Shows another stage beside this one, in the same pose if it can take one. */
export function compareWith(before: ViewStage | undefined): void {
  useView.setState({ before, tool: undefined, ...(before && !hasSkin(before) && { pose: REST, isPlaying: false }) })
}

export function toggleView(key: 'wireframe' | 'xray' | 'hideBody' | 'chains'): void {
  useView.setState((state) => ({ [key]: !state[key] }))
}

export function frameGarment(): void {
  useView.setState({ aim: {} })
}

function present(change: Partial<ViewState>): void {
  useView.setState({ pose: REST, isPlaying: false, before: undefined, tool: undefined, failure: undefined, ...change })
  showPanel('viewport')
}

/** Starts giving islands to a part by clicking them. */
export function pickIslands(part?: string): void {
  present({ tool: { kind: 'islands', part }, aim: {} })
}

/** Starts dragging a part's gape band on the body. */
export function editGapeBand(part?: string): void {
  present({ tool: { kind: 'gape', part }, aim: {} })
}

/** Starts marking where repair must leave a part alone. */
export function editLocks(part?: string): void {
  present({ tool: { kind: 'lock', part }, aim: {} })
}

/** Starts setting how a part swings. */
export function editSwing(part?: string): void {
  present({ tool: { kind: 'swing', part }, aim: {} })
}

const VIEW_OF_GATE: Partial<Record<GateId, Partial<ViewState>>> = {
  g2: { stage: 'census', tool: { kind: 'islands' } },
  g3: { stage: 'fit', colour: 'depth' },
  budget: { stage: 'reduce', before: 'fit', colour: 'material' },
  unshaped: { stage: 'skin', colour: 'depth' },
  likeness: { stage: 'export', before: 'census', colour: 'material' },
  g5: { stage: 'skin', colour: 'depth' },
}

export function canShowFailure(report: GateReport, failure: GateFailure): boolean {
  return report.gate in VIEW_OF_GATE && poseOfFrame(report, failure.frame ?? 'rest') !== undefined
}

/** Goes to the failure's stage and frame, aims at it and paints the depth. */
export function showFailure(report: GateReport, failure: GateFailure): void {
  const pose = poseOfFrame(report, failure.frame ?? 'rest') ?? REST
  const orbit = failure.at && facing(failure.at, failure.outward)
  present({ ...VIEW_OF_GATE[report.gate], pose, failure, sliders: failure.sliders, aim: { orbit } })
}

/** Goes to one of a report's frames. With `aims`, a failing frame turns the camera to its fault. */
export function showFrame(report: GateReport, frame: FrameMetrics, aims: boolean): void {
  const failure = aims && report.failures.find((candidate) => candidate.frame === frame.frame)
  if (failure) showFailure(report, failure)
  else setPose(frame)
  if (aims) showPanel('viewport')
}

/** Reports are read again after every change, so a failure is known by what it says. */
export function isSameFailure(a: GateFailure, b: GateFailure | undefined): boolean {
  return a.part === b?.part && a.frame === b.frame && a.detail === b.detail
}
