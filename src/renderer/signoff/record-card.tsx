import { BadgeCheck, BadgeX, Undo2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { counted } from '../../shared/counted'
import type { Backup } from '../../shared/history'
import { type SignoffStatus, waiverName } from '../../shared/signoff'
import { useAction } from '../api/use-action'
import { useLoaded } from '../api/use-loaded'
import type { GarmentProps } from '../shell/define-plugin'
import { Button } from '../ui/button'
import { Fold } from '../ui/fold'
import { fileName, formatTime, inPlainWords } from '../ui/format'
import { Notice, ProblemNotice } from '../ui/states'
import { showToast } from '../ui/toasts'
import { signoffClient } from './store'

/** The garment's latest sign-off, and what has voided it if anything has. */
export function RecordCard({ signoff }: { signoff: SignoffStatus }): ReactNode {
  const { by, at, note, waivers, warnings = [], clipCoverage, voidReasons } = signoff
  const isVoid = voidReasons.length > 0
  return (
    <Notice
      tone={isVoid ? 'warn' : 'good'}
      icon={isVoid ? BadgeX : BadgeCheck}
      title={isVoid ? 'This sign-off is void' : `Signed off${waivers.length > 0 ? ' with a waiver' : ''}`}
    >
      {at && <p className="muted">{`By ${by}, ${formatTime(at)}`}</p>}
      {clipCoverage && <p className="muted">Checked in {clipCoverage}</p>}
      {note && <p>{note}</p>}
      {waivers.map(({ gate, reason }) => (
        <p key={gate}>
          <strong>{waiverName(gate)} waived:</strong> {reason}
        </p>
      ))}
      {warnings.length > 0 && (
        <Fold title={`${counted(warnings.length, 'warning')} at the time`}>
          <ul className="bullets">
            {warnings.map((warning) => (
              <li key={warning}>{inPlainWords(warning)}</li>
            ))}
          </ul>
        </Fold>
      )}
      {isVoid && (
        <ul className="bullets">
          {voidReasons.map((reason) => (
            <li key={reason}>{inPlainWords(reason)}</li>
          ))}
        </ul>
      )}
    </Notice>
  )
}

const KEPT_BECAUSE: Record<Backup['reason'], string> = {
  'signed-off': 'Signed off',
  replaced: 'Replaced by an export',
  leftover: 'No longer exported',
}

/** Signed-off GLBs, our own leftovers, and other people's files that an export replaced. */
export function KeptCopies({ garment: { configPath, revision, signoffNote } }: GarmentProps): ReactNode {
  const backups = useLoaded(() => signoffClient.backups({ configPath }), configPath, revision).value ?? []
  const restore = useAction(async (backupId?: string) => {
    const paths = await signoffClient.restore({ configPath, backupId })
    showToast({ tone: 'good', text: `Restored ${paths.map(fileName).join(', ')}.` })
  })
  if (backups.length === 0) return null
  return (
    <section className="stack">
      <h2 className="eyebrow">Kept copies</h2>
      {signoffNote === 'void' && (
        <Button icon={Undo2} onPress={() => restore.start()}>
          Restore the last signed-off GLBs
        </Button>
      )}
      {restore.problem && <ProblemNotice problem={restore.problem} />}
      <ul className="stack">
        {backups.map(({ id, path, reason, keptAt }) => (
          <li key={id} className="row">
            <div className="grow" title={path}>
              <div className="ellipsis">{fileName(path)}</div>
              <div className="muted small">
                {KEPT_BECAUSE[reason]}, {formatTime(keptAt)}
              </div>
            </div>
            <Button variant="quiet" icon={Undo2} onPress={() => restore.start(id)}>
              Restore
            </Button>
          </li>
        ))}
      </ul>
    </section>
  )
}
