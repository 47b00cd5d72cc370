/** The form is the schema's tree: a block for each object, a row for each value. */

import { ChevronRight, Plus } from 'lucide-react'
import { type ReactNode, useEffect, useEffectEvent } from 'react'
import * as Aria from 'react-aria-components'
import { formatPath, type KeyPath, keysAt, samePath, valueAt } from '../../../shared/config/json'
import { isNoteKey } from '../../../shared/config/jsonc'
import { childShape, isBlock, type Shape } from '../../../shared/config/shape'
import { plainText } from '../../../shared/plain-text'
import { Button } from '../../ui/button'
import { Badge } from '../../ui/states'
import { toneOf } from '../notices'
import { type EditorState, setValue, useConfigEditor } from '../store'
import { setOpen, usePanel } from '../view-state'
import { AddEntry, addBlock, BlockMenu, BlockTools } from './block-actions'
import { FieldRow } from './field-row'
import { isLeading, isPartBudget, LEADING_PART_KEYS, MORE } from './layout'
import { faultsIn, useEditorData } from './use-key'

interface EntryProps {
  path: KeyPath
  shape?: Shape
  /** Lower case. Empty shows everything. */
  query: string
  /** Its key is a name that the artist chose. */
  isNamed?: boolean
  /** It is in the form's leading sections, and so not left to them. */
  leads?: boolean
}

const OPEN_AT_FIRST = ['Garment', 'parts', 'Motion']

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

export function Entry({ path, shape, query, isNamed, leads }: EntryProps): ReactNode {
  const key = path.at(-1)
  const isMerged = useConfigEditor(({ layers }) => isPartBudget(layers, path))
  if (isMerged || (!query && !leads && isLeading(path))) return null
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
  const entry = (key: string | number): ReactNode => (
    <Entry
      key={key}
      path={[...path, key]}
      shape={childShape(shape, key)}
      query={childQuery}
      isNamed={shape.kind !== 'object'}
    />
  )
  const isPart = path.length === 2 && path[0] === 'parts' && !query
  const folded = isPart ? keys.filter((key) => !LEADING_PART_KEYS.includes(key)) : []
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
        {!(isOff && isNamed) && !isPart && <BlockTools path={path} />}
      </div>
      {!isOff && (isPart ? LEADING_PART_KEYS : keys).map(entry)}
      {!isOff && isPart && (
        <MoreSettings path={path} holds={(at) => folded.includes(at[2])}>
          <div className="row wrap config-tools">
            <BlockTools path={path} />
          </div>
          {folded.map(entry)}
        </MoreSettings>
      )}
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

interface MoreProps {
  path: KeyPath
  /** Whether a key is inside the fold. */
  holds(path: KeyPath): boolean
  children: ReactNode
}

/** The keys of a block that few garments need. It opens by itself when one of them has an error. */
export function MoreSettings({ path, holds, children }: MoreProps): ReactNode {
  const faults = useEditorData((state) => faultsIn(state, path).filter((fault) => holds(fault.path)))
  const hasError = faults.some((fault) => toneOf(fault) === 'bad')
  const open = useEffectEvent(() => setOpen([...path, MORE], true))
  useEffect(() => {
    if (hasError) open()
  }, [hasError])
  const heading = faults.length > 0 && <Badge tone={hasError ? 'bad' : 'warn'}>{faults.length}</Badge>
  const label = path.length > 0 ? `More for ${path.at(-1)}` : 'More settings'
  return (
    <Section path={[...path, MORE]} label={label} isForcedOpen={false} heading={heading}>
      {children}
    </Section>
  )
}

function BlockNote({ path, help }: { path: KeyPath; help?: string }): ReactNode {
  const fault = useEditorData((state) => faultsIn(state, path).find((found) => samePath(found.path, path)))
  return (
    (fault || help) && (
      <p className="config-note" data-tone={fault ? toneOf(fault) : 'neutral'}>
        {plainText(fault ? `${fault.message} ${fault.fix ?? ''}` : (help ?? ''))}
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
  const isOpenAtFirst = OPEN_AT_FIRST.includes(key) || (path.length === 2 && path[0] === 'parts')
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
