import { Pipette, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { type MaskConfig, maskMode } from '../../shared/config/drape-check'
import type { Json } from '../../shared/config/json'
import { Button, IconButton, Segmented } from '../ui/button'
import { NumberField } from '../ui/fields'
import { editKeys } from './edit-keys'

const MODES = [
  { id: 'auto', label: 'Not skin' },
  { id: 'colors', label: 'Colours' },
  { id: 'sat', label: 'Vivid' },
] as const

function editMask(values: Record<string, Json | undefined>): void {
  editKeys(['expect', 'drape', 'mask'], values)
}

export function addColor({ colors }: MaskConfig, color: number[]): void {
  editMask({ mode: 'colors', colors: [...colors.filter((other) => String(other) !== String(color)), color] })
}

interface MaskControlsProps {
  mask: MaskConfig
  isPicking: boolean
  onPicking(isPicking: boolean): void
}

export function MaskControls({ mask, isPicking, onPicking }: MaskControlsProps): ReactNode {
  const mode = maskMode(mask)
  const numberField = (key: 'tol' | 'shade' | 'min_sat', label: string, least: number, most: number): ReactNode => (
    <NumberField
      className="grow"
      label={label}
      min={least}
      max={most}
      value={mask[key]}
      onChange={(value) => editMask({ [key]: value })}
    />
  )
  return (
    <section className="stack">
      <h3 className="eyebrow">What counts as cloth</h3>
      <Segmented label="Mask mode" options={MODES} value={mode} onChange={(id) => editMask({ mode: id })} />
      <Button icon={Pipette} variant={isPicking ? 'primary' : 'normal'} onPress={() => onPicking(!isPicking)}>
        {isPicking ? 'Stop picking' : 'Pick a colour'}
      </Button>
      {mode === 'auto' && <p className="muted small">Hair and underwear may count too. A picked colour is surer.</p>}
      {mode === 'sat' && numberField('min_sat', 'Least saturation', 0.01, 1)}
      {mode === 'colors' && (
        <>
          <ul aria-label="Mask colours">
            {[...new Set(mask.colors.map((color) => color.join(', ')))].map((name) => (
              <li key={name} className="row">
                <span className="drape-check-swatch" style={{ background: `rgb(${name})` }} />
                <span className="grow numeric">{name}</span>
                <IconButton
                  icon={X}
                  label={`Remove ${name}`}
                  onPress={() => editMask({ colors: mask.colors.filter((color) => color.join(', ') !== name) })}
                />
              </li>
            ))}
          </ul>
          <div className="row">
            {numberField('tol', 'Tolerance', 0, 255)}
            {numberField('shade', 'Shade', 0, 0.9)}
          </div>
        </>
      )}
    </section>
  )
}
