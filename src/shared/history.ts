/** What a garment's work folder remembers: past runs, and copies of replaced files. */
import type { JsonObject } from './config/json'
import type { LogLine, RunSummary } from './events'
import type { GateReport } from './reports'

export interface PastRun {
  summary: RunSummary
  /** The reports' `artifacts` are relative to this folder, which also holds the run's `report.html`. */
  folder: string
  /** The run's `resolved.json`. It is empty for a run that was cut off. */
  resolved: JsonObject
  reports: GateReport[]
  log: LogLine[]
}

export interface Backup {
  id: string
  /** Where the file was, and where restoring puts it. */
  path: string
  copy: string
  sha256: string
  bytes: number
  /** `replaced`: someone else wrote or changed the file. `leftover`: the config no longer exports it. */
  reason: 'replaced' | 'signed-off' | 'leftover'
  keptAt: string
}
