import { Ellipsis, Plus, Settings2, ShieldCheck, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Profile } from '../../shared/wardrobe/records'
import { IconButton } from '../ui/button'
import { Select } from '../ui/fields'
import { Menu } from '../ui/menu'
import { showCheckDialog } from './check-dialog'
import { showDeleteProfileDialog, showNewProfileDialog, showProfileDialog } from './profile-dialogs'
import { change, useWardrobe, wardrobeClient } from './store'

export function ProfileBar({ profile }: { profile: Profile }): ReactNode {
  const { profiles = [], progress } = useWardrobe()
  const sections = [
    [
      { label: 'New profile…', icon: Plus, onAction: showNewProfileDialog },
      { label: 'Name and preferences…', icon: Settings2, onAction: () => showProfileDialog(profile) },
    ],
    [{ label: 'Delete profile…', icon: Trash2, onAction: () => showDeleteProfileDialog(profile) }],
  ]
  return (
    <div className="toolbar">
      <Select
        aria-label="Profile"
        className="grow"
        isDisabled={Boolean(progress)}
        options={profiles.map((one) => ({ id: one.profile_id, label: one.display_name }))}
        value={profile.profile_id}
        onChange={(id) => change(wardrobeClient.switchProfile({ profile: id }))}
      />
      <IconButton icon={ShieldCheck} label="Check a try-on from any editor…" onPress={showCheckDialog} />
      <Menu sections={sections}>
        <IconButton icon={Ellipsis} label="Profile actions" isDisabled={Boolean(progress)} />
      </Menu>
    </div>
  )
}
