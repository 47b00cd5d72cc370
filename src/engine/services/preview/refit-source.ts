import type { Body, SourceMesh } from '../../../shared/model'
import { loadBody } from '../../adapters/sources/body-cache'
import { surfaceOf } from '../../cloth/census/surface'
import { type Alignment, alignPositions } from '../../cloth/prepare/align'
import { wornCloth } from '../../cloth/prepare/worn-cloth'
import { findWearingFor, refitWorn } from '../../cloth/refit/any-build'
import { refitBetweenBodies } from '../../cloth/refit/refit-cloth'

/** The source's own vertices as a refit would leave them, to show before there is a config. */
export async function refitSource(
  source: SourceMesh,
  body: Body,
  align: Alignment,
  fromBody?: string,
): Promise<Float32Array> {
  const { cloth } = wornCloth(source)
  const sewn = fromBody
    ? await refitBetweenBodies(cloth, align, (await loadBody(fromBody)).body, body)
    : await refitWorn(cloth, await findWearingFor(cloth, body, { align }), body)
  const positions = alignPositions(source.positions, align)
  surfaceOf(source).indices.forEach((vertex, corner) => {
    for (let axis = 0; axis < 3; axis++) positions[source.indices[corner] * 3 + axis] = sewn[vertex * 3 + axis]
  })
  return positions
}
