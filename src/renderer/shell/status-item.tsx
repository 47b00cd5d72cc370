import type { ReactNode } from 'react'
import { Button, Tooltip } from '../ui/button'
import type { Tone } from '../ui/states'

interface StatusItemProps {
  tone: Tone
  label: string
  /** A version, or a word or two on the state. */
  value: string
  /** The tooltip: where it was found, or what to do. */
  help: string
  onPress(): void
}

/** One tool in the status strip. */
export function StatusItem({ tone, label, value, help, onPress }: StatusItemProps): ReactNode {
  return (
    <Tooltip text={help}>
      <Button variant="quiet" onPress={onPress}>
        <span className="status-dot" data-tone={tone} />
        {label} <span className="muted ellipsis">{value}</span>
      </Button>
    </Tooltip>
  )
}
