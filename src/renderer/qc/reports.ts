import type { GarmentEntry } from '../../shared/api/garments'
import type { GateReport } from '../../shared/reports'
import { previewedBy } from '../../shared/steps'
import { type Loaded, useLoaded } from '../api/use-loaded'
import { useActivity } from '../state/runs'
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

/** The first look in motion is shown only until the gate itself has given its verdict. */
export function useVerdicts(garment: GarmentEntry): Loaded<GateReport[]> {
  const loaded = useReports(garment)
  const isRunning = useActivity(garment.configPath) === 'running'
  const isReplaced = ({ gate }: GateReport): boolean =>
    !isRunning && Boolean(loaded.value?.some((other) => other.gate === previewedBy(gate)))
  return { ...loaded, value: loaded.value?.filter((report) => !isReplaced(report)) }
}
