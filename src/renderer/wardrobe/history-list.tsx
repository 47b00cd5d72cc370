import { Columns2, History, LoaderCircle } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Button as Pressable } from 'react-aria-components'
import { Virtuoso } from 'react-virtuoso'
import { itemIdsOf, itemsTitle, lookTitle, scoredView, viewState } from '../../shared/wardrobe/looks'
import type { Outfit } from '../../shared/wardrobe/records'
import { MOST_COMPARED, type ProfileContents, VIEW_LABELS } from '../../shared/wardrobe/requests'
import { Button, Segmented } from '../ui/button'
import { Checkbox } from '../ui/fields'
import { formatTime } from '../ui/format'
import { Badge, EmptyState } from '../ui/states'
import { CompareLooks } from './compare-looks'
import { RecordPicture } from './record-picture'
import { showLook, useWardrobe } from './store'
import { StateBadge, StateIcon } from './view-card'

const ORDERS = [
  { id: 'newest', label: 'Newest first' },
  { id: 'best', label: 'Best first' },
] as const
const scoreOf = (views: Outfit[]): number => scoredView(views)?.score ?? -1

export function HistoryList({ contents }: { contents: ProfileContents }): ReactNode {
  const [order, setOrder] = useState<'newest' | 'best'>('newest')
  const [tickedIds, setTickedIds] = useState<string[]>([])
  const [isComparing, setComparing] = useState(false)
  if (contents.outfits.length === 0) return <EmptyState icon={History} title="Nothing has been tried on yet" />
  const byLook = new Map<string, Outfit[]>()
  for (const outfit of contents.outfits) byLook.set(outfit.look_id, [outfit, ...(byLook.get(outfit.look_id) ?? [])])
  const looks = [...byLook.values()].sort((a, b) => (order === 'best' ? scoreOf(b) - scoreOf(a) : 0))
  const ticked = tickedIds.map((id) => byLook.get(id)).filter((views) => views !== undefined)
  if (isComparing && ticked.length > 1)
    return <CompareLooks looks={ticked} contents={contents} onClose={() => setComparing(false)} />
  function row(_: number, views: Outfit[]): ReactNode {
    const [{ look_id: id }] = views
    const isTicked = tickedIds.includes(id)
    return (
      <div className="history-entry row">
        <Checkbox
          aria-label={`Compare ${lookTitle(views, contents.itemNames)}`}
          isSelected={isTicked}
          isDisabled={!isTicked && (ticked.length >= MOST_COMPARED || !views.some((one) => one.current_revision_id))}
          onChange={() => setTickedIds(isTicked ? tickedIds.filter((other) => other !== id) : [...tickedIds, id])}
        />
        <HistoryRow views={views} itemNames={contents.itemNames} />
      </div>
    )
  }
  return (
    <>
      <div className="toolbar">
        <Segmented label="Order" options={ORDERS} value={order} onChange={setOrder} />
        <span className="grow" />
        {ticked.length < 2 && <span className="muted small">Tick 2 to {MOST_COMPARED} looks</span>}
        <Button icon={Columns2} isDisabled={ticked.length < 2} onPress={() => setComparing(true)}>
          Side by side
        </Button>
      </div>
      <Virtuoso className="grow" data={looks} computeItemKey={(_, views) => views[0].look_id} itemContent={row} />
    </>
  )
}

function HistoryRow({ views, itemNames }: { views: Outfit[]; itemNames: Record<string, string> }): ReactNode {
  const [{ look_id, look_name, profile_id: profile, created_at }] = views
  const isRunning = useWardrobe(({ progress, lookId }) => progress !== undefined && lookId === look_id)
  const scored = scoredView(views)
  const summary = scored ?? views.find((outfit) => outfit.error) ?? views[0]
  return (
    <Pressable className="history-row row grow" onPress={() => showLook(look_id)}>
      {views.map((outfit) =>
        outfit.current_revision_id ? (
          <RecordPicture
            key={outfit.outfit_id}
            profile={profile}
            kind="revision"
            id={outfit.current_revision_id}
            maxSide={192}
            alt={VIEW_LABELS[outfit.generation_view]}
          />
        ) : (
          <span key={outfit.outfit_id} className="record-picture">
            <StateIcon outfit={outfit} />
          </span>
        ),
      )}
      <span className="stack grow">
        <strong className="ellipsis">{lookTitle(views, itemNames)}</strong>
        {look_name && <span className="muted ellipsis">{itemsTitle(itemIdsOf(views), itemNames)}</span>}
        <span className="muted small">{formatTime(created_at)}</span>
      </span>
      {isRunning ? (
        <Badge tone="accent" icon={LoaderCircle}>
          In progress
        </Badge>
      ) : (
        viewState(summary) !== 'verified' && <StateBadge outfit={summary} />
      )}
      {scored && <Badge tone="accent">{scored.score} / 100</Badge>}
    </Pressable>
  )
}
