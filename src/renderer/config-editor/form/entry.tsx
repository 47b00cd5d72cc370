/** The form is the schema's tree: a block for each object, a row for each value. */
import { ChevronRight, Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import * as Aria from 'react-aria-components'
import { formatPath, type KeyPath, keysAt, samePath, valueAt } from '../../../shared/config/json'
import { isNoteKey } from '../../../shared/config/jsonc'
import { childShape, isBlock, type Shape } from '../../../shared/config/shape'
import { Button } from '../../ui/button'
import { Badge } from '../../ui/states'
import { toneOf } from '../notices'
import { type EditorState, setValue } from '../store'
import { setOpen, usePanel } from '../view-state'
import { AddEntry, addBlock, BlockMenu, BlockTools } from './block-actions'
import { FieldRow } from './field-row'
import { faultsIn, useEditorData } from './use-key'

interface EntryProps {
  path: KeyPath
  shape?: Shape
  /** Lower case. Empty shows everything. */
  query: string
  /** Its key is a name that the artist chose. */
  isNamed?: boolean
}

const OPEN_AT_FIRST = ['', 'parts']

function isNamedBy(key: string | number | undefined, shape: Shape | undefined, query: string): boolean {
  return `${key} ${shape?.title ?? ''}`.toLowerCase().includes(query)
}

/** Whether a search finds a key, or one inside it. */
export function isFound(key: string | number | undefined, shape: Shape | undefined, query: string): boolean {
  if (isNamedBy(key, shape, query)) return true
  if (!shape || !isBlock(shape)) return Boolean(shape?.description?.toLowerCase().includes(query))
  if (shape.kind === 'object') return Object.entries(shape.keys).some(([name, child]) => isFound(name, child, query))
  return 'item' in shape && isFound('', shape.item, query)
}

/** The schema's keys of a block, then any others that the files give. */
export function keysOf({ layers }: EditorState, path: KeyPath, shape: Shape): (string | number)[] {
  const value = valueAt(layers?.merged, path)
  if (shape.kind === 'list') return Array.isArray(value) ? [...value.keys()] : []
  const given = keysAt(layers?.merged, path)
  if (shape.kind !== 'object') return given
  const isWorthShowing = (key: string): boolean => path.length > 0 || !isNoteKey(key)
  return [...new Set([...Object.keys(shape.keys), ...given.filter(isWorthShowing)])]
}

export function Entry({ path, shape, query, isNamed }: EntryProps): ReactNode {
  const key = path.at(-1)
  if (query && !isFound(key, shape, query)) return null
  const label = typeof key === 'number' ? `No. ${key + 1}` : ((isNamed ? key : shape?.title) ?? String(key))
  if (!shape || !isBlock(shape)) return <FieldRow path={path} shape={shape} label={label} />
  return <Block {...{ path, shape, label, query, isNamed }} />
}

function Block({
  path,
  shape,
  label,
  query,
  isNamed = false,
}: EntryProps & { shape: Shape; label: string }): ReactNode {
  const { keys, isGiven, isOwn, isInherited } = useEditorData((state) => ({
    keys: keysOf(state, path, shape),
    isGiven: (valueAt(state.layers?.merged, path) ?? null) !== null,
    isOwn: valueAt(state.layers?.own, path) !== undefined,
    isInherited: (valueAt(state.layers?.inherited, path) ?? null) !== null,
  }))
  // Being there at all means something for these blocks: it arms a gate, or turns off what is worked out.
  const isSwitched = isNamed || (shape.kind === 'object' && !shape.required && !shape.default && path[0] !== 'qc')
  const isOff = isSwitched && !isGiven
  const childQuery = isNamedBy(path.at(-1), shape, query) ? '' : query
  const canRemove = isGiven && isSwitched
  const heading = (
    <>
      {isOff && <Badge>{isOwn ? 'Removed here' : 'Not set'}</Badge>}
      <FaultBadge path={path} />
      <BlockMenu
        {...{ path, label, isOwn, isInherited, canRemove }}
        isNamed={isNamed && typeof path.at(-1) === 'string'}
      />
    </>
  )
  return (
    <Section path={path} label={label} isForcedOpen={query !== ''} heading={heading}>
      <BlockNote path={path} help={shape.description} />
      <div className="row wrap config-tools">
        {isOff && (
          <Button icon={Plus} onPress={() => (isInherited ? setValue(path, undefined) : addBlock(path, shape))}>
            {isInherited ? 'Bring back' : `Add ${label}`}
          </Button>
        )}
        {!(isOff && isNamed) && <BlockTools path={path} />}
      </div>
      {!isOff &&
        keys.map((key) => (
          <Entry
            key={key}
            path={[...path, key]}
            shape={childShape(shape, key)}
            query={childQuery}
            isNamed={shape.kind !== 'object'}
          />
        ))}
      {shape.kind === 'record' && <AddEntry path={path} item={shape.item} label={label} />}
      {shape.kind === 'list' && (
        <Button
          icon={Plus}
          onPress={() => (isGiven ? addBlock([...path, keys.length], shape.item) : setValue(path, [{}]))}
        >
          Add to {label}
        </Button>
      )}
    </Section>
  )
}

function FaultBadge({ path }: { path: KeyPath }): ReactNode {
  const faults = useEditorData((state) => faultsIn(state, path))
  return faults.length > 0 && <Badge tone={toneOf(faults[0])}>{faults.length}</Badge>
}

function BlockNote({ path, help }: { path: KeyPath; help?: string }): ReactNode {
  const fault = useEditorData((state) => faultsIn(state, path).find((found) => samePath(found.path, path)))
  return (
    (fault || help) && (
      <p className="config-note" data-tone={fault ? toneOf(fault) : 'neutral'}>
        {fault ? `${fault.message} ${fault.fix ?? ''}` : help}
      </p>
    )
  )
}

interface SectionProps {
  path: KeyPath
  label: string
  isForcedOpen: boolean
  heading?: ReactNode
  children: ReactNode
}

/** A closed section has no content, which keeps a large config quick. */
export function Section({ path, label, isForcedOpen, heading, children }: SectionProps): ReactNode {
  const key = formatPath(path)
  const isOpenAtFirst =
    OPEN_AT_FIRST.includes(key) || (path.length === 2 && ['parts', 'expect'].includes(String(path[0])))
  const isOpen = usePanel(({ open }) => (Object.hasOwn(open, key) ? open[key] : isOpenAtFirst)) || isForcedOpen
  return (
    <Aria.Disclosure
      className="config-block"
      data-key={key}
      isExpanded={isOpen}
      onExpandedChange={(next) => setOpen(path, next)}
    >
      <div className="row config-block-bar">
        <Aria.Heading className="grow">
          <Aria.Button slot="trigger" className="row">
            <ChevronRight />
            <span className="ellipsis">{label}</span>
          </Aria.Button>
        </Aria.Heading>
        {heading}
      </div>
      <Aria.DisclosurePanel className="config-block-body">{isOpen && children}</Aria.DisclosurePanel>
    </Aria.Disclosure>
  )
}
