import type { ReactNode } from 'react'
import { PACK_EXTENSIONS } from '../../shared/api/new-garment'
import { shellClient } from '../state/workspace'
import { Button } from '../ui/button'
import { Select } from '../ui/fields'
import { fileName } from '../ui/format'

interface ClipsFieldProps {
  /** Left out, the workspace's own. */
  packs?: string[]
  onChange(packs: string[] | undefined): void
}

/** Where the clips that a new garment is checked in come from. */
export function ClipsField({ packs, onChange }: ClipsFieldProps): ReactNode {
  async function browse(): Promise<void> {
    const path = await shellClient.pick({ kind: 'file', title: 'Choose a file of clips', extensions: PACK_EXTENSIONS })
    if (path) onChange([...new Set([...(packs ?? []), path])])
  }

  const chosen = packs ? [{ id: 'chosen', label: packs.map(fileName).join(', ') }] : []
  return (
    <div className="file-choice row">
      <Select
        label="Clips"
        className="grow"
        options={[{ id: 'workspace', label: "From the workspace's anim folder" }, ...chosen]}
        value={packs ? 'chosen' : 'workspace'}
        onChange={(id) => id === 'workspace' && onChange(undefined)}
      />
      <Button onPress={browse}>Add clips…</Button>
    </div>
  )
}
