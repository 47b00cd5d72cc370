import { join } from 'node:path'
import { CENSUS_VERSION, type Census } from '../../../shared/census'
import { readCached } from '../../io/files/stored'

/** The latest run's `census.json`, if there is one that we can read. */
export function readCensus(workDir: string): Census | undefined {
  const census = readCached<Census>(join(workDir, 'census.json'), CENSUS_VERSION)
  return Array.isArray(census?.islands) ? { ...census, version: CENSUS_VERSION } : undefined
}
