/** Adding and renaming the blocks whose keys are the artist's own names, such as parts. */
import { type ReactNode, useState } from 'react'
import { type JsonObject, type KeyPath, keysAt } from '../../shared/config/json'
import { withEdit, withRename } from '../../shared/config/origin'
import { InputError } from '../../shared/errors'
import { useWorkspace } from '../state/workspace'
import { Dialog, showDialog } from '../ui/dialog'
import { TextField } from '../ui/fields'
import { change, renameSharedPart, useConfigEditor } from './store'

export function checkName(parent: KeyPath, name: string): void {
  const taken = keysAt(useConfigEditor.getState().layers?.merged, parent)
  if (!taken.includes(name) && name !== '__proto__') return
  throw new InputError({ message: `The name "${name}" is taken.`, fix: 'Choose another.' })
}

/** Of the first part's triangles. With no count of its own, a part would be exported as dense as its source. */
const NEW_PART_SHARE = 0.25

/** Beside other cloth, a new part shares its slot and starts with no islands, so that it takes nothing from it. */
export function newPart(): JsonObject {
  const { config } = useConfigEditor.getState()
  const cloth = Object.entries(config?.parts ?? {}).find(([, { type }]) => type === 'cloth')
  if (!cloth) return {}
  const [name, { slot, tris = config?.expect.budget?.[name]?.tris }] = cloth
  return { slot, islands: [], ...(tris && { tris: Math.ceil(tris * NEW_PART_SHARE) }) }
}

export function askNewPart(onAdded: (name: string) => void): void {
  function add(name: string): void {
    change((text, layers) => withEdit(text, layers, ['parts', name], newPart()))
    onAdded(name)
  }
  showDialog((close) => <NameDialog title="New part" action="Add" parent={['parts']} onName={add} onClose={close} />)
}

export function askRename(path: KeyPath, onRenamed?: (name: string) => void): void {
  const old = String(path.at(-1))
  const { configPath } = useConfigEditor.getState()
  const garments = [...(useWorkspace.getState().garments?.values() ?? [])]
  const isShared = path.length === 2 && path[0] === 'parts' && garments.some((one) => one.parentPath === configPath)
  async function rename(name: string): Promise<void> {
    if (isShared) await renameSharedPart(old, name)
    else change((text, layers) => withRename(text, layers, path, name))
    onRenamed?.(name)
  }
  const help = isShared
    ? 'Other garments are based on this one, so the new name is saved at once in all of them.'
    : undefined
  const question = { title: `Rename ${old}`, action: 'Rename', parent: path.slice(0, -1), old, help }
  showDialog((close) => <NameDialog {...question} onName={rename} onClose={close} />)
}

interface NameDialogProps {
  title: string
  action: string
  /** The block in which the name must be new. */
  parent: KeyPath
  old?: string
  help?: string
  onName(name: string): unknown
  onClose(): void
}

function NameDialog({ title, action, parent, old = '', help, onName, onClose }: NameDialogProps): ReactNode {
  const [typed, setTyped] = useState(old)
  const name = typed.trim()
  function run(): unknown {
    checkName(parent, name)
    return onName(name)
  }
  return (
    <Dialog title={title} onClose={onClose} action={{ label: action, run, isDisabled: !name || name === old }}>
      <TextField label="Name" autoFocus value={typed} onChange={setTyped} description={help} />
    </Dialog>
  )
}
