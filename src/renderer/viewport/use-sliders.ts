import { useMemo } from 'react'
import type { ViewModel } from '../../shared/api/viewport'
import type { MorphTarget } from '../../shared/model'
import { useLoaded } from '../api/use-loaded'
import { outfitClient } from '../outfit/store'
import { hasSkin } from './store'
import type { Models } from './use-models'

type Slid = Pick<Models, 'body' | 'garment'> & { names: string[] }

/** The models with the targets of the sliders that they share. The body's others, such as face shapes, are never sent. */
export function useSliders(configPath: string, { stage, outline, body, garment }: Models): Slid {
  const version = outline?.stages.find((entry) => entry.stage === stage)?.version
  const { value } = useLoaded(
    async () =>
      stage && stage !== 'census' && hasSkin(stage) ? outfitClient.sliders({ configPath, stage }) : undefined,
    `${configPath} ${stage} ${version} ${outline?.bodyVersion}`,
  )
  return useMemo(() => {
    if (!value?.names.length) return { body, garment, names: [] }
    return { names: value.names, body: withTargets(body, [value.body]), garment: withTargets(garment, value.parts) }
  }, [value, body, garment])
}

function withTargets(model: ViewModel | undefined, added: MorphTarget[][]): ViewModel | undefined {
  const meshes = model?.meshes.map((mesh, index) => {
    // A model can outlast its targets for a moment, while a new run's is on its way.
    const own = (added[index] ?? []).filter(
      ({ name, positions }) =>
        positions.length === mesh.positions.length && !mesh.targets?.some((target) => target.name === name),
    )
    return own.length > 0 ? { ...mesh, targets: [...(mesh.targets ?? []), ...own] } : mesh
  })
  return model && meshes && { ...model, meshes }
}
