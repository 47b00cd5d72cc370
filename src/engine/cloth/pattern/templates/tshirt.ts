import type { TemplateParams } from '../../../../shared/config/pattern-forms'
import type { Pattern } from '../../../../shared/pattern'
import type { Measures } from '../measure'
import { chestGirth, sketchTop } from './top'

type Params = Required<TemplateParams<'tshirt'>>

export function tshirtDefaults({ neck, waistZ, hipZ, arms, size }: Measures): Params {
  return {
    length: neck[1] - (0.3 * waistZ + 0.7 * hipZ),
    sleeve: 0.36 * arms.l.length,
    neck_depth: 0.11 * size,
    ease: 0.09 * size,
  }
}

export function tshirt(body: Measures, { length, sleeve, neck_depth, ease }: Params): Pattern {
  const hemZ = body.neck[1] - length
  const chest = chestGirth(body) + ease
  const hemGirth = Math.max(body.torsoBetween(hemZ, Math.max(hemZ, body.waistZ)).girth + 1.3 * ease, 0.9 * chest)
  const waistGirth = Math.max(body.torso(body.waistZ).girth + ease, 0.48 * (chest + hemGirth))
  return sketchTop(body, { hemZ, hemGirth, waistGirth, ease, sleeve, neckDepth: neck_depth }).pattern
}
