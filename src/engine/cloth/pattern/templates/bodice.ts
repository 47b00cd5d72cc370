import type { TemplateParams } from '../../../../shared/config/pattern-forms'
import type { Pattern, Vec2 } from '../../../../shared/pattern'
import { bezier } from '../curves'
import type { Measures } from '../measure'
import { besideTrunk } from '../placing'
import { spread } from '../tape'
import { type NamedEdge, Sketch, symmetric } from './sketch'

type Params = Required<TemplateParams<'bodice'>>

export function bodiceDefaults({ armpitZ, waistZ, size }: Measures): Params {
  return { top_m: armpitZ + 0.078 * size, bottom_m: waistZ, strap: 0.03 * size, ease: 0.03 * size }
}

/** A pari: a close-fitting band with a straight top edge and a strap over each shoulder. */
export function bodice(body: Measures, { top_m, bottom_m, strap, ease }: Params): Pattern {
  const sketch = new Sketch()
  const { size } = body
  const topZ = Math.min(top_m, body.shoulder[1] - 0.025 * size)
  const underarmZ = Math.min(topZ, body.armpitZ + 0.025 * size)
  const bottomZ = Math.min(bottom_m, underarmZ - 0.04 * size)
  const widest = Math.max(...spread(bottomZ, underarmZ).map((z) => body.torso(z).girth))
  const hem: Vec2 = [(body.torso(bottomZ).girth + ease) / 4, 0]
  const underarm: Vec2 = [(widest + ease) / 4 - 0.008 * size, underarmZ - bottomZ]
  const inner = body.neck[0] + 0.015 * size
  const outer = inner + strap
  const topY = topZ - bottomZ
  const strapY = underarm[1] + body.overShoulder(inner + strap / 2, underarmZ) / 2
  const line = (name: string, ...points: Vec2[]): NamedEdge => ({ name, points })
  const half: NamedEdge[] = [
    { ...line('hem', [0, 0], hem), elastic: 0.96 },
    line('side', hem, underarm),
    {
      ...line(
        'underarm',
        ...bezier(underarm, [Math.max(outer + 0.01 * size, underarm[0] - 0.045 * size), topY], [outer, topY]),
      ),
      elastic: 0.82,
    },
    line('strap outside', [outer, topY], [outer, strapY]),
    line('shoulder', [outer, strapY], [inner, strapY]),
    line('strap inside', [inner, strapY], [inner, topY]),
    { ...line('top', [inner, topY], [0, topY]), elastic: 0.95 },
  ]
  for (const face of ['front', 'back'] as const)
    sketch.add(face, symmetric(half), besideTrunk(body, 'torso', face, [bottomZ, body.neck[1]], bottomZ))
  sketch.sewFrontToBack('front', 'back', 'side', 'shoulder')
  return sketch.pattern
}
