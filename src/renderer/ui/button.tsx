import { Check, Copy, LoaderCircle, type LucideIcon } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import * as Aria from 'react-aria-components'
import './button.css'

interface ButtonProps extends Omit<Aria.ButtonProps, 'children' | 'className'> {
  variant?: 'normal' | 'primary' | 'quiet' | 'danger'
  icon?: LucideIcon
  className?: string
  children?: ReactNode
}

export function Button({ variant, icon: Icon, className = '', children, ...props }: ButtonProps): ReactNode {
  return (
    <Aria.Button {...props} className={`button ${className}`} data-variant={variant}>
      {props.isPending ? <LoaderCircle className="spin" /> : Icon && <Icon />}
      {children}
    </Aria.Button>
  )
}

/** Explains the button inside it, on hover and on focus. */
export function Tooltip({ text, children }: { text: ReactNode; children: ReactNode }): ReactNode {
  return (
    <Aria.TooltipTrigger delay={500} closeDelay={0}>
      {children}
      <Aria.Tooltip className="tooltip" offset={6}>
        {text}
      </Aria.Tooltip>
    </Aria.TooltipTrigger>
  )
}

interface Labelled {
  icon: LucideIcon
  /** The accessible name and the tooltip. */
  label: string
}

export function IconButton({ label, ...props }: Labelled & Omit<ButtonProps, 'children'>): ReactNode {
  return (
    <Tooltip text={label}>
      <Button variant="quiet" {...props} className="icon-button" aria-label={label} />
    </Tooltip>
  )
}

export function IconToggle({ icon: Icon, label, ...props }: Labelled & Aria.ToggleButtonProps): ReactNode {
  return (
    <Tooltip text={label}>
      <Aria.ToggleButton {...props} className="button icon-button" data-variant="quiet" aria-label={label}>
        <Icon />
      </Aria.ToggleButton>
    </Tooltip>
  )
}

export interface Option<Id extends string> {
  id: Id
  label: string
}

interface SegmentedProps<Id extends string> {
  label: string
  options: readonly Option<Id>[]
  value: Id
  onChange(value: NoInfer<Id>): void
}

/** One choice of a few, all on show. */
export function Segmented<Id extends string>({ label, options, value, onChange }: SegmentedProps<Id>): ReactNode {
  return (
    <Aria.ToggleButtonGroup
      className="segmented"
      aria-label={label}
      disallowEmptySelection
      selectedKeys={[value]}
      onSelectionChange={([id]) => onChange(id as Id)}
    >
      {options.map((option) => (
        <Aria.ToggleButton key={option.id} id={option.id} className="button" data-variant="quiet">
          {option.label}
        </Aria.ToggleButton>
      ))}
    </Aria.ToggleButtonGroup>
  )
}

export function CopyButton({ label, text }: { label: string; text(): string }): ReactNode {
  const [isCopied, setCopied] = useState(false)
  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(text())
    setCopied(true)
    setTimeout(() => setCopied(false), 1500)
  }
  return <IconButton icon={isCopied ? Check : Copy} label={isCopied ? 'Copied' : label} onPress={copy} />
}
