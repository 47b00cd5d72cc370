import type { ReactNode } from 'react'
import { ToggleButton, ToggleButtonGroup } from 'react-aria-components'
import { COLORS } from '../../shared/wardrobe/colors'
import type { Option } from '../ui/button'
import { Select } from '../ui/fields'

export const optionsOf = <Id extends string>(ids: readonly Id[]): Option<Id>[] =>
  ids.map((id) => ({ id, label: id[0].toUpperCase() + id.slice(1).replace('_', '-') }))

interface ChipsProps<Id extends string> {
  label: string
  ids: readonly Id[]
  value: readonly string[]
  onChange(value: Id[]): void
}

/** Any number of a few choices. A colour's name gets its swatch. */
export function Chips<Id extends string>({ label, ids, value, onChange }: ChipsProps<Id>): ReactNode {
  return (
    <div className="field">
      <span className="field-label">{label}</span>
      <ToggleButtonGroup
        className="chips"
        aria-label={label}
        selectionMode="multiple"
        selectedKeys={value}
        onSelectionChange={(keys) => onChange([...keys] as Id[])}
      >
        {optionsOf(ids).map((option) => (
          <ToggleButton key={option.id} id={option.id} className="chip">
            {COLORS[option.id] && <span className="color-dot" style={{ background: COLORS[option.id] }} />}
            {option.label}
          </ToggleButton>
        ))}
      </ToggleButtonGroup>
    </div>
  )
}

interface AnyOfProps<Id extends string> {
  label: string
  ids: readonly Id[]
  value: Id | null | undefined
  onChange(value: Id | undefined): void
}

/** One choice, or none. */
export function AnyOf<Id extends string>({ label, ids, value, onChange }: AnyOfProps<Id>): ReactNode {
  return (
    <Select<Id | 'any'>
      className="grow"
      label={label}
      options={optionsOf(['any', ...ids])}
      value={value ?? 'any'}
      onChange={(id) => onChange(id === 'any' ? undefined : (id as Id))}
    />
  )
}
