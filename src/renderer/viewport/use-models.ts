import { useState } from 'react'
import type { GarmentEntry } from '../../shared/api/garments'
import type { ViewModel, ViewOutline, ViewStage } from '../../shared/api/viewport'
import type { Problem } from '../../shared/errors'
import { type Loaded, useLoaded } from '../api/use-loaded'
import { useView, viewportClient } from './store'

export interface Models {
  outline?: ViewOutline
  stages: ViewStage[]
  /** The stages that are really shown, of those that there are. */
  stage?: ViewStage
  beforeStage?: ViewStage
  body?: ViewModel
  garment?: ViewModel
  before?: ViewModel
  problem?: Problem
  isLoading: boolean
}

/** The meshes that the view asks for. Each is loaded again only when its own version changes. */
export function useModels({ configPath, revision }: GarmentEntry): Models {
  const wanted = useView((view) => (view.tool?.kind === 'islands' ? 'census' : view.stage))
  const wantedBefore = useView((view) => view.before)
  const outline = useLoaded(() => viewportClient.outline({ configPath }), configPath, revision)
  const stages = outline.value?.stages.map(({ stage }) => stage) ?? []
  const stage = [wanted, 'skin' as const, stages.at(-1)].find((candidate) => candidate && stages.includes(candidate))
  const beforeStage = stages.find((candidate) => candidate === wantedBefore && candidate !== stage)
  // Most garments share a body, which stays on show from one to the next.
  const [bodyVersion, setBodyVersion] = useState<string>()
  if (outline.value && outline.value.bodyVersion !== bodyVersion) setBodyVersion(outline.value.bodyVersion)
  const body = useLoaded(
    async () => (bodyVersion ? viewportClient.body({ configPath }) : undefined),
    'body',
    bodyVersion,
  )
  const garment = useStage(configPath, stage, outline.value)
  const before = useStage(configPath, beforeStage, outline.value)
  const loads = [outline, body, garment, before]
  return {
    ...{ stages, stage, beforeStage },
    ...{ outline: outline.value, body: body.value, garment: garment.value, before: before.value },
    problem: loads.find((load) => load.problem)?.problem,
    isLoading: !outline.value ? outline.isLoading : [body, garment, before].some((load) => load.isLoading),
  }
}

function useStage(configPath: string, stage?: ViewStage, outline?: ViewOutline): Loaded<ViewModel | undefined> {
  const version = outline?.stages.find((entry) => entry.stage === stage)?.version
  const load = async (): Promise<ViewModel | undefined> => stage && viewportClient.garment({ configPath, stage })
  return useLoaded(load, `${configPath} ${stage !== undefined}`, `${stage} ${version}`)
}
