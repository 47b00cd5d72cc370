import { CircleCheck, CircleDashed, CircleX, Undo2, WandSparkles } from 'lucide-react'
import type { ReactNode } from 'react'
import { useState } from 'react'
import { failsUnseen, faultsOf } from '../../shared/advice'
import type { SignoffReview } from '../../shared/api/signoff'
import { CONCERN_TITLES } from '../../shared/concerns'
import { isConcern, type WaiverId, waiverName } from '../../shared/signoff'
import { useConfigEditor } from '../config-editor/store'
import { useReports } from '../qc/reports'
import { type GarmentProps, showPanel } from '../shell/define-plugin'
import { selectGarment, useWorkspace } from '../state/workspace'
import { Button, IconButton } from '../ui/button'
import { Dialog, showDialog } from '../ui/dialog'
import { TextField } from '../ui/fields'
import { Fold } from '../ui/fold'
import { inPlainWords } from '../ui/format'
import { Badge, Notice } from '../ui/states'
import { applyEdits } from '../viewport/edits'
import { addWaiver, withdrawWaiver } from './store'

interface VerdictProps {
  verdict: SignoffReview
  /** The run stopped at the gate, so it has to go on once that is waived. */
  onWaived(): void
}

/** Whether one garment may be signed off, and what stands in the way. */
export function VerdictCard({
  verdict: { configPath, blockers, waivers, needsRun },
  onWaived,
}: VerdictProps): ReactNode {
  const garment = useWorkspace((state) => state.garments?.get(configPath))

  function showFault(gate: WaiverId): void {
    selectGarment(configPath)
    showPanel(gate === 'g6' ? 'game' : 'qc')
  }
  function askForReason(gate: WaiverId, fault: string): void {
    function accept(reason: string): void {
      addWaiver(configPath, { gate, fault, reason })
      if (!isConcern(gate)) onWaived()
    }
    showDialog((close) => (
      <WaiverDialog gate={gate} fault={fault} onAccept={accept} onClose={close}>
        {garment && <GateFaults {...{ garment, gate }} message={fault} />}
      </WaiverDialog>
    ))
  }

  return (
    <li className="verdict stack">
      <div className="row">
        <strong className="grow ellipsis">{garment?.name}</strong>
        {needsRun && <Badge icon={CircleDashed}>Needs deep QC</Badge>}
        {!needsRun && blockers.length > 0 && (
          <Badge tone="bad" icon={CircleX}>
            Not ready
          </Badge>
        )}
        {blockers.length === 0 && (
          <Badge tone="good" icon={CircleCheck}>
            Ready to sign off
          </Badge>
        )}
      </div>
      {needsRun && garment?.problem && <p className="selectable">{inPlainWords(garment.detail)}</p>}
      {waivers.map(({ gate, reason }) => (
        <Notice
          key={gate}
          tone="warn"
          title={`${waiverName(gate)} is waived`}
          actions={
            <IconButton icon={Undo2} label="Withdraw the waiver" onPress={() => withdrawWaiver(configPath, gate)} />
          }
        >
          {reason}
        </Notice>
      ))}
      {!needsRun &&
        blockers.map(({ message, gate }) => (
          <div key={message} className="stack">
            {gate && garment ? (
              <GateFaults {...{ garment, gate, message }} offersFix />
            ) : (
              <p className="selectable">{inPlainWords(message)}</p>
            )}
            {gate && (
              <div className="row wrap">
                {!isConcern(gate) && <Button onPress={() => showFault(gate)}>Show the fault</Button>}
                <Button onPress={() => askForReason(gate, message)}>Accept with a reason…</Button>
              </div>
            )}
          </div>
        ))}
    </li>
  )
}

/** A failed gate in the QC tab's words. `message` is what the record would hold. */
function GateFaults({
  garment,
  gate,
  message,
  offersFix,
}: GarmentProps & { gate: WaiverId; message: string; offersFix?: boolean }): ReactNode {
  const report = useReports(garment).value?.find((one) => one.gate === gate && !one.pass)
  const isOpen = useConfigEditor((editor) => editor.configPath === garment.configPath)
  if (isConcern(gate)) {
    return (
      <p className="selectable">
        <strong>{CONCERN_TITLES[gate]}.</strong> {inPlainWords(message)}
      </p>
    )
  }
  if (report && failsUnseen(report)) {
    const { fix } = faultsOf(report)[0].remedies[0]
    return (
      <>
        <p className="selectable">
          {waiverName(gate)} failed, but nothing shows: the cloth is inside the body only where nobody can see it.
        </p>
        {fix && isOpen && offersFix && (
          <Button icon={WandSparkles} onPress={() => applyEdits(fix.edits)}>
            {fix.label}
          </Button>
        )}
      </>
    )
  }
  const titles = report ? [...new Set(faultsOf(report).map(({ title }) => `${title}.`))] : []
  return (
    <p className="selectable">
      {titles.length > 0 ? `${waiverName(gate)} failed. ${titles.join(' ')}` : inPlainWords(message)}
    </p>
  )
}

interface WaiverProps {
  gate: WaiverId
  fault: string
  onAccept(reason: string): void
  onClose(): void
  /** The fault in plain words. */
  children: ReactNode
}

function WaiverDialog({ gate, fault, onAccept, onClose, children }: WaiverProps): ReactNode {
  const [reason, setReason] = useState('')
  return (
    <Dialog
      title={isConcern(gate) ? CONCERN_TITLES[gate] : `Accept the fault in ${waiverName(gate)}`}
      width={500}
      onClose={onClose}
      action={{
        label: isConcern(gate) ? 'Accept' : 'Accept and run on',
        isDisabled: !reason.trim(),
        run: () => onAccept(reason.trim()),
      }}
    >
      <Notice tone="warn">{children}</Notice>
      <Fold title="What the record will say">{fault}</Fold>
      <TextField
        autoFocus
        label="Reason"
        rows={3}
        maxLength={2000}
        value={reason}
        onChange={setReason}
        description="It covers this fault alone. It goes into the sign-off record, and the garment list shows that there is a waiver."
      />
    </Dialog>
  )
}
