/** G2: the source still has the islands that the config was written for. Lengths are the census's own. */

import { join } from 'node:path'
import { InputError } from '../../../shared/errors'
import { readCensus } from '../../project/work/read-census'
import type { Gate } from '../../project/work/step-context'
import { type CensusMetrics, checkCensus } from '../census/check-census'

export const check: Gate<CensusMetrics> = async ({ config, workDir }) => {
  const census = readCensus(workDir)
  if (census) return checkCensus(config, census)
  const file = join(workDir, 'census.json')
  throw new InputError({ file, message: 'There is no census to check.', fix: 'Run the census stage first.' })
}
