import { ChevronDown, FolderOpen } from 'lucide-react'
import type { ReactNode } from 'react'
import * as Aria from 'react-aria-components'
import type { FieldMeta } from '../../../shared/config/fields'
import type { Json } from '../../../shared/config/json'
import { DEFAULT_FABRIC_COLOR, mdSchema } from '../../../shared/config/md'
import { editorClient } from '../../state/unsaved'
import { shellClient, useWorkspace } from '../../state/workspace'
import type { FieldSuggestion } from '../choices'

const MOST_LISTED = 300

interface PickerProps {
  label: string
  suggest(): FieldSuggestion[]
  onPick(value: string): void
}

/** A searchable list of values, at the end of a field. */
export function Picker(props: PickerProps): ReactNode {
  return (
    <Aria.MenuTrigger>
      <Aria.Button className="config-adornment" aria-label={`Choose: ${props.label}`}>
        <ChevronDown />
      </Aria.Button>
      <Aria.Popover className="popover config-picker" placement="bottom end" offset={4}>
        <Suggestions {...props} />
      </Aria.Popover>
    </Aria.MenuTrigger>
  )
}

function Suggestions({ label, suggest, onPick }: PickerProps): ReactNode {
  const { contains } = Aria.useFilter({ sensitivity: 'base' })
  const suggestions = suggest().slice(0, MOST_LISTED)
  return (
    <Aria.Autocomplete filter={contains}>
      <Aria.SearchField aria-label="Filter" autoFocus>
        <Aria.Input className="input" placeholder="Filter" />
      </Aria.SearchField>
      <Aria.Menu
        className="menu"
        aria-label={label}
        renderEmptyState={() => <p className="muted padded">Nothing to choose from.</p>}
      >
        {suggestions.map(({ value, label = value, hint }) => (
          <Aria.MenuItem
            key={value}
            className="menu-item"
            textValue={`${label} ${value}`}
            onAction={() => onPick(value)}
          >
            <span className="grow ellipsis">{label}</span>
            {hint && <span className="muted small ellipsis">{hint}</span>}
          </Aria.MenuItem>
        ))}
      </Aria.Menu>
    </Aria.Autocomplete>
  )
}

/** Opens the system's colour picker, and gives `#rrggbb`. */
export function ColourWell({ label, value, onPick }: Omit<PickerProps, 'suggest'> & { value?: Json }): ReactNode {
  return (
    <input
      type="color"
      className="config-colour"
      aria-label={`Choose: ${label}`}
      value={mdSchema.shape.fabric_color.safeParse(value).data ?? DEFAULT_FABRIC_COLOR}
      onChange={(event) => onPick(event.target.value)}
    />
  )
}

type PathKind = NonNullable<FieldMeta['path']>

const EXTENSIONS: Partial<Record<PathKind, string[]>> = {
  mesh: ['obj', 'glb', 'gltf'],
  body: ['glb', 'gltf', 'vrm', 'fbx', 'blend'],
  pack: ['glb', 'gltf', 'fbx'],
  image: ['png', 'jpg', 'jpeg', 'webp', 'tif', 'tiff'],
}

/** Opens the file dialog, and gives the path relative to the workspace. */
export function Browse({ label, kind, onPick }: Omit<PickerProps, 'suggest'> & { kind: PathKind }): ReactNode {
  async function browse(): Promise<void> {
    const path = await shellClient.pick({
      kind: kind === 'folder' ? 'folder' : 'file',
      title: label,
      extensions: EXTENSIONS[kind],
      startAt: useWorkspace.getState().workspace?.folder,
    })
    if (path) onPick(await editorClient.portablePath({ path }))
  }
  return (
    <Aria.Button className="config-adornment" aria-label={`Browse: ${label}`} onPress={browse}>
      <FolderOpen />
    </Aria.Button>
  )
}
