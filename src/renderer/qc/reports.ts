import type { GarmentEntry } from '../../shared/api/garments'
import type { GateReport } from '../../shared/reports'
import { type Loaded, useLoaded } from '../api/use-loaded'
import { viewportClient } from '../viewport/store'

let latest: { key: string; reports: Promise<GateReport[]> } | undefined

/** The garment's latest gate reports. The panel, its badge and the timeline share one reading of them. */
export function useReports({ configPath, revision, state }: GarmentEntry): Loaded<GateReport[]> {
  const key = `${revision} ${state} ${configPath}`
  function load(): Promise<GateReport[]> {
    if (state === 'base') return Promise.resolve([])
    if (latest?.key !== key) latest = { key, reports: viewportClient.reports({ configPath }) }
    return latest.reports
  }
  return useLoaded(load, configPath, key)
}
