import {
  Download,
  Ellipsis,
  Glasses,
  Image,
  Images,
  LayoutPanelLeft,
  Pencil,
  RotateCw,
  Shirt,
  Trash2,
  WandSparkles,
} from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { counted } from '../../shared/counted'
import { allowedRevisions, itemsTitle, lookTitle } from '../../shared/wardrobe/looks'
import type { Look, ProfileContents } from '../../shared/wardrobe/requests'
import { shellClient } from '../state/workspace'
import { Button, IconButton } from '../ui/button'
import { Dialog, showDialog } from '../ui/dialog'
import { Select, TextField } from '../ui/fields'
import { Menu } from '../ui/menu'
import { showToast } from '../ui/toasts'
import { dress, regenerate } from './dressing'
import { change, wardrobeClient, wearLook } from './store'

interface LookProps {
  look: Look
  contents: ProfileContents
}

/** Asks for a folder, has `write` fill it, and says what was written. */
export async function exportTo(write: (folder: string) => Promise<string | string[]>): Promise<void> {
  const folder = await shellClient.pick({ kind: 'folder', title: 'Export the verified pictures to' })
  if (!folder) return
  const paths = [await write(folder)].flat()
  showToast({ tone: 'good', text: `Exported ${counted(paths.length, 'image')} to ${folder}.` })
}

/** The look's name, and what can be done with it as a whole. */
export function LookHeader({ look, contents: { profile, itemNames } }: LookProps): ReactNode {
  const ref = { profile: profile.profile_id, id: look.look_id }
  const outfits = look.views.map(({ outfit }) => outfit)
  const title = lookTitle(outfits, itemNames)
  const shown = outfits.filter((outfit) => outfit.current_revision_id).length
  const revisions = look.views.flatMap(({ attempts }) => allowedRevisions(attempts)).length
  const exports = [
    {
      label: 'Each view…',
      icon: Image,
      onAction: () => exportTo((folder) => wardrobeClient.exportLook({ ...ref, folder })),
    },
    {
      label: 'Every revision…',
      icon: Images,
      isDisabled: revisions === shown,
      onAction: () => exportTo((folder) => wardrobeClient.exportLook({ ...ref, folder, revisions: 'all' })),
    },
    {
      label: 'One collage…',
      icon: LayoutPanelLeft,
      isDisabled: shown < 2,
      onAction: () =>
        exportTo((folder) => wardrobeClient.exportCollage({ profile: ref.profile, ids: [ref.id], folder })),
    },
  ]
  const rename = (): void =>
    showDialog((close) => (
      <RenameDialog
        {...ref}
        name={outfits[0].look_name}
        fallback={itemsTitle(look.itemIds, itemNames)}
        onClose={close}
      />
    ))
  const remove = (): void =>
    showDialog((close) => (
      <Dialog
        title={`Delete ${title}?`}
        onClose={close}
        action={{ label: 'Delete', isDanger: true, run: () => change(wardrobeClient.deleteLook(ref)) }}
      >
        <p>Its pictures and all their revisions are erased for good. Its items, and files that you exported, stay.</p>
      </Dialog>
    ))
  return (
    <div className="toolbar">
      <h2 className="look-title ellipsis grow" title={title}>
        {title}
      </h2>
      <Button variant="quiet" icon={Shirt} onPress={() => wearLook(look)}>
        Load into the outfit
      </Button>
      <Menu sections={[exports]}>
        <Button icon={Download} isDisabled={shown === 0}>
          Export
        </Button>
      </Menu>
      <Menu
        sections={[
          [{ label: 'Rename…', icon: Pencil, onAction: rename }],
          [{ label: 'Delete look…', icon: Trash2, onAction: remove }],
        ]}
      >
        <IconButton icon={Ellipsis} label="Look actions" />
      </Menu>
    </div>
  )
}

interface RenameProps {
  profile: string
  id: string
  name?: string
  /** What the look is called without a name. */
  fallback: string
  onClose(): void
}

function RenameDialog({ name: given = '', fallback, onClose, ...ref }: RenameProps): ReactNode {
  const [name, setName] = useState(given)
  const run = (): Promise<void> => change(wardrobeClient.renameLook({ ...ref, name }))
  return (
    <Dialog title="Name this look" onClose={onClose} action={{ label: 'Save', run }}>
      <TextField label="Name" autoFocus maxLength={200} placeholder={fallback} value={name} onChange={setName} />
    </Dialog>
  )
}

/** The ways to make a new revision of the look. */
export function LookEdits({ look, contents }: LookProps): ReactNode {
  const ref = { profile: contents.profile.profile_id, id: look.look_id }
  const accepted = look.views.find(({ outfit }) => outfit.current_revision_id)?.outfit
  const putOn = contents.items
    .filter((item) => item.category === 'eyewear' && item.status === 'approved')
    .map(({ name, item_id: itemId }) => ({
      label: name,
      onAction: () => dress(() => wardrobeClient.tryOnEyewear({ ...ref, itemId }), look),
    }))
  const takeOff = look.views.some(({ outfit }) => outfit.clean_pre_eyewear_revision_id)
    ? [{ label: 'Take it off', onAction: () => change(wardrobeClient.takeOffEyewear(ref)) }]
    : []
  const fix: FixProps['onFix'] = (request) => void dress(() => wardrobeClient.fix({ ...ref, ...request }), look)
  const items = contents.items.filter(
    (item) => item.category !== 'eyewear' && accepted?.wardrobe_item_ids.includes(item.item_id),
  )
  return (
    <>
      {accepted && putOn.length + takeOff.length > 0 && (
        <Menu sections={[putOn, takeOff]}>
          <Button variant="quiet" icon={Glasses}>
            Eyewear
          </Button>
        </Menu>
      )}
      {accepted?.editor === 'photo' && items.length > 0 && (
        <Button
          variant="quiet"
          icon={WandSparkles}
          onPress={() => showDialog((close) => <FixDialog items={items} onFix={fix} onClose={close} />)}
        >
          Fix…
        </Button>
      )}
      <Button variant="quiet" icon={RotateCw} onPress={() => regenerate(ref.profile, look)}>
        Regenerate
      </Button>
    </>
  )
}

interface FixProps {
  items: ProfileContents['items']
  onFix(request: { note: string; itemId: string }): void
  onClose(): void
}

function FixDialog({ items, onFix, onClose }: FixProps): ReactNode {
  const [note, setNote] = useState('')
  const [itemId, setItemId] = useState(items[0].item_id)
  const run = (): void => onFix({ note, itemId })
  return (
    <Dialog title="Fix this look" onClose={onClose} action={{ label: 'Fix', run, isDisabled: !note.trim() }}>
      <Select
        label="Item"
        options={items.map(({ item_id, name }) => ({ id: item_id, label: name }))}
        value={itemId}
        onChange={setItemId}
      />
      <TextField
        label="What is wrong?"
        autoFocus
        maxLength={500}
        placeholder="The collar is crooked"
        value={note}
        onChange={setNote}
        description="Only this item can change. If no attempt passes the verifier, this look stays."
      />
    </Dialog>
  )
}
