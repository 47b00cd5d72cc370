import { RotateCcw } from 'lucide-react'
import { type ReactNode, useId, useState } from 'react'
import * as Aria from 'react-aria-components'
import type * as z from 'zod'
import type { FieldMeta } from '../../shared/config/fields'
import { valueAt } from '../../shared/config/json'
import { isTemplateName, type TemplateName } from '../../shared/config/md'
import { TEMPLATE_PARAMS } from '../../shared/config/pattern-forms'
import { shapeAt } from '../../shared/config/shape'
import { FieldRow } from '../config-editor/form/field-row'
import { Box } from '../config-editor/form/inputs'
import type { Reading } from '../config-editor/form/typed-values'
import { setValue, useConfigEditor } from '../config-editor/store'
import { showPanel } from '../shell/define-plugin'
import { Button, IconButton } from '../ui/button'
import { Select } from '../ui/fields'
import { numberText, readNumber } from '../ui/numbers'
import { chooseKind, PATTERN_KINDS, type PatternKind } from './pattern-kind'
import '../config-editor/form/form.css'

const CLOTH_KEYS = ['fabric_color', 'texture', 'particle_mm', 'backend']
const MD_KEYS = ['avatar_fbx', 'zfab']

interface PatternFormProps {
  kind: PatternKind
  usesMd: boolean
  defaults: Record<string, number>
}

export function PatternForm({ kind, usesMd, defaults }: PatternFormProps): ReactNode {
  const keys = [...(kind === 'pattern' ? ['pattern', 'pattern_scale'] : []), ...CLOTH_KEYS, ...(usesMd ? MD_KEYS : [])]
  return (
    <div className="scroll config-form pattern-form">
      <div className="stack pattern-shape">
        <Select label="Pattern" options={PATTERN_KINDS} value={kind} onChange={chooseKind} />
        {isTemplateName(kind) && <Parameters template={kind} defaults={defaults} />}
        {kind === 'panels' && (
          <>
            <p className="muted">Panels and seams are written in the config's text. The drawing follows as you type.</p>
            <Button onPress={() => showPanel('config')}>Open the config</Button>
          </>
        )}
      </div>
      {keys.map((key) => {
        const shape = shapeAt(['md', key])
        return <FieldRow key={key} path={['md', key]} shape={shape} label={shape?.title ?? key} />
      })}
    </div>
  )
}

function Parameters({ template, defaults }: { template: TemplateName; defaults: Record<string, number> }): ReactNode {
  return Object.entries(TEMPLATE_PARAMS[template].shape).map(([name, schema]) => (
    <Parameter key={`${template} ${name}`} name={name} schema={schema} fromBody={defaults[name]} />
  ))
}

interface ParameterProps {
  name: string
  schema: z.ZodOptional<z.ZodNumber>
  fromBody?: number
}

function Parameter({ name, schema, fromBody }: ParameterProps): ReactNode {
  const path = ['md', 'params', name]
  const given = useConfigEditor(({ layers }) => valueAt(layers?.merged, path))
  const value = typeof given === 'number' ? given : undefined
  const { title, description, unit } = schema.meta() as unknown as FieldMeta
  const { minValue, maxValue, isInt } = schema.unwrap()
  const range = { minValue: minValue ?? 0, maxValue: maxValue ?? 1, step: isInt ? 1 : unit ? 0.005 : 0.05 }
  const write = (next: number): void => setValue(path, Number(next.toFixed(3)))
  const [fault, setFault] = useState<string>()
  const faultId = useId()
  function readInRange(text: string): Reading {
    const reading = readNumber(text, { whole: isInt, unit })
    if ('fault' in reading || schema.safeParse(reading.value).success) return reading
    const hint = unit === 'm' ? ' m, or add a unit, as in 70 cm' : ''
    return { fault: `Type ${numberText(range.minValue)} to ${numberText(range.maxValue)}${hint}.` }
  }
  return (
    <div className="pattern-parameter" title={description}>
      <span className="ellipsis">{title}</span>
      <Box
        label={title}
        describedBy={faultId}
        isInvalid={fault !== undefined}
        onFault={setFault}
        text={value === undefined ? '' : numberText(value)}
        placeholder={fromBody === undefined ? '' : numberText(Number(fromBody.toFixed(2)))}
        read={readInRange}
        write={(next) => setValue(path, next)}
      >
        {unit && <span className="muted">{unit}</span>}
      </Box>
      <IconButton
        icon={RotateCcw}
        label={`Size ${title} from the body`}
        isDisabled={value === undefined}
        onPress={() => setValue(path, undefined)}
      />
      {fault && (
        <p id={faultId} className="field-error pattern-parameter-fault">
          {fault}
        </p>
      )}
      <Aria.Slider
        aria-label={`${title} slider`}
        {...range}
        value={value ?? fromBody ?? range.minValue}
        onChange={write}
      >
        <Aria.SliderTrack className="pattern-track">
          <Aria.SliderThumb className="pattern-thumb" />
        </Aria.SliderTrack>
      </Aria.Slider>
    </div>
  )
}
