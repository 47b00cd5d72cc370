import { BadgeCheck, Layers, Play } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { counted } from '../../shared/counted'
import { useAction } from '../api/use-action'
import { useLoaded } from '../api/use-loaded'
import { CheckAllClips } from '../qc/check-all-clips'
import type { GarmentProps } from '../shell/define-plugin'
import { useRuns } from '../state/runs'
import { useSettings } from '../state/settings'
import { saveEdits } from '../state/unsaved'
import { useGarmentStatus, useWorkspace } from '../state/workspace'
import { Button, Segmented } from '../ui/button'
import { TextField } from '../ui/fields'
import { EmptyState, ProblemNotice } from '../ui/states'
import { KeptCopies, RecordCard } from './record-card'
import { runForSignoff } from './run'
import { candidatesOf, setWaivers, signoffClient, useWaiversKey } from './store'
import { VerdictCard } from './verdict-card'
import './signoff.css'

export default function SignoffPanel({ garment }: GarmentProps): ReactNode {
  const signoff = useGarmentStatus(garment).value?.signoff
  const all = [...(useWorkspace((state) => state.garments)?.values() ?? [])]
  const [scope, setScope] = useState<'garment' | 'set'>('garment')
  if (garment.state === 'base') {
    return (
      <EmptyState icon={Layers} title="A base config is not signed off">
        Sign off its variants. A change here voids their sign-offs.
      </EmptyState>
    )
  }
  const set = garment.set ? all.filter((other) => other.set === garment.set && other.state !== 'base') : [garment]
  // A sign-off that holds is left as it is, with its own name and date.
  const unsigned = (scope === 'set' ? set : [garment]).filter((one) => one.state !== 'signed-off')
  const configPaths = unsigned.map((one) => one.configPath)
  const scopes = [
    { id: 'garment', label: 'This garment' },
    { id: 'set', label: `Whole set (${set.length})` },
  ] as const
  return (
    <div className="signoff scroll stack padded">
      {signoff && <RecordCard signoff={signoff} />}
      {set.length > 1 && <Segmented label="What to sign off" options={scopes} value={scope} onChange={setScope} />}
      {unsigned.length > 0 ? (
        <Approval
          key={configPaths.join()}
          configPaths={configPaths}
          revision={unsigned.map((one) => one.revision).join()}
        />
      ) : (
        <p className="muted">
          Commit the record in <code>signoffs/</code> along with the GLBs. Any change to the config, its inputs or the
          GLBs voids it.
        </p>
      )}
      <CheckAllClips garment={garment} />
      <KeptCopies garment={garment} />
    </div>
  )
}

function Approval({ configPaths, revision }: { configPaths: string[]; revision: string }): ReactNode {
  const waivers = useWaiversKey(configPaths)
  const isQueued = useRuns(({ queue }) =>
    configPaths.some((path) => path === queue.active || queue.waiting.includes(path)),
  )
  const review = useLoaded(
    () => signoffClient.review(candidatesOf(configPaths)),
    '',
    `${revision} ${waivers} ${isQueued}`,
  )
  const run = useAction(() => runForSignoff(configPaths))
  const isBusy = run.isPending || isQueued
  const isReady = review.value?.every((verdict) => verdict.blockers.length === 0)
  const problem = run.problem ?? review.problem
  return (
    <>
      {problem && <ProblemNotice problem={problem} />}
      <ul className="stack" aria-label="Verdicts" aria-busy={isBusy || review.isLoading}>
        {review.value?.map((verdict) => (
          <VerdictCard key={verdict.configPath} verdict={verdict} onWaived={() => run.start()} />
        ))}
      </ul>
      {review.value && !isReady && (
        <Button className="main-action" icon={Play} isPending={isBusy} onPress={() => run.start()}>
          {configPaths.length > 1 ? 'Check the whole set' : review.value[0].needsRun ? 'Check it now' : 'Check again'}
        </Button>
      )}
      {isReady && <SignForm configPaths={configPaths} isDisabled={isBusy || review.isLoading} />}
    </>
  )
}

function SignForm({ configPaths, isDisabled }: { configPaths: string[]; isDisabled: boolean }): ReactNode {
  const account = useLoaded(() => signoffClient.accountName(), 'account').value
  const signerName = useSettings((settings) => settings.signerName)
  const [typedName, setTypedName] = useState<string>()
  const [note, setNote] = useState('')
  const by = typedName ?? signerName ?? account ?? ''
  const sign = useAction(async () => {
    await saveEdits()
    await signoffClient.sign({ garments: candidatesOf(configPaths), by, note })
    for (const path of configPaths) setWaivers(path, [])
  })
  return (
    <div className="stack">
      <TextField label="Signed by" maxLength={200} value={by} onChange={setTypedName} />
      <TextField label="Note (optional)" maxLength={2000} rows={2} value={note} onChange={setNote} />
      {sign.problem && <ProblemNotice problem={sign.problem} />}
      <Button
        className="main-action"
        variant="primary"
        icon={BadgeCheck}
        isDisabled={isDisabled || !by.trim()}
        isPending={sign.isPending}
        onPress={() => sign.start()}
      >
        {configPaths.length > 1 ? `Sign off ${counted(configPaths.length, 'garment')}` : 'Sign off'}
      </Button>
    </div>
  )
}
