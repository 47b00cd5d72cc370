import { Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { STATE_WORDS } from '../../shared/status'
import { CATEGORIES, CATEGORY_FACTS } from '../../shared/wardrobe/categories'
import { COLORS } from '../../shared/wardrobe/colors'
import { FITS, LENS_TYPES, OCCASIONS, SEASONS, type WardrobeItem } from '../../shared/wardrobe/records'
import type { ItemDetails } from '../../shared/wardrobe/requests'
import { STATE_LOOKS } from '../garments/state-look'
import { Button } from '../ui/button'
import { Dialog, showDialog } from '../ui/dialog'
import { Select, TextField } from '../ui/fields'
import { inPlainWords } from '../ui/format'
import { Notice } from '../ui/states'
import { AnyOf, Chips } from './choices'
import { RecordPicture } from './record-picture'
import { change, removeItem, wardrobeClient } from './store'

const CATEGORY_OPTIONS = CATEGORIES.map((id) => ({ id, label: CATEGORY_FACTS[id].label }))

export const showItemDialog = (item: WardrobeItem): void =>
  showDialog((close) => <ItemDialog item={item} onClose={close} />)

function ItemDialog({ item, onClose }: { item: WardrobeItem; onClose(): void }): ReactNode {
  const [changes, setChanges] = useState<ItemDetails>({})
  const set = (more: ItemDetails): void => setChanges({ ...changes, ...more })
  const draft = { ...item, ...item.eyewear, ...changes }
  const ids = { profile: item.profile_id, itemId: item.item_id }
  const run = (): Promise<void> => change(wardrobeClient.updateItem({ ...ids, ...changes, status: 'approved' }))
  const remove = (): Promise<void> => removeItem(item).then(onClose)
  const { qc } = item
  const isNew = item.status !== 'approved'
  return (
    <Dialog
      title={isNew ? 'Check and approve this item' : 'Item'}
      width={620}
      onClose={onClose}
      action={{ label: isNew ? 'Approve' : 'Save', run, isDisabled: !draft.name.trim() }}
      buttons={
        <Button variant="quiet" icon={Trash2} onPress={remove}>
          Remove
        </Button>
      }
    >
      <div className="item-form">
        <RecordPicture profile={item.profile_id} kind="item" id={item.item_id} maxSide={400} alt={item.name} />
        <div className="stack">
          <TextField label="Name" maxLength={200} value={draft.name} onChange={(name) => set({ name })} />
          <div className="row">
            <Select
              className="grow"
              label="Category"
              options={CATEGORY_OPTIONS}
              value={draft.category}
              onChange={(category) => set({ category })}
            />
            {draft.category === 'eyewear' ? (
              <AnyOf
                label="Lenses"
                ids={LENS_TYPES}
                value={draft.lens_type}
                onChange={(type) => set({ lens_type: type ?? null })}
              />
            ) : (
              <AnyOf
                label="Fit"
                ids={FITS}
                value={draft.fit as ItemDetails['fit']}
                onChange={(fit) => set({ fit: fit ?? null })}
              />
            )}
          </div>
          <div className="row">
            <TextField
              className="grow"
              label="Material"
              value={draft.material ?? ''}
              onChange={(material) => set({ material })}
            />
            <TextField className="grow" label="Brand" value={draft.brand ?? ''} onChange={(brand) => set({ brand })} />
          </div>
        </div>
      </div>
      {qc && (
        <Notice {...STATE_LOOKS[qc.state]} title={`QC: ${STATE_WORDS[qc.state]}`}>
          {inPlainWords(qc.detail)}
        </Notice>
      )}
      <Chips label="Colours" ids={Object.keys(COLORS)} value={draft.colors} onChange={(colors) => set({ colors })} />
      <Chips label="Seasons" ids={SEASONS} value={draft.season} onChange={(season) => set({ season })} />
      <Chips label="Occasions" ids={OCCASIONS} value={draft.occasion} onChange={(occasion) => set({ occasion })} />
    </Dialog>
  )
}
