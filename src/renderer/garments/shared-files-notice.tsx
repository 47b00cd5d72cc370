import type { ReactNode } from 'react'
import { titleOf } from '../../shared/config/file-name'
import { keysAt, valueAt } from '../../shared/config/json'
import type { ConfigLayers } from '../../shared/config/origin'
import { useConfigEditor } from '../config-editor/store'
import type { GarmentProps } from '../shell/define-plugin'
import { useWorkspace } from '../state/workspace'
import { Button } from '../ui/button'
import { Notice } from '../ui/states'
import { applyEdits } from '../viewport/edits'

/** Whether a config leaves everything that names its exported files as its parent has it. */
function inheritsFileNames({ merged, inherited }: ConfigLayers): boolean {
  const slots = keysAt(merged, ['parts']).map((part) => ['parts', part, 'slot'])
  const naming = [...['set', 'gender', 'out_dir'].map((key) => ['export', key]), ...slots]
  return Boolean(merged.export) && naming.every((path) => valueAt(merged, path) === valueAt(inherited, path))
}

/** A new variant overrides nothing, so it names the same files as its original, and only one of them may write those. */
export function SharedFilesNotice({ garment }: GarmentProps): ReactNode {
  const parent = useWorkspace((state) => state.garments?.get(garment.parentPath ?? ''))
  const inherits = useConfigEditor(({ layers }) => layers !== undefined && inheritsFileNames(layers))
  if (!inherits || !parent || parent.name === garment.name) return null
  if ([parent, garment].some(({ state }) => state === 'base' || state === 'broken')) return null
  const giveSet = (): unknown => applyEdits([{ path: ['export', 'set'], value: titleOf(garment.name) }])
  return (
    <div className="garment-note">
      <Notice tone="accent" actions={<Button onPress={giveSet}>Give it files of its own</Button>}>
        This variant exports to the same files as {parent.name}, and only one of the two can.
      </Notice>
    </div>
  )
}
