/** 3D views of meshes that are not a stage of a garment. */
import { type ReactNode, useMemo } from 'react'
import type { DraftGarment } from '../../shared/api/new-garment'
import type { AlignConfig } from '../../shared/config/parts'
import { useLoaded } from '../api/use-loaded'
import { Busy, ProblemNotice } from '../ui/states'
import { framing } from './orbit'
import { SceneView } from './scene-view'
import { viewportClient } from './store'

interface MeshPreviewProps {
  meshPath: string
  bodyPath: string
  /** Without a scale, the placing is guessed. */
  align?: Partial<AlignConfig>
  refit?: DraftGarment['refit']
}

/** A mesh file on a body, before it has a config. */
export function MeshPreview({ meshPath, bodyPath, align, refit }: MeshPreviewProps): ReactNode {
  const given = align?.scale_z ? { ...align, scale_z: align.scale_z } : undefined
  const load = (): ReturnType<typeof viewportClient.loose> =>
    viewportClient.loose({ meshPath, bodyPath, align: given, refit })
  const { value, problem } = useLoaded(load, meshPath, JSON.stringify([bodyPath, align, refit]))
  const goal = useMemo(() => value && framing(value.body.bounds), [value])
  if (problem) return <ProblemNotice problem={problem} />
  return (
    <SceneView content={{ ...value }} goal={goal}>
      {() => !value && <Busy label={refit ? 'Refitting it to the body…' : 'Placing it on the body…'} />}
    </SceneView>
  )
}
