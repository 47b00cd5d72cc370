import { RotateCcw } from 'lucide-react'
import { type ReactNode, useId, useState } from 'react'
import { budgetPathOf, type FieldState } from '../../../shared/config/field-edits'
import { formatPath, isObject, type KeyPath, sameJson } from '../../../shared/config/json'
import type { Origin } from '../../../shared/config/origin'
import { isRange, type Shape } from '../../../shared/config/shape'
import { plainText, settingText } from '../../../shared/plain-text'
import { IconButton } from '../../ui/button'
import { Select, Switch } from '../../ui/fields'
import { fileName, inPlainWords } from '../../ui/format'
import { toneOf } from '../notices'
import { type ControlProps, RangeInput, TupleInput, ValueInput } from './inputs'
import { TagList } from './tag-list'
import { faultsIn, fieldIn, setField, useEditorData } from './use-key'
import { WeightsInput } from './weights-input'

const isWeights = (path: KeyPath): boolean => path[0] === 'parts' && path[2] === 'weights'

/** The control follows from the schema, so a key that is added there needs no code here. */
function Control(props: ControlProps): ReactNode {
  const { path, shape, value, label, describedBy } = props
  const aria = { 'aria-label': label, 'aria-describedby': describedBy }
  if (!shape) return <ValueInput {...props} />
  if (isWeights(path)) return <WeightsInput {...props} />
  // A key that takes true or a block of settings is on in both forms.
  if (shape.kind === 'switch' || (shape.kind === 'union' && shape.options[0].kind === 'switch'))
    return <Switch {...aria} isSelected={value === true || isObject(value)} onChange={(on) => setField(path, on)} />
  if (shape.kind === 'choice') {
    const options = shape.choices.map((choice) => ({
      id: JSON.stringify(choice),
      label: shape.labels?.[String(choice)] ?? String(choice),
    }))
    const choose = (id: string): void => setField(path, JSON.parse(id))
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
    parent: `From ${fileName(file)}`,
    default: 'Default',
    unset: 'Not set',
  }[from]
}

/** One key: its control, where its value comes from, and its help or its fault. */
export function FieldRow({ path, shape, label }: { path: KeyPath; shape?: Shape; label: string }): ReactNode {
  const origin = useEditorData((state) => fieldIn(state, path))
  const [fault] = useEditorData((state) => [path, budgetPathOf(path)].flatMap((at) => (at ? faultsIn(state, at) : [])))
  const [typingFault, setTypingFault] = useState<string>()
  const noteId = useId()
  const complaint = typingFault ?? (fault && inPlainWords(`${fault.message} ${fault.fix ?? ''}`))
  const tone = fault && !typingFault ? toneOf(fault) : 'bad'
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
        <IconButton icon={RotateCcw} label={`Reset ${label}`} onPress={() => setField(path, undefined)} />
      )}
      <p id={noteId} className="config-note" data-tone={complaint ? tone : 'neutral'}>
        {complaint ?? helpOf(path, shape, origin)}
      </p>
    </div>
  )
}

/** The key's description, and what the field's value leaves unsaid. */
function helpOf(path: KeyPath, shape: Shape | undefined, { value, inLightQc, budget }: FieldState): string {
  const sentences = [
    isWeights(path) ? 'How it follows the body.' : plainText(shape?.description ?? ''),
    shape?.unit && shape.unit.length > 3 && `In ${shape.unit}.`,
    inLightQc !== undefined && !sameJson(inLightQc, value) && `Light QC uses ${settingText(path, inLightQc)}.`,
    budget && `The check allows ${budget.toLocaleString('en')}.`,
  ]
  return sentences.filter(Boolean).join(' ')
}
