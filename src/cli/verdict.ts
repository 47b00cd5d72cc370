import { EXIT } from '../shared/events'
import type { GateReport } from '../shared/reports'
import { printJson, printReport } from './print'

/** Ends a command that ran one gate: prints its report and sets the exit code. */
export function giveVerdict(report: GateReport, asJson = false): void {
  if (asJson) printJson(report)
  else printReport(report)
  process.exitCode = report.pass ? EXIT.pass : EXIT.gateFailed
}
