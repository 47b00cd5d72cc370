import type { Garment } from '../../../shared/model'
import { fitGarment } from '../../cloth/fit/fit-garment'
import { displacement } from '../../core/geometry/mesh'
import type { Stage } from '../../project/work/step-context'
import { innerCloth } from '../steps/inner-garments'

export const run: Stage<Garment> = async (context) => {
  const [body, { unbent: _, ...garment }] = await Promise.all([context.body(), context.checkpoint('prepare')])
  const fitted = fitGarment(garment, body, context.config.parts, await innerCloth(context))
  garment.parts.forEach(({ name, kind, mesh }, index) => {
    if (kind !== 'cloth') return
    const { mean, max } = displacement(mesh.positions, fitted.parts[index].mesh.positions)
    context.log(
      'info',
      `${name}: moved ${(mean * 1000).toFixed(1)} mm on average and ${(max * 1000).toFixed(1)} mm at most.`,
    )
  })
  return fitted
}
