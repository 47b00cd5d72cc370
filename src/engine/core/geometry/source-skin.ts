/** A source's own weights travel with its cloth as attributes, until the `skin` stage takes or replaces them. */
import { type Cloth, INFLUENCES, type Skin } from '../../../shared/model'
import { isSourceSkin, mapAttributes } from './attributes'
import { gather, wedgeVertices } from './cloth'

export function withSourceSkin(cloth: Cloth, { joints, weights }: Skin): Cloth {
  const vertices = wedgeVertices(cloth)
  const JOINTS_0 = { size: INFLUENCES, values: gather(Float32Array.from(joints), INFLUENCES, vertices) }
  const WEIGHTS_0 = { size: INFLUENCES, values: gather(weights, INFLUENCES, vertices) }
  return { ...cloth, attributes: { ...cloth.attributes, JOINTS_0, WEIGHTS_0 } }
}

/** The source's weights for each vertex. At a welded seam those of one side stand for both. */
export function sourceSkinOf({ positions, indices, wedges, attributes = {} }: Cloth): Skin | undefined {
  const { JOINTS_0, WEIGHTS_0 } = attributes
  if (!JOINTS_0) return undefined
  const wedgeOfVertex = new Uint32Array(positions.length / 3)
  for (let corner = 0; corner < indices.length; corner++) wedgeOfVertex[indices[corner]] = wedges[corner]
  return {
    joints: Uint16Array.from(gather(JOINTS_0.values, INFLUENCES, wedgeOfVertex)),
    weights: gather(WEIGHTS_0.values, INFLUENCES, wedgeOfVertex),
  }
}

export function withoutSourceSkin(cloth: Cloth): Cloth {
  const attributes = mapAttributes(cloth.attributes, ({ values }, name) => (isSourceSkin(name) ? undefined : values))
  return { ...cloth, attributes }
}
