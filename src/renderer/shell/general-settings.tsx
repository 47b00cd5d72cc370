import type { ReactNode } from 'react'
import { settingsClient, useSettings } from '../state/settings'
import { Segmented } from '../ui/button'
import { TextField } from '../ui/fields'

const THEME_OPTIONS = [
  { id: 'system', label: 'Like the system' },
  { id: 'dark', label: 'Dark' },
  { id: 'light', label: 'Light' },
] as const

export function GeneralSettings(): ReactNode {
  const { theme, signerName } = useSettings()
  return (
    <>
      <div className="field">
        <span className="field-label">Theme</span>
        <Segmented
          label="Theme"
          options={THEME_OPTIONS}
          value={theme}
          onChange={(chosen) => settingsClient.update({ theme: chosen })}
        />
      </div>
      <TextField
        label="Your name"
        description="Recorded in your sign-offs. Left empty, it is your account's name."
        maxLength={200}
        defaultValue={signerName}
        onChange={(name) => settingsClient.update({ signerName: name.trim() || undefined })}
      />
    </>
  )
}
