import { FolderOpen } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { COLORS } from '../../shared/wardrobe/colors'
import { FITS, type Profile, type ProfileKind } from '../../shared/wardrobe/records'
import type { ProfileChanges } from '../../shared/wardrobe/requests'
import { shellClient } from '../state/workspace'
import { Button, Segmented } from '../ui/button'
import { Dialog, showDialog } from '../ui/dialog'
import { TextField } from '../ui/fields'
import { fileName } from '../ui/format'
import { AnyOf, Chips } from './choices'
import { change, wardrobeClient } from './store'

const KINDS = [
  { id: 'character', label: 'A character' },
  { id: 'photo', label: 'Photos of a person' },
] as const

export const showNewProfileDialog = (): void => showDialog((close) => <NewProfileDialog onClose={close} />)
export const showProfileDialog = (profile: Profile): void =>
  showDialog((close) => <ProfileDialog profile={profile} onClose={close} />)

export function showDeleteProfileDialog({ profile_id, display_name }: Profile): void {
  const run = (): Promise<void> => change(wardrobeClient.deleteProfile({ profile: profile_id }))
  showDialog((close) => (
    <Dialog title={`Delete ${display_name}?`} onClose={close} action={{ label: 'Delete', isDanger: true, run }}>
      <p>
        Its references, items and looks are erased from the wardrobe for good. The files you imported and exported stay.
      </p>
    </Dialog>
  ))
}

function NewProfileDialog({ onClose }: { onClose(): void }): ReactNode {
  const [name, setName] = useState('')
  const [kind, setKind] = useState<ProfileKind>('character')
  const [bodyPath, setBodyPath] = useState<string>()
  const isCharacter = kind === 'character'
  async function pickBody(): Promise<void> {
    setBodyPath(
      (await shellClient.pick({ kind: 'file', title: 'Choose a body', extensions: ['glb', 'gltf', 'vrm', 'fbx'] })) ??
        bodyPath,
    )
  }
  const run = (): Promise<void> =>
    change(wardrobeClient.createProfile({ name, bodyPath: isCharacter ? bodyPath : undefined }))
  return (
    <Dialog
      title="New profile"
      onClose={onClose}
      action={{ label: 'Create', run, isDisabled: !name.trim() || (isCharacter && !bodyPath) }}
    >
      <TextField label="Name" autoFocus maxLength={200} value={name} onChange={setName} />
      <div className="row">
        <Segmented label="Kind" options={KINDS} value={kind} onChange={setKind} />
      </div>
      <p className="muted">
        {isCharacter
          ? "Wears your exported garments on the game's body. It works offline."
          : 'Next you add a full-body photo and two of the face. They stay on this computer until you agree to an image editor.'}
      </p>
      {isCharacter && (
        <div className="row">
          <Button icon={FolderOpen} onPress={pickBody}>
            Choose a body…
          </Button>
          <span className="ellipsis">{bodyPath && fileName(bodyPath)}</span>
        </div>
      )}
    </Dialog>
  )
}

function ProfileDialog({ profile, onClose }: { profile: Profile; onClose(): void }): ReactNode {
  const [draft, setDraft] = useState({ name: profile.display_name, ...profile.style_preferences } as ProfileChanges)
  const set = (changes: ProfileChanges): void => setDraft({ ...draft, ...changes })
  const run = (): Promise<void> => change(wardrobeClient.updateProfile({ profile: profile.profile_id, ...draft }))
  return (
    <Dialog
      title="Name and preferences"
      width={520}
      onClose={onClose}
      action={{ label: 'Save', run, isDisabled: !draft.name?.trim() }}
    >
      <TextField label="Name" maxLength={200} value={draft.name} onChange={(name) => set({ name })} />
      <Chips
        label="Liked colours"
        ids={Object.keys(COLORS)}
        value={draft.liked_colors ?? []}
        onChange={(liked_colors) => set({ liked_colors })}
      />
      <Chips
        label="Avoided colours"
        ids={Object.keys(COLORS)}
        value={draft.avoided_colors ?? []}
        onChange={(avoided_colors) => set({ avoided_colors })}
      />
      <AnyOf label="Preferred fit" ids={FITS} value={draft.fit} onChange={(fit) => set({ fit: fit ?? null })} />
    </Dialog>
  )
}
