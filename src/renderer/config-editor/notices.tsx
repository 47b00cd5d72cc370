import { diffLines } from 'diff'
import { CircleX, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import * as Aria from 'react-aria-components'
import type { KeyConflict } from '../../shared/config/draft'
import type { Finding } from '../../shared/config/finding'
import { formatPath, type Json, type KeyPath } from '../../shared/config/json'
import { settingName, settingText } from '../../shared/plain-text'
import { Button } from '../ui/button'
import { Dialog, showDialog } from '../ui/dialog'
import { fileName, inPlainWords, withShortPaths } from '../ui/format'
import { Notice, ProblemNotice } from '../ui/states'
import { withPlainBreaks } from './line-endings'
import { discardEdits, settleConflicts, useConfigEditor } from './store'
import { useInputFindings } from './use-input-findings'
import { goTo, usePanel } from './view-state'

/** What has happened to the file, as apart from what is wrong in it. */
export function FileNotices(): ReactNode {
  const problem = useConfigEditor((state) => state.problem)
  const conflicts = useConfigEditor((state) => state.conflicts)
  const isRecovered = useConfigEditor((state) => state.isRecovered)
  if (problem) return <ProblemNotice problem={problem} />
  if (conflicts) return <ConflictNotice conflicts={conflicts} />
  return (
    isRecovered && (
      <Notice
        tone="accent"
        title="Your unsaved edits were kept"
        actions={<Button onPress={discardEdits}>Discard</Button>}
      >
        They are saved when you next run.
      </Notice>
    )
  )
}

const LISTED_CONFLICTS = 5

const valueText = (path: KeyPath, value: Json | undefined): string => settingText(path, value) ?? 'removed'

function ConflictNotice({ conflicts }: { conflicts: KeyConflict[] }): ReactNode {
  const more = conflicts.length - LISTED_CONFLICTS
  return (
    <Notice tone="warn" title="This garment was changed outside the app">
      <p role="alert">
        {conflicts.length > 0
          ? 'You have changed the same settings. All other changes are merged, whichever you choose.'
          : 'Your unsaved edits cannot be merged with that change. Undo brings back the version that you do not keep.'}
      </p>
      {conflicts.length > 0 && (
        <ul aria-label="Conflicts">
          {conflicts.slice(0, LISTED_CONFLICTS).map(({ path, mine, theirs }) => (
            <li key={formatPath(path)}>
              {settingName(path)}: <strong>{valueText(path, mine)}</strong> in your edits,{' '}
              <strong>{valueText(path, theirs)}</strong> in the file
            </li>
          ))}
          {more > 0 && <li>and {more} more</li>}
        </ul>
      )}
      <div className="row wrap">
        <Button onPress={() => settleConflicts('mine')}>Keep mine</Button>
        <Button onPress={() => settleConflicts('theirs')}>Take theirs</Button>
        <Button variant="quiet" onPress={compare}>
          Compare…
        </Button>
      </div>
    </Notice>
  )
}

function compare(): void {
  const { saved, text } = useConfigEditor.getState()
  let start = 0
  const pieces = diffLines(withPlainBreaks(saved?.text ?? ''), withPlainBreaks(text)).map(
    ({ added, removed, value }) => {
      start += value.length
      const Piece = added ? 'ins' : removed ? 'del' : 'span'
      return <Piece key={start}>{value.replace(/^(?=.)/gm, added ? '+ ' : removed ? '− ' : '  ')}</Piece>
    },
  )
  showDialog((close) => (
    <Dialog title="Your edits and the file" width={680} onClose={close}>
      <p className="muted">Lines with − are only in the file. Lines with + are only in your edits.</p>
      <pre className="config-diff mono selectable">{pieces}</pre>
    </Dialog>
  ))
}

export const toneOf = ({ severity }: Pick<Finding, 'severity'>): 'bad' | 'warn' =>
  severity === 'error' ? 'bad' : 'warn'

/** Every fault, each a way to its field or line. It stands under the form, so that fields do not move while typed in. */
export function FindingList(): ReactNode {
  const findings = useConfigEditor((state) => state.findings)
  const configPath = useConfigEditor((state) => state.configPath)
  // Beside the text of a config, its keys are the names on show.
  const word = usePanel((state) => state.tab) === 'text' ? withShortPaths : inPlainWords
  useInputFindings()
  if (findings.length === 0) return null
  return (
    <ul className="config-findings" aria-label="Problems">
      {findings.map((finding) => {
        const { file, path, message, fix } = finding
        const place =
          path.length > 0 ? finding.place?.replace(formatPath(path), () => settingName(path)) : finding.place
        const Icon = finding.severity === 'error' ? CircleX : TriangleAlert
        const where = [file && file !== configPath && fileName(file), place].filter(Boolean).join(', ')
        return (
          <li key={`${where} ${message}`} data-tone={toneOf(finding)}>
            <Aria.Button onPress={() => goTo(finding)}>
              <Icon className="toned" />
              <span>
                {word(`${message} ${fix ?? ''}`)} <span className="muted">{where}</span>
              </span>
            </Aria.Button>
          </li>
        )
      })}
    </ul>
  )
}
