import { type ReactNode, useState } from 'react'
import type { QcMode } from '../../shared/config/schema'
import { counted } from '../../shared/counted'
import { STEP_NAMES } from '../../shared/plain-names'
import { STAGES, type StageId } from '../../shared/reports'
import { runGarments } from '../state/runs'
import { Segmented } from '../ui/button'
import { Dialog } from '../ui/dialog'
import { Checkbox, Select } from '../ui/fields'

const STAGE_OPTIONS = STAGES.map((id) => ({ id, label: STEP_NAMES[id] }))
const QC_OPTIONS = [
  { id: 'light', label: 'Light QC' },
  { id: 'deep', label: 'Deep QC' },
] as const

export function RangeDialog({ configPaths, onClose }: { configPaths: string[]; onClose(): void }): ReactNode {
  const [from, setFrom] = useState<StageId>('census')
  const [to, setTo] = useState<StageId>('export')
  const [qc, setQc] = useState<QcMode>('light')
  const [gateStop, setGateStop] = useState(false)
  const [force, setForce] = useState(false)
  const isBackwards = STAGES.indexOf(from) > STAGES.indexOf(to)
  const run = (): void => void runGarments({ configPaths, from, to, qc, gateStop, force })
  return (
    <Dialog
      title="Run some steps"
      onClose={onClose}
      action={{ label: `Run ${counted(configPaths.length, 'garment')}`, isDisabled: isBackwards, run }}
    >
      <div className="range-fields row">
        <Select label="From" options={STAGE_OPTIONS} value={from} onChange={setFrom} />
        <Select label="To" options={STAGE_OPTIONS} value={to} onChange={setTo} />
      </div>
      {isBackwards && <p className="field-error">{`“${STEP_NAMES[to]}” comes before “${STEP_NAMES[from]}”.`}</p>}
      <Segmented label="QC mode" options={QC_OPTIONS} value={qc} onChange={setQc} />
      <div>
        <Checkbox isSelected={gateStop} onChange={setGateStop}>
          Stop at the first check that fails
        </Checkbox>
        <Checkbox isSelected={force} onChange={setForce}>
          Redo steps even if nothing changed
        </Checkbox>
      </div>
    </Dialog>
  )
}
