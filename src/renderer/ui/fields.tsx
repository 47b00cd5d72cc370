/** Form controls. Each needs a `label`, or an `aria-label` where the label stands elsewhere. */
import { Check, ChevronDown, Search, X } from 'lucide-react'
import { type ReactNode, type Ref, useState } from 'react'
import * as Aria from 'react-aria-components'
import type { Option } from './button'
import { type NumberRules, numberText, readNumber } from './numbers'
import './fields.css'
import './menu.css'

interface FrameProps {
  label?: string
  description?: ReactNode
  error?: string
  className?: string
}

type Own<AriaProps> = FrameProps & Omit<AriaProps, 'children' | 'className'>

function rootProps<Props extends FrameProps>({ label, description, error, className = '', ...rest }: Props) {
  return { ...rest, className: `field ${className}`, isInvalid: Boolean(error), validationBehavior: 'aria' as const }
}

function Frame({ of, children }: { of: FrameProps; children: ReactNode }): ReactNode {
  return (
    <>
      {of.label && <Aria.Label className="field-label">{of.label}</Aria.Label>}
      {children}
      {of.description && (
        <Aria.Text slot="description" className="field-help">
          {of.description}
        </Aria.Text>
      )}
      <Aria.FieldError className="field-error">{of.error}</Aria.FieldError>
    </>
  )
}

type TextFieldProps = Own<Aria.TextFieldProps> & { placeholder?: string; rows?: number }

/** One line of text, or several with `rows`. */
export function TextField({ placeholder, rows, ...props }: TextFieldProps): ReactNode {
  const control = { className: 'input', placeholder }
  return (
    <Aria.TextField {...rootProps(props)}>
      <Frame of={props}>{rows ? <Aria.TextArea {...control} rows={rows} /> : <Aria.Input {...control} />}</Frame>
    </Aria.TextField>
  )
}

interface NumberFieldProps extends Omit<FrameProps, 'error'>, NumberRules {
  value: number | undefined
  /** Fires on Enter and on leaving the field, with `undefined` if it is empty. */
  onChange(value: number | undefined): void
  min: number
  max: number
  placeholder?: string
}

/** Typing that is no number, or is out of range, stays on show with its fault and changes nothing. */
export function NumberField({
  value,
  onChange,
  min,
  max,
  whole,
  unit,
  placeholder,
  ...rest
}: NumberFieldProps): ReactNode {
  const [draft, setDraft] = useState<{ text: string; fault?: string }>()
  function finish(): void {
    if (!draft) return
    const reading = draft.text.trim() ? readNumber(draft.text, { whole, unit }) : { value: undefined }
    if ('fault' in reading) setDraft({ ...draft, fault: reading.fault })
    else if (reading.value !== undefined && (reading.value < min || reading.value > max))
      setDraft({ ...draft, fault: `Type ${numberText(min)} to ${numberText(max)}.` })
    else {
      setDraft(undefined)
      onChange(reading.value)
    }
  }
  const frame = { ...rest, error: draft?.fault }
  return (
    <Aria.TextField
      {...rootProps(frame)}
      value={draft?.text ?? (value === undefined ? '' : numberText(value))}
      onChange={(text) => setDraft({ text })}
      onBlur={finish}
    >
      <Frame of={frame}>
        <Aria.Group className="input">
          <Aria.Input placeholder={placeholder} onKeyDown={(event) => event.key === 'Enter' && finish()} />
          {unit && <span className="muted">{unit}</span>}
        </Aria.Group>
      </Frame>
    </Aria.TextField>
  )
}

interface SearchFieldProps extends Pick<Aria.SearchFieldProps, 'value' | 'onChange'> {
  label: string
  /** Default: the label. */
  placeholder?: string
  inputRef?: Ref<HTMLInputElement>
}

export function SearchField({ label, placeholder = label, inputRef, ...props }: SearchFieldProps): ReactNode {
  return (
    <Aria.SearchField {...props} className="field grow" aria-label={label}>
      <Aria.Group className="input">
        <Search />
        <Aria.Input ref={inputRef} placeholder={placeholder} />
        <Aria.Button className="search-clear">
          <X />
        </Aria.Button>
      </Aria.Group>
    </Aria.SearchField>
  )
}

interface SelectProps<Id extends string> extends FrameProps {
  'aria-label'?: string
  options: readonly Option<Id>[]
  value: Id | undefined
  onChange(value: NoInfer<Id>): void
  placeholder?: string
  isDisabled?: boolean
}

export function Select<Id extends string>({ options, value, onChange, ...props }: SelectProps<Id>): ReactNode {
  return (
    <Aria.Select {...rootProps(props)} value={value ?? null} onChange={(id) => id !== null && onChange(id as Id)}>
      <Frame of={props}>
        <Aria.Button className="input">
          <Aria.SelectValue className="grow ellipsis" />
          <ChevronDown />
        </Aria.Button>
      </Frame>
      <Aria.Popover className="popover" offset={3}>
        <Aria.ListBox className="menu" items={options}>
          {(option) => <Aria.ListBoxItem className="menu-item">{option.label}</Aria.ListBoxItem>}
        </Aria.ListBox>
      </Aria.Popover>
    </Aria.Select>
  )
}

export function Checkbox({ children, ...props }: Aria.CheckboxFieldProps & { children?: ReactNode }): ReactNode {
  return (
    <Aria.CheckboxField {...props}>
      <Aria.CheckboxButton className="choice">
        {({ isSelected }) => (
          <>
            <span className="check-box">{isSelected && <Check />}</span>
            {children}
          </>
        )}
      </Aria.CheckboxButton>
    </Aria.CheckboxField>
  )
}

export function Switch({ children, ...props }: Aria.SwitchFieldProps & { children?: ReactNode }): ReactNode {
  return (
    <Aria.SwitchField {...props}>
      <Aria.SwitchButton className="choice">
        <span className="switch-track" />
        {children}
      </Aria.SwitchButton>
    </Aria.SwitchField>
  )
}
