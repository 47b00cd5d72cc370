import { useEffect, useState } from 'react'
import type { ViewContacts, ViewFrame, ViewPose } from '../../shared/api/viewport'
import type { Problem } from '../../shared/errors'
import type { ChartBar } from '../../shared/qc-figures'
import type { PoseRef } from '../../shared/reports'
import { useLoaded } from '../api/use-loaded'
import { hasSkin, REST, useView, viewportClient } from './store'
import type { Models } from './use-models'

/** While the artist scrubs, frames come from the clip, and the engine is asked only where they stop. */
const PAUSE_MS = 80

export interface Posing {
  pose: PoseRef
  /** Of the clip that the pose is from. */
  frames?: ViewFrame[]
  shown?: ViewPose
  contacts?: ViewContacts
  problem?: Problem
  isLoading: boolean
}

export function poseKey(pose: PoseRef): string {
  if (pose.source === 'clip') return `clip:${pose.clip}@${pose.seconds.toFixed(3)}`
  return pose.source === 'rest' ? 'rest' : `synthetic:${pose.name}`
}

/** The nearest frame, which is the one that a report's label names. */
export function frameAt(frames: ViewFrame[], seconds: number): number {
  const halfStep = (frames[1]?.seconds ?? 0) / 2
  return Math.max(
    0,
    frames.findLastIndex((frame) => frame.seconds <= seconds + halfStep),
  )
}

/** The bar of the pose or, between two of a clip's bars, the earlier one. */
export function barAt(bars: ChartBar[], pose: PoseRef): number {
  return bars.findLastIndex(({ frame }) =>
    frame.source === 'clip' && pose.source === 'clip'
      ? frame.clip === pose.clip && frame.seconds <= pose.seconds + 1e-3
      : poseKey(frame) === poseKey(pose),
  )
}

/** The view's pose, the matrices that give it and, when it is held still, its contact depths. */
export function usePose(configPath: string, { stage, beforeStage, outline }: Models): Posing {
  const canMove = hasSkin(stage) && (!beforeStage || hasSkin(beforeStage))
  const pose = useView((view) => (canMove ? view.pose : REST))
  const isPlaying = useView((view) => view.isPlaying)
  const withContacts = useView((view) => view.colour === 'depth' && !view.tool)
  const clip = pose.source === 'clip' ? pose.clip : undefined
  const version = `${outline?.bodyVersion} ${outline?.motionVersion}`
  const stageVersion = outline?.stages.find((entry) => entry.stage === stage)?.version
  const loadClip = async (): Promise<ViewFrame[] | undefined> =>
    clip && stage ? viewportClient.clip({ configPath, stage, clip }) : undefined
  const frames = useLoaded(loadClip, `${configPath} ${clip}`, `${version} ${stage} ${stageVersion}`)
  usePlayback(isPlaying ? frames.value : undefined)

  const isWanted = stage && !isPlaying && (withContacts || pose.source !== 'rest')
  const question = isWanted
    ? [configPath, stage, beforeStage, stageVersion, version, poseKey(pose), withContacts].join()
    : ''
  const asked = useSettled(question)
  const held = useLoaded(
    async () =>
      asked && stage ? viewportClient.pose({ configPath, stage, pose, withContacts, before: beforeStage }) : undefined,
    configPath,
    asked,
  )
  const isCurrent = asked === question && !held.isLoading
  const fromClip = pose.source === 'clip' ? frames.value?.[frameAt(frames.value, pose.seconds)] : undefined
  const shown = (isCurrent && held.value) || fromClip || (pose.source === 'rest' ? undefined : held.value)
  return {
    pose,
    frames: frames.value,
    shown,
    contacts: isCurrent ? held.value?.contacts : undefined,
    problem: frames.problem ?? (isCurrent ? held.problem : undefined),
    isLoading: frames.isLoading || (question !== '' && !isCurrent),
  }
}

function useSettled(value: string): string {
  const [settled, setSettled] = useState(value)
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), PAUSE_MS)
    return () => clearTimeout(timer)
  }, [value])
  return settled
}

/** Steps the view's pose through a clip by the clock, so that a slow machine drops frames and keeps the pace. */
function usePlayback(frames: ViewFrame[] | undefined): void {
  useEffect(() => {
    const { pose } = useView.getState()
    if (!frames || frames.length < 2 || pose.source !== 'clip') return undefined
    const frameMs = frames[1].seconds * 1000
    const startMs = performance.now() - pose.seconds * 1000
    const timer = setInterval(() => {
      const { seconds } = frames[Math.floor((performance.now() - startMs) / frameMs) % frames.length]
      useView.setState((view) => (view.isPlaying ? { pose: { source: 'clip', clip: pose.clip, seconds } } : view))
    }, frameMs)
    return () => clearInterval(timer)
  }, [frames])
}
