import type { RunRequest } from '../../../shared/events'
import { portableJson } from '../../io/files/portable-path'
import type { Resolution } from '../../project/config/resolve'
import type { StageRange } from '../plan/plan'

/** The lines that open a run: its stages, and its QC mode with the values of `_resolved.qc_mode`. */
export function bannerLines({ config, engine, qcMode, workspace }: Resolution, { from, to }: StageRange): string[] {
  const onFailure = qcMode.gate_stop ? 'stops the run' : 'is reported and the run goes on'
  return [
    `${config.name}: ${from === to ? from : `${from} to ${to}`}, ${engine} engine`,
    `QC mode ${qcMode.mode} (${qcMode.source}); a failed gate ${onFailure} (${qcMode.gate_stop_source})`,
    ...Object.entries(qcMode.applied).map(([key, value]) => `  ${key} = ${portableJson(workspace, value)}`),
    ...(qcMode.pinned.length > 0 ? [`  pinned: ${qcMode.pinned.join(', ')}`] : []),
    ...qcMode.notes.map((note) => `  note: ${note}`),
  ]
}

/** Returns the reminder to run deep QC, for a run that was light by default. */
export function reminderLine({ qcMode }: Resolution, request: RunRequest): string | undefined {
  return !request.qc && qcMode.mode === 'light' ? 'QC mode: light -- run --qc deep before sign-off' : undefined
}
