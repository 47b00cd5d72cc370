/** The two slow things that come before a bake's rays. Neither needs the other, so each can have a thread. */
import type { Cloth } from '../../../shared/model'
import { withNormals } from '../../core/geometry/normals'
import { withCornerValues } from '../../core/geometry/wedges'
import { parallelMap } from '../../core/threads/pool'
import type { Task } from '../../core/threads/task'
import { type BakeLayout, bakeLayout } from './atlas'
import { type Cage, type CageSource, cageOf } from './cage'
import { buildGrid, type FaceGrid } from './face-grid'
import { facesUnderTrim } from './trims'

interface DenseHalf {
  shaded: Cloth
  grid: FaceGrid
  hasTrim: Cage['hasTrim']
}

interface ReducedHalf {
  layout: BakeLayout
  cage: Omit<Cage, 'hasTrim'>
}

type Meshes = CageSource & { dense: Cloth }

export const bakeSetupTask: Task<Meshes, void, DenseHalf | ReducedHalf> = {
  name: 'bake-setup',
  start: (meshes) => () => async (item) => {
    if (item === 1)
      return {
        shaded: withNormals(meshes.dense),
        grid: buildGrid(meshes.dense),
        hasTrim: facesUnderTrim(meshes.baked, meshes.dense),
      }
    const layout = await bakeLayout(meshes.baked)
    return { layout, cage: await cageOf({ ...meshes, baked: withCornerValues(meshes.baked, undefined, layout.uvs) }) }
  },
}

export async function setUpBake(meshes: Meshes): Promise<DenseHalf & ReducedHalf> {
  const [reduced, dense] = await parallelMap(bakeSetupTask, meshes, 2)
  return { ...(dense as DenseHalf), ...(reduced as ReducedHalf) }
}
