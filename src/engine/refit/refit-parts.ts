/** The `prepare` stage's work for a config with `refit`. */
import type { RefitConfig } from '../../shared/config/refit'
import { InputError } from '../../shared/errors'
import type { Body, Cloth, Mesh } from '../../shared/model'
import { gather } from '../geometry/cloth'
import { joinMeshes } from '../geometry/join'
import { loadBody } from '../pipeline/body-cache'
import type { StepContext } from '../pipeline/step'
import { alignPositions } from '../prepare/align'
import { placeGarment } from '../prepare/place'
import { SEAT_POINTS } from '../prepare/seat'
import { describeWearing, poseRecord } from './describe'
import { findWearing } from './find-wearing'
import { scatter } from './outer-points'
import { refitBetweenBodies, refitDraped } from './refit-cloth'

/** `cloths` are in source units. They move as one, so that no seam between them opens. */
export async function refitParts(
  context: StepContext,
  refit: RefitConfig,
  cloths: Cloth[],
  body: Body,
): Promise<Cloth[]> {
  const { mesh, vertices } = joinMeshes(cloths)
  try {
    const positions = refit.from_body
      ? await fromOtherBody(context, refit.from_body, refit, mesh, body)
      : await fromUnknownAvatar(context, refit, mesh, body)
    return cloths.map((cloth, part) => ({ ...cloth, positions: gather(positions, 3, vertices[part]) }))
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    throw error.problem.file ? error : new InputError({ file: context.configPath, place: 'refit', ...error.problem })
  }
}

async function fromUnknownAvatar(
  context: StepContext,
  refit: RefitConfig,
  cloth: Mesh,
  body: Body,
): Promise<Float32Array> {
  const wearing = findWearing(cloth, body, { ...refit, align: context.config.align })
  context.signal.throwIfAborted()
  context.record('align', wearing.alignment)
  context.record('refit', poseRecord(wearing))
  context.log('info', `Refitting: ${describeWearing(wearing)}.`)
  return refitDraped({ ...cloth, positions: alignPositions(cloth.positions, wearing.alignment) }, wearing)
}

async function fromOtherBody(
  context: StepContext,
  path: string,
  refit: RefitConfig,
  cloth: Mesh,
  body: Body,
): Promise<Float32Array> {
  if (refit.size !== 1 || refit.lift_mm !== 0) {
    throw new InputError({
      message: 'With "from_body" the garment keeps the size and height that it has there.',
      fix: 'Remove "size" and "lift_mm", or "from_body".',
    })
  }
  const { body: other, files } = await loadBody(path, context)
  for (const file of files.keys()) context.dependOn(file)
  const alignment = placeGarment(context, scatter(cloth, SEAT_POINTS).points, other.mesh)
  context.record('refit', { from_body: path })
  context.log('info', 'Refitting from the body that it was made for.')
  return refitBetweenBodies({ ...cloth, positions: alignPositions(cloth.positions, alignment) }, other, body)
}
