import type { Garment } from '../../../shared/model'
import type { Stage } from '../../project/work/step-context'
import { fitCorrectives } from '../steps/fit-correctives'

export const run: Stage<Garment> = async (context) =>
  fitCorrectives(context, await context.checkpoint('skin'), await context.body())
