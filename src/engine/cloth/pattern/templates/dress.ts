import type { TemplateParams } from '../../../../shared/config/pattern-forms'
import type { Pattern } from '../../../../shared/pattern'
import type { Measures } from '../measure'
import { addGores, GORES } from './skirt'
import { chestGirth, sketchTop } from './top'

type Params = Required<TemplateParams<'dress'>>

/** The hem of the top that each gore hangs from. */
const HEMS = [
  ['front', 'hem+'],
  ['back', 'hem-'],
  ['back', 'hem+'],
  ['front', 'hem-'],
]

export function dressDefaults({ waistZ, kneeZ, size }: Measures): Params {
  return { length: waistZ - kneeZ + 0.04 * size, flare: 1.8, sleeve: 0, neck_depth: 0.14 * size, ease: 0.06 * size }
}

/** A fitted top on a gored skirt. */
export function dress(body: Measures, { length, flare, sleeve, neck_depth, ease }: Params): Pattern {
  const { waistZ } = body
  const waistGirth = body.torso(waistZ).girth + ease
  const midriff = (waistGirth + chestGirth(body) + ease) / 2
  const sketch = sketchTop(body, {
    ...{ hemZ: waistZ, hemGirth: waistGirth, waistGirth: midriff },
    ...{ ease, sleeve, neckDepth: neck_depth },
  })
  addGores(sketch, body, { waistZ, waistGirth, length, flare, ease }, {})
  GORES.forEach((gore, turn) => {
    const [panel, hem] = HEMS[turn]
    sketch.sew([`skirt_${gore}`, 'waist'], [panel, hem])
  })
  return sketch.pattern
}
