/** 3D views of meshes that are not a stage of a garment. */
import { type ReactNode, useMemo } from 'react'
import type { ViewModel } from '../../shared/api/viewport'
import type { AlignConfig } from '../../shared/config/parts'
import type { Mesh } from '../../shared/model'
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
}

/** A mesh file on a body, before it has a config. */
export function MeshPreview({ meshPath, bodyPath, align }: MeshPreviewProps): ReactNode {
  const given = align?.scale_z ? { ...align, scale_z: align.scale_z } : undefined
  const load = (): ReturnType<typeof viewportClient.loose> => viewportClient.loose({ meshPath, bodyPath, align: given })
  const { value, problem } = useLoaded(load, meshPath, JSON.stringify([bodyPath, align]))
  const goal = useMemo(() => value && framing(value.body.bounds), [value])
  if (problem) return <ProblemNotice problem={problem} />
  return (
    <SceneView content={{ ...value }} goal={goal}>
      {() => !value && <Busy label="Placing it on the body…" />}
    </SceneView>
  )
}

/**
 * A plain mesh on a body, such as cloth being draped. Give it new `positions` as often as they come, and the same
 * `indices`: frames that cannot be drawn in time are dropped.
 */
export function LiveMesh({ body, positions, indices }: Mesh & { body: ViewModel }): ReactNode {
  const { length } = positions
  const garment = useMemo(
    (): ViewModel => ({
      meshes: [{ positions: new Float32Array(length), indices }],
      materials: [],
      bounds: body.bounds,
    }),
    [length, indices, body],
  )
  const goal = useMemo(() => framing(body.bounds), [body])
  return <SceneView content={{ body, garment, livePositions: positions }} goal={goal} />
}
