import type { ReactNode } from 'react'
import type { Problem } from '../../shared/errors'
import { codesOf, type ErrorCode, type Refusal } from '../../shared/wardrobe/codes'
import { showSettings } from '../shell/settings-dialog'
import { Button } from '../ui/button'
import { Fold } from '../ui/fold'
import { inPlainWords, withShortPaths } from '../ui/format'
import { Notice } from '../ui/states'

type AnyRefusal = Problem & Partial<Refusal>

const SETTINGS_CODES: (ErrorCode | undefined)[] = [
  'OUTFIT_LOCAL_EDIT_UNAVAILABLE',
  'PROVIDER_CONSENT_REQUIRED',
  'EDITOR_FAILED',
]
/** How a stored message cites a rule. */
const RULE_ID = / \((OUTFIT-R\d+)\)/

/** What went wrong and what to do, without codes. */
export const refusalText = ({ message, fix = '' }: Problem): string =>
  inPlainWords(`${message.replace(RULE_ID, '')} ${fix}`.trim())

/** Codes and a service's own words, folded away. */
export function Details({ lines }: { lines: (string | undefined)[] }): ReactNode {
  const given = [...new Set(lines.filter(Boolean))]
  if (given.length === 0) return null
  return (
    <Fold title="Details">
      {given.map((line) => (
        <p key={line} className="detail-line muted small">
          {line}
        </p>
      ))}
    </Fold>
  )
}

export function refusalDetails(problem: AnyRefusal): (string | undefined)[] {
  const { file, place, message, details } = problem
  return [codesOf(problem) || place, RULE_ID.exec(message)?.[1], file && withShortPaths(file), details]
}

export function RefusalNotice({ problem }: { problem: AnyRefusal }): ReactNode {
  const actions = SETTINGS_CODES.includes(problem.code) && (
    <Button onPress={() => showSettings('image-editor')}>Set up the editor…</Button>
  )
  return (
    <Notice tone="bad" actions={actions}>
      <p>{refusalText(problem)}</p>
      <Details lines={refusalDetails(problem)} />
    </Notice>
  )
}
