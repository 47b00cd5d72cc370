import { Pin, PinOff, RotateCcw } from 'lucide-react'
import { type ReactNode, useId, useState } from 'react'
import { formatPath, isObject, type Json, type KeyPath, sameJson } from '../../../shared/config/json'
import { type Origin, pinList, withEdit } from '../../../shared/config/origin'
import { isRange, type Shape } from '../../../shared/config/shape'
import { Button, IconButton } from '../../ui/button'
import { Select, Switch } from '../../ui/fields'
import { fileName, withShortPaths } from '../../ui/format'
import { toneOf } from '../notices'
import { change, setValue, useConfigEditor } from '../store'
import { type ControlProps, RangeInput, TupleInput, ValueInput } from './inputs'
import { TagList } from './tag-list'
import { faultsIn, originIn, useEditorData } from './use-key'

/** The control follows from the schema alone, so a key that is added there needs no code here. */
function Control(props: ControlProps): ReactNode {
  const { path, shape, value, label, describedBy } = props
  const aria = { 'aria-label': label, 'aria-describedby': describedBy }
  if (!shape) return <ValueInput {...props} />
  // A key that takes true or a block of settings is on in both forms.
  if (shape.kind === 'switch' || (shape.kind === 'union' && shape.options[0].kind === 'switch'))
    return <Switch {...aria} isSelected={value === true || isObject(value)} onChange={(on) => setValue(path, on)} />
  if (shape.kind === 'choice') {
    const options = shape.choices.map((choice) => ({ id: JSON.stringify(choice), label: String(choice) }))
    const choose = (id: string): void => setValue(path, JSON.parse(id))
    return <Select {...aria} placeholder="Not set" options={options} value={JSON.stringify(value)} onChange={choose} />
  }
  if (isRange(shape)) return <RangeInput {...props} />
  if (shape.kind === 'tuple' && shape.items.every(({ kind }) => kind === 'number')) {
    return <TupleInput {...props} count={shape.items.length} />
  }
  const list = (shape.kind === 'union' ? shape.options : [shape]).find((option) => option.kind === 'list')
  const itemKind = list?.kind === 'list' ? list.item.kind : undefined
  if (itemKind === 'text' || itemKind === 'number') return <TagList {...props} isNumeric={itemKind === 'number'} />
  return <ValueInput {...props} />
}

function originText({ from, file = '', value }: Origin): string {
  return {
    own: value === null ? 'Removed here' : 'This file',
    parent: fileName(file),
    default: 'Default',
    unset: 'Not set',
  }[from]
}

/** One key: its control, where its value comes from, and its help or its fault. */
export function FieldRow({ path, shape, label }: { path: KeyPath; shape?: Shape; label: string }): ReactNode {
  const origin = useEditorData((state) => originIn(state, path))
  const [fault] = useEditorData((state) => faultsIn(state, path))
  const [typingFault, setTypingFault] = useState<string>()
  const noteId = useId()
  const complaint = typingFault ?? (fault && withShortPaths(`${fault.message} ${fault.fix ?? ''}`))
  const tone = fault && !typingFault ? toneOf(fault) : 'bad'
  const longUnit = shape?.unit && shape.unit.length > 3 && ` In ${shape.unit}.`
  return (
    <div className="config-field" data-key={formatPath(path)} data-origin={origin.from}>
      <span className="config-label" title={formatPath(path)}>
        {label}
        <span className="config-origin ellipsis">{originText(origin)}</span>
      </span>
      <Control
        {...{ path, shape, label }}
        value={origin.value}
        describedBy={noteId}
        isInvalid={Boolean(complaint) && tone === 'bad'}
        onFault={setTypingFault}
      />
      {origin.from === 'own' && (
        <IconButton icon={RotateCcw} label={`Reset ${label}`} onPress={() => setValue(path, undefined)} />
      )}
      <p id={noteId} className="config-note" data-tone={complaint ? tone : 'neutral'}>
        {complaint ?? `${shape?.description ?? ''}${longUnit || ''}`}
      </p>
      <PinOffer origin={origin} label={label} />
    </div>
  )
}

function shown(value: Json): string {
  if (typeof value === 'boolean') return value ? 'on' : 'off'
  return [value]
    .flat()
    .map((item) => fileName(String(item)))
    .join(', ')
}

/** Says when the QC mode, not the field, decides, and offers to change that. */
function PinOffer({ origin: { pin, override, value }, label }: { origin: Origin; label: string }): ReactNode {
  const mode = useConfigEditor((state) => state.resolved?.qcMode.mode)
  if (!pin || (!pin.isPinned && override === undefined)) return null
  const { key, isPinned } = pin
  const toggle = (): void =>
    change((text, layers) => withEdit(text, layers, ['qc', 'pin'], pinList(layers, key, !isPinned)))
  const isOverridden = !isPinned && value !== undefined && !sameJson(override, value)
  return (
    <div className="config-pin row" data-tone={isOverridden ? 'warn' : 'neutral'}>
      <span className="grow toned">
        {override === undefined
          ? 'Pinned in both QC modes.'
          : `${mode === 'deep' ? 'Deep' : 'Light'} QC ${isOverridden ? 'overrides this with' : 'sets this to'} ${shown(override)}.`}
      </span>
      <Button
        variant="quiet"
        icon={isPinned ? PinOff : Pin}
        aria-label={`${isPinned ? 'Unpin' : 'Pin'} ${label}`}
        onPress={toggle}
      >
        {isPinned ? 'Unpin' : 'Pin'}
      </Button>
    </div>
  )
}
