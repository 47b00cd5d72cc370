import { likenessSchema } from '../../../shared/config/expect'
import type { LikenessMetrics } from '../../../shared/likeness'
import type { Garment, Part, Rig, Vec3 } from '../../../shared/model'
import type { GateFailure } from '../../../shared/reports'
import { findLimbs, SIDES } from '../../core/geometry/limbs'
import { worldMatrices } from '../../core/geometry/rig'
import { jointPosition } from '../../core/geometry/turn-bones'
import { encodePng } from '../../core/image/image'
import { checkLikeness } from '../../measure/likeness/check-likeness'
import type { Gate } from '../../project/work/step-context'

/** Holds the garment to its source: its shape after refit and fit, and its pieces and look after reduce and bake. */
export const check: Gate<LikenessMetrics> = async (context) => {
  const [{ unbent, ...prepared }, dense, reduced] = await Promise.all([
    context.checkpoint('prepare'),
    context.checkpoint('fit'),
    context.checkpoint('bake'),
  ])
  const { max_bend, max_lost_pieces, max_floating_pieces, max_picture_difference } =
    context.config.expect.likeness ?? likenessSchema.parse({})
  const asInSource = ({ mesh, ...part }: Part): Part => ({
    ...part,
    mesh: { ...mesh, positions: unbent?.[part.name] ?? mesh.positions },
  })
  const canMeasureFit = haveSameFaces(prepared, dense)
  if (!canMeasureFit)
    context.log(
      'warn',
      'The faces were changed by hand, so likeness does not measure how far fit and the edit bent the cloth.',
    )
  const { metrics, faults } = await checkLikeness({
    source: { ...prepared, parts: prepared.parts.map(asInSource) },
    fitted: canMeasureFit ? dense : prepared,
    dense,
    reduced,
    isBaked: Boolean(context.config.bake),
    shoulders: unbent ? shouldersOf((await context.body()).rig) : [],
    limits: { max_bend, max_lost_pieces, max_floating_pieces, max_picture_difference },
  })
  const failures: GateFailure[] = []
  for (const { draw, ...fault } of faults) {
    const picture = context.drawsPictures ? `qc/likeness_${fault.rule.replace('max_', '')}.png` : undefined
    if (picture) await context.write(picture, await encodePng(await draw()))
    failures.push({ ...fault, picture })
  }
  const artifacts = failures.flatMap(({ picture }) => picture ?? [])
  return { gate: 'likeness', pass: failures.length === 0, checked_at_stage: 'bake', metrics, failures, artifacts }
}

function haveSameFaces(first: Garment, second: Garment): boolean {
  return (
    first.parts.length === second.parts.length &&
    first.parts.every(({ mesh: { indices } }, part) => {
      const others = second.parts[part].mesh.indices
      return indices.length === others.length && indices.every((vertex, corner) => vertex === others[corner])
    })
  )
}

function shouldersOf(rig: Rig): Vec3[] {
  const [limbs, world] = [findLimbs(rig), worldMatrices(rig)]
  return SIDES.flatMap((side) => limbs[side].upperArm ?? []).map((node) => jointPosition(world, node))
}
