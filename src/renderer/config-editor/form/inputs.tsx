/** Boxes that write to the config on every keystroke. */
import { type ReactNode, useEffect, useRef, useState } from 'react'
import * as Aria from 'react-aria-components'
import { isObject, type Json, type KeyPath } from '../../../shared/config/json'
import type { Shape } from '../../../shared/config/shape'
import { numberText, readNumber } from '../../ui/numbers'
import { type FieldSuggestion, suggesterFor } from '../choices'
import { setText, useConfigEditor } from '../store'
import { Browse, ColourWell, Picker } from './picker'
import { type Reading, readTyped, typedForm } from './typed-values'
import { setField } from './use-key'

export interface ControlProps {
  path: KeyPath
  /** Absent for a key that the schema does not know. */
  shape?: Shape
  value?: Json
  label: string
  /** The id of the help or error under the field. */
  describedBy: string
  isInvalid: boolean
  /** Tells the row of typing that cannot become a value. */
  onFault(fault: string | undefined): void
}

interface BoxProps extends Pick<ControlProps, 'label' | 'describedBy' | 'isInvalid' | 'onFault'> {
  text: string
  placeholder?: string
  read(text: string): Reading
  /** `undefined` when the box is left empty. */
  write(value: Json | undefined): void
  children?: ReactNode
}

/**
 * Shows what was typed, such as `0.`, until the focus leaves. Only then does an empty box count as emptied. Typing that
 * is no value stays on show with its fault, and takes back what its first keys wrote: `15OO` must not leave 15.
 * An empty box does the same, so that deleting `2500` key by key does not leave 2 for a run to save.
 */
export function Box({ text, label, placeholder, read, write, onFault, children, ...described }: BoxProps): ReactNode {
  const epoch = useConfigEditor((state) => state.epoch)
  const [draft, setDraft] = useState<{ text: string; epoch: number; isFaulty: boolean }>()
  const configBefore = useRef<string>(undefined)
  const typed = draft?.epoch === epoch ? draft.text : undefined

  // An undo or a reset replaces the typing, and its fault with it.
  const isAbandoned = draft?.isFaulty && typed === undefined
  useEffect(() => {
    if (isAbandoned) onFault(undefined)
  }, [isAbandoned, onFault])

  function type(next: string): void {
    if (typed === undefined) configBefore.current = undefined
    configBefore.current ??= useConfigEditor.getState().text
    const reading = next.trim() === '' ? undefined : read(next)
    const fault = reading && 'fault' in reading ? reading.fault : undefined
    setDraft({ text: next, epoch, isFaulty: fault !== undefined })
    onFault(/^[-+.,]$/.test(next) ? undefined : fault)
    if (reading && 'value' in reading) write(reading.value)
    else setText(configBefore.current, label)
  }
  function finish(): void {
    configBefore.current = undefined
    const reading = typed?.trim() ? read(typed) : undefined
    if (reading && 'fault' in reading) {
      onFault(reading.fault)
      return
    }
    if (typed?.trim() === '') write(undefined)
    setDraft(undefined)
    onFault(undefined)
  }
  return (
    <Aria.Group className="input" role="presentation" isInvalid={described.isInvalid}>
      <Aria.Input
        aria-label={label}
        aria-describedby={described.describedBy}
        aria-invalid={described.isInvalid}
        spellCheck={false}
        placeholder={placeholder}
        value={typed ?? text}
        onChange={(event) => type(event.target.value)}
        onBlur={finish}
        onKeyDown={(event) => event.key === 'Enter' && finish()}
      />
      {children}
    </Aria.Group>
  )
}

function wordsOf(shape?: Shape): FieldSuggestion[] {
  if (shape?.kind === 'union') return shape.options.flatMap(wordsOf)
  return shape?.kind === 'choice' ? shape.choices.map((choice) => ({ value: String(choice) })) : []
}

/** One box, for text, a path, a number, or any value that has no control of its own. */
export function ValueInput({ path, shape, value, ...rest }: ControlProps): ReactNode {
  const words = wordsOf(shape)
  const suggest = suggesterFor(path) ?? (words.length > 0 ? () => words : undefined)
  const write = (next: Json | undefined): void => setField(path, next)
  return (
    <Box {...rest} text={typedForm(shape, value)} read={(text) => readTyped(shape, text)} write={write}>
      {shape?.unit && <span className="muted">{shape.unit}</span>}
      {shape?.path && <Browse label={rest.label} kind={shape.path} onPick={write} />}
      {path.at(-1) === 'fabric_color' && <ColourWell label={rest.label} value={value} onPick={write} />}
      {suggest && <Picker label={rest.label} suggest={suggest} onPick={write} />}
    </Box>
  )
}

interface CellsProps extends ControlProps {
  names: string[]
  cells: Json[]
  write(cells: Json[]): void
}

function Cells({ names, cells, write, path, shape, value, label, ...rest }: CellsProps): ReactNode {
  return (
    <div className="config-cells">
      {names.map((name, index) => (
        <Box
          {...rest}
          key={name}
          label={`${label}, ${name}`}
          placeholder={name}
          text={typeof cells[index] === 'number' ? numberText(cells[index]) : typedForm(undefined, cells[index])}
          read={(text) => readNumber(text, { unit: shape?.unit })}
          write={(cell) => write(names.map((_, at) => (at === index ? cell : cells[at]) ?? null))}
        />
      ))}
      {shape?.unit && shape.unit.length <= 3 && <span className="muted">{shape.unit}</span>}
    </div>
  )
}

const CELL_NAMES: Record<number, string[]> = { 2: ['from', 'to'], 3: ['X', 'Y', 'Z'] }

/** A fixed count of numbers, such as a band or an offset. */
export function TupleInput({ count, ...props }: ControlProps & { count: number }): ReactNode {
  const { path, value } = props
  const names = CELL_NAMES[count] ?? Array.from({ length: count }, (_, index) => String(index + 1))
  const write = (cells: Json[]): void =>
    setField(
      path,
      cells.map((cell) => cell ?? 0),
    )
  return <Cells {...props} names={names} cells={Array.isArray(value) ? value : []} write={write} />
}

/** Two ends, either of which may be open. A range written with `min` and `max` stays in that form. */
export function RangeInput(props: ControlProps): ReactNode {
  const { path, value = null } = props
  const ends = isObject(value) ? [value.min, value.max] : Array.isArray(value) ? value : [value, value]
  function write([min, max]: Json[]): void {
    if (min === null && max === null) setField(path, undefined)
    else setField(path, isObject(value) ? { min, max } : [min, max])
  }
  return <Cells {...props} names={['least', 'most']} cells={ends} write={write} />
}
