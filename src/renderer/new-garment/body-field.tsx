import type { ReactNode } from 'react'
import { BODY_EXTENSIONS } from '../../shared/api/new-garment'
import { shellClient } from '../state/workspace'
import { Button } from '../ui/button'
import { Select } from '../ui/fields'
import { fileName } from '../ui/format'

interface BodyFieldProps {
  known?: string[]
  /** Empty while there is none. */
  value: string
  onChange(path: string): void
}

/** One of the workspace's bodies, or any other file. */
export function BodyField({ known = [], value, onChange }: BodyFieldProps): ReactNode {
  const bodies = [...new Set([...known, value])].filter(Boolean)

  async function browse(): Promise<void> {
    const path = await shellClient.pick({ kind: 'file', title: 'Choose the body', extensions: BODY_EXTENSIONS })
    if (path) onChange(path)
  }

  return (
    <div className="file-choice row">
      <Select
        label="Body"
        className="grow"
        placeholder="None yet"
        isDisabled={bodies.length === 0}
        options={bodies.map((path) => ({ id: path, label: fileName(path) }))}
        value={value || undefined}
        onChange={onChange}
      />
      <Button onPress={browse}>Browse…</Button>
    </div>
  )
}
