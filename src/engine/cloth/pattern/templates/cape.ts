import type { TemplateParams } from '../../../../shared/config/pattern-forms'
import type { Pattern, Vec2 } from '../../../../shared/pattern'
import { bezier } from '../curves'
import type { Measures } from '../measure'
import { besideTrunk } from '../placing'
import { type NamedEdge, Sketch, symmetric } from './sketch'

type Params = Required<TemplateParams<'cape'>>

export function capeDefaults({ neck, kneeZ }: Measures): Params {
  return { length: neck[1] - kneeZ, flare: 2.6 }
}

/** One flared panel down the back, held on by a yoke that crosses the collarbones. */
export function cape(body: Measures, { length, flare }: Params): Pattern {
  const sketch = new Sketch()
  const { size } = body
  // The side of the neck is at y = 0 on both panels.
  const neck: Vec2 = [body.neck[0], 0]
  const shoulder: Vec2 = [body.shoulder[0], body.shoulder[1] - body.neck[1] - 0.015 * size]
  const neckline = (depth: number): NamedEdge => ({
    name: 'neck',
    points: bezier(neck, [neck[0] * 0.95, -depth], [0, -depth]),
    elastic: 0.95,
  })
  const shoulderSeam: NamedEdge = { name: 'shoulder', points: [shoulder, neck] }
  const corner: Vec2 = [shoulder[0] * flare, -length * (1 - 0.03 * (flare - 1))]
  const back: NamedEdge[] = [
    { name: 'hem', points: bezier([0, -length], [corner[0] / 2, -length], corner) },
    { name: 'side', points: [corner, shoulder] },
    shoulderSeam,
    neckline(0.03 * size),
  ]
  const yokeY = -0.15 * size
  const yoke: NamedEdge[] = [
    { name: 'hem', points: bezier([0, yokeY], [shoulder[0] * 0.7, yokeY], shoulder) },
    shoulderSeam,
    neckline(0.09 * size),
  ]
  const topZ = body.neck[1] + 0.03 * size
  sketch.add('back', symmetric(back), besideTrunk(body, 'torso', 'back', [topZ - length, body.neck[1]], topZ))
  sketch.add('yoke', symmetric(yoke), besideTrunk(body, 'torso', 'front', [topZ + yokeY, body.neck[1]], topZ))
  sketch.sewFrontToBack('yoke', 'back', 'shoulder')
  return sketch.pattern
}
