import { InputError } from '../../../shared/errors'
import type { Mesh } from '../../../shared/model'
import type { Alignment } from '../../cloth/prepare/align'
import { placeGarment } from '../../cloth/prepare/place'
import type { StepContext } from '../../project/work/step-context'

/** The config's alignment, checked against the body. One that had to be worked out is recorded in `resolved.json`. */
export function settleAlignment(
  { config, configPath, log, record }: StepContext,
  points: Float32Array,
  body: Mesh,
): Alignment {
  try {
    const alignment = placeGarment(points, body, config.align, log)
    if (!config.align) record('align', alignment)
    return alignment
  } catch (error) {
    throw error instanceof InputError ? new InputError({ file: configPath, ...error.problem }) : error
  }
}
