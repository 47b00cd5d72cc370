import type { ReactNode } from 'react'
import type { GarmentEntry } from '../../shared/api/garments'
import { changeText } from '../../shared/plain-text'
import type { GarmentProps } from '../shell/define-plugin'
import { useGarmentStatus } from '../state/workspace'

/** What has made a garment stale, in the Config tab's words. Two steps may tell of one change. */
export function useChanges(garment: GarmentEntry): string[] {
  const { changes = [] } = useGarmentStatus(garment).value ?? {}
  return garment.state === 'stale' ? [...new Set(changes.map(changeText))] : []
}

export function ChangeList({ garment }: GarmentProps): ReactNode {
  return (
    <ul className="bullets muted" aria-label="Changes since the last run">
      {useChanges(garment).map((change) => (
        <li key={change}>{change}</li>
      ))}
    </ul>
  )
}
