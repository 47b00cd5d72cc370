import { Check, FolderOpen, Pencil, Plus, Search, Shirt, Undo2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { ToggleButton } from 'react-aria-components'
import { VirtuosoGrid } from 'react-virtuoso'
import { STATE_WORDS } from '../../shared/status'
import { CATEGORY_FACTS } from '../../shared/wardrobe/categories'
import type { WardrobeItem } from '../../shared/wardrobe/records'
import type { ProfileContents } from '../../shared/wardrobe/requests'
import { useLoaded } from '../api/use-loaded'
import { STATE_LOOKS } from '../garments/state-look'
import { garmentsClient } from '../state/workspace'
import { Button, IconButton } from '../ui/button'
import { SearchField } from '../ui/fields'
import { inPlainWords } from '../ui/format'
import { Menu } from '../ui/menu'
import { Badge, EmptyState } from '../ui/states'
import { importItem, tryGarmentOn } from './adding'
import { showItemDialog } from './item-dialog'
import { RecordPicture } from './record-picture'
import { change, toggleWorn, useWardrobe, wardrobeClient } from './store'

export function ItemGrid({ contents }: { contents: ProfileContents }): ReactNode {
  const { items } = contents
  const [query, setQuery] = useState('')
  const words = query.toLowerCase().split(/\s+/)
  const found = items.filter((item) => {
    const text = [item.name, item.category, item.brand, item.material, ...item.colors].join(' ').toLowerCase()
    return words.every((word) => text.includes(word))
  })
  return (
    <>
      <div className="toolbar">
        <SearchField label="Find an item" value={query} onChange={setQuery} />
        <AddButton contents={contents} />
      </div>
      {items.length === 0 && (
        <EmptyState icon={Shirt} title="No items yet">
          Only items that you approve are tried on.
        </EmptyState>
      )}
      {items.length > 0 && found.length === 0 && <EmptyState icon={Search} title="No item matches" />}
      {found.length > 0 && (
        <VirtuosoGrid
          className="grow"
          listClassName="item-grid"
          data={found}
          computeItemKey={(_, item) => item.item_id}
          itemContent={(_, item) => <ItemCard item={item} />}
        />
      )}
    </>
  )
}

function AddButton({ contents: { profile, removedItems } }: { contents: ProfileContents }): ReactNode {
  const { value: garments = [] } = useLoaded(() => garmentsClient.list(), 'garments')
  const isPhoto = profile.kind === 'photo'
  if (isPhoto && removedItems.length === 0)
    return (
      <Button icon={Plus} onPress={() => importItem(profile)}>
        Add
      </Button>
    )
  const exported = garments.filter(({ state }) => !isPhoto && ['light-pass', 'deep-pass', 'signed-off'].includes(state))
  const sections = [
    [{ label: isPhoto ? 'A picture…' : 'A skinned GLB…', icon: FolderOpen, onAction: () => importItem(profile) }],
    exported.map(({ name, configPath }) => ({ label: name, icon: Shirt, onAction: () => tryGarmentOn(configPath) })),
    removedItems.map(({ name, item_id: itemId }) => ({
      label: `Put back ${name}`,
      icon: Undo2,
      onAction: () => change(wardrobeClient.restoreItem({ profile: profile.profile_id, itemId })),
    })),
  ]
  return (
    <Menu sections={sections}>
      <Button icon={Plus}>Add</Button>
    </Menu>
  )
}

function ItemCard({ item }: { item: WardrobeItem }): ReactNode {
  const isWorn = useWardrobe((state) => state.wornIds.includes(item.item_id))
  const isApproved = item.status === 'approved'
  return (
    <div className="item-card">
      <ToggleButton isSelected={isWorn} onChange={() => (isApproved ? toggleWorn(item) : showItemDialog(item))}>
        <RecordPicture profile={item.profile_id} kind="item" id={item.item_id} maxSide={256} alt="" />
        <span className="ellipsis">{item.name}</span>
        {isApproved ? (
          <span className="muted small">{CATEGORY_FACTS[item.category].label}</span>
        ) : (
          <Badge tone="warn">To approve</Badge>
        )}
        {item.garment_ref && <QcBadge item={item} />}
        {isWorn && (
          <span className="worn-mark">
            <Check />
          </span>
        )}
      </ToggleButton>
      <IconButton icon={Pencil} label={`Edit ${item.name}`} onPress={() => showItemDialog(item)} />
    </div>
  )
}

function QcBadge({ item: { qc } }: { item: WardrobeItem }): ReactNode {
  return (
    <span className="qc-mark" title={qc ? inPlainWords(qc.detail) : 'It was not added from a garment of a workspace.'}>
      {qc ? <Badge {...STATE_LOOKS[qc.state]}>{STATE_WORDS[qc.state]}</Badge> : <Badge>QC unknown</Badge>}
    </span>
  )
}
