import { EyeOff, History } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Button as Pressable } from 'react-aria-components'
import { Virtuoso } from 'react-virtuoso'
import type { Outfit } from '../../shared/wardrobe/records'
import { type ProfileContents, VIEW_LABELS } from '../../shared/wardrobe/requests'
import { Segmented } from '../ui/button'
import { formatTime } from '../ui/format'
import { Badge, EmptyState } from '../ui/states'
import { RecordPicture } from './record-picture'
import { showLook } from './store'

const ORDERS = [
  { id: 'newest', label: 'Newest first' },
  { id: 'best', label: 'Best first' },
] as const
const scoreOf = (views: Outfit[]): number => Math.max(...views.map((outfit) => outfit.score ?? -1))

export function HistoryList({ contents: { outfits, itemNames, profile } }: { contents: ProfileContents }): ReactNode {
  const [order, setOrder] = useState<'newest' | 'best'>('newest')
  if (outfits.length === 0) return <EmptyState icon={History} title="Nothing has been tried on yet" />
  const byLook = new Map<string, Outfit[]>()
  for (const outfit of outfits) byLook.set(outfit.look_id, [outfit, ...(byLook.get(outfit.look_id) ?? [])])
  const looks = [...byLook.values()].sort((a, b) => (order === 'best' ? scoreOf(b) - scoreOf(a) : 0))
  const row = (_: number, views: Outfit[]): ReactNode => (
    <Pressable className="history-row row" onPress={() => showLook(profile.profile_id, views[0].look_id)}>
      {views.map(({ outfit_id, current_revision_id: id, generation_view }) =>
        id ? (
          <RecordPicture
            key={outfit_id}
            profile={profile.profile_id}
            kind="revision"
            id={id}
            maxSide={192}
            alt={VIEW_LABELS[generation_view]}
          />
        ) : (
          <span key={outfit_id} className="record-picture withheld">
            <EyeOff />
          </span>
        ),
      )}
      <span className="stack grow">
        <strong className="ellipsis">{views[0].wardrobe_item_ids.map((id) => itemNames[id]).join(' + ')}</strong>
        <span className="muted small">{formatTime(views[0].created_at)}</span>
      </span>
      {scoreOf(views) >= 0 ? (
        <Badge tone="accent">{scoreOf(views)} / 100</Badge>
      ) : (
        <Badge tone="bad">{views.some((outfit) => outfit.error) ? 'Withheld' : 'Stopped'}</Badge>
      )}
    </Pressable>
  )
  return (
    <>
      <div className="toolbar">
        <Segmented label="Order" options={ORDERS} value={order} onChange={setOrder} />
      </div>
      <Virtuoso className="grow" data={looks} computeItemKey={(_, views) => views[0].look_id} itemContent={row} />
    </>
  )
}
