import { InputError } from '../../../shared/errors'
import type { Body, Mesh } from '../../../shared/model'
import type { Alignment } from '../../cloth/prepare/align'
import { placeGarment } from '../../cloth/prepare/place'
import type { StepContext } from '../../project/work/step-context'

/**
 * The config's alignment, checked against the body. One that had to be worked out is recorded in `resolved.json`.
 * `refitAdvice` is asked only if the garment does not sit.
 */
export async function settleAlignment(
  { config, configPath, log, record }: StepContext,
  points: Float32Array,
  body: Mesh,
  refitAdvice?: () => Promise<string | undefined>,
): Promise<Alignment> {
  try {
    const alignment = await placeGarment(points, body, config.align, log, refitAdvice)
    if (!config.align) record('align', alignment)
    return alignment
  } catch (error) {
    throw error instanceof InputError ? new InputError({ file: configPath, ...error.problem }) : error
  }
}

/** The change to the config with which a refit finds how `cloth` is worn, if it does. `cloth` is in source units. */
export async function triedRefit(cloth: Mesh, body: Body, align?: Alignment): Promise<string | undefined> {
  const { findWearingFor } = await import('../../cloth/refit/any-build')
  const fits = async (start?: Alignment): Promise<boolean> => {
    try {
      return Boolean(await findWearingFor(cloth, body, { align: start }))
    } catch (error) {
      if (error instanceof InputError) return false
      throw error
    }
  }
  const advice = 'A refit can place the garment on this body: add "refit": {} to the config'
  if (await fits(align)) return `${advice}.`
  return align && (await fits()) ? `${advice}, and remove "align".` : undefined
}
