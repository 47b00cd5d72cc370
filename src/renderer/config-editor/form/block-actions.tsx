/** What can be done to a block as a whole, and what some blocks offer beyond their fields. */
import {
  Ellipsis,
  ListChecks,
  Lock,
  MousePointerClick,
  MoveVertical,
  Pencil,
  Plus,
  RotateCcw,
  Trash2,
} from 'lucide-react'
import { type ReactNode, useState } from 'react'
import * as Aria from 'react-aria-components'
import { expectIslands } from '../../../shared/config/expect-islands'
import { type Json, type JsonObject, type KeyPath, keysAt, valueAt } from '../../../shared/config/json'
import { withEdit, withRemoval } from '../../../shared/config/origin'
import type { Shape } from '../../../shared/config/shape'
import { Button, IconButton } from '../../ui/button'
import { Menu } from '../../ui/menu'
import { showError } from '../../ui/toasts'
import { addGapeBand } from '../../viewport/add-gape-band'
import { editGapeBand, editLocks, pickIslands } from '../../viewport/store'
import { suggesterFor, useChoices } from '../choices'
import { askRename, checkName, newPart } from '../named-blocks'
import { change, setValue, useConfigEditor } from '../store'
import { setOpen } from '../view-state'
import { Picker } from './picker'

const isGapeBand = (path: KeyPath): boolean => path.slice(0, -1).join('.') === 'expect.penetration.gape'
const isPart = (path: KeyPath): boolean => path.length === 2 && path[0] === 'parts'

/** A new gape band starts at the waist, where it can be seen and dragged. */
const WAIST: [number, number] = [0.95, 1.05]

function startingValue(path: KeyPath, shape: Shape): Json {
  if (isPart(path)) return newPart()
  if (shape.kind === 'list') return []
  return shape.kind === 'object' || shape.kind === 'record' ? {} : ''
}

export function addBlock(path: KeyPath, shape: Shape): void {
  if (isGapeBand(path)) void addGapeBand(String(path.at(-1)), WAIST)
  else change((text, layers) => withEdit(text, layers, path, startingValue(path, shape)))
  setOpen(path, true)
}

/** Adds an entry to a block whose keys are names, such as a part. */
export function AddEntry({ path, item, label }: { path: KeyPath; item: Shape; label: string }): ReactNode {
  const [typed, setTyped] = useState('')
  const suggest = suggesterFor(path)
  function add(name: string): void {
    try {
      checkName(path, name)
      addBlock([...path, name], item)
      setTyped('')
    } catch (error) {
      showError(error)
    }
  }
  const unused = () => {
    const taken = keysAt(useConfigEditor.getState().layers?.merged, path)
    return suggest?.().filter(({ value }) => !taken.includes(value)) ?? []
  }
  const name = typed.trim()
  return (
    <div className="row config-add">
      <Aria.Group className="input" role="presentation">
        <Aria.Input
          aria-label={`New name in ${label}`}
          placeholder="Add by name"
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
          onKeyDown={(event) => event.key === 'Enter' && name && add(name)}
        />
        {suggest && <Picker label={label} suggest={unused} onPick={add} />}
      </Aria.Group>
      <IconButton icon={Plus} label={`Add to ${label}`} isDisabled={!name} onPress={() => add(name)} />
    </div>
  )
}

interface BlockMenuProps {
  path: KeyPath
  label: string
  isOwn: boolean
  isInherited: boolean
  isNamed: boolean
  canRemove: boolean
}

export function BlockMenu({ path, label, isOwn, isInherited, isNamed, canRemove }: BlockMenuProps): ReactNode {
  const items = [
    isNamed && { label: 'Rename…', icon: Pencil, isDisabled: isInherited, onAction: () => askRename(path) },
    isOwn &&
      (isInherited || !canRemove) && {
        label: 'Reset to inherited',
        icon: RotateCcw,
        onAction: () => setValue(path, undefined),
      },
    canRemove && {
      label: 'Remove',
      icon: Trash2,
      onAction: () => change((text, layers) => withRemoval(text, layers, path)),
    },
  ].filter((item) => item !== false)
  return (
    items.length > 0 && (
      <Menu sections={[items]}>
        <Button variant="quiet" className="icon-button" icon={Ellipsis} aria-label={`Actions for ${label}`} />
      </Menu>
    )
  )
}

export function BlockTools({ path }: { path: KeyPath }): ReactNode {
  const name = String(path.at(-1))
  const isShell = useConfigEditor(({ layers }) => valueAt(layers?.merged, [...path, 'type']) === 'bodyshell')
  if (isPart(path) && !isShell) {
    return (
      <Button icon={MousePointerClick} onPress={() => pickIslands(name)}>
        Pick islands in 3D
      </Button>
    )
  }
  if (isPart(path.slice(0, -1)) && name === 'lock') {
    return (
      <Button icon={Lock} onPress={() => editLocks(String(path[1]))}>
        Drag on the garment
      </Button>
    )
  }
  if (isGapeBand(path)) {
    return (
      <Button icon={MoveVertical} onPress={() => editGapeBand(name)}>
        Drag on the body
      </Button>
    )
  }
  return path.join('.') === 'expect.islands' && <UseCensus path={path} />
}

function UseCensus({ path }: { path: KeyPath }): ReactNode {
  const census = useChoices((choices) => choices.census)
  function fill(): void {
    if (!census) return
    const { count, max_stray_verts, mapped } = expectIslands(census)
    change((text, layers) => {
      // What a parent expects of other islands would be merged back in.
      const dropped = Object.fromEntries(keysAt(layers.inherited, [...path, 'mapped']).map((key) => [key, null]))
      const counted = withEdit(text, layers, [...path, 'count'], count)
      const limited = withEdit(counted, layers, [...path, 'max_stray_verts'], max_stray_verts)
      return withEdit(limited, layers, [...path, 'mapped'], { ...dropped, ...mapped } as JsonObject)
    })
  }
  return (
    <>
      <Button icon={ListChecks} isDisabled={!census} onPress={fill}>
        Expect the current pieces
      </Button>
      {!census && <span className="muted small">Run the garment first.</span>}
    </>
  )
}
