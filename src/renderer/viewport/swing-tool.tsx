import { type ReactNode, useMemo, useState } from 'react'
import { Label, Slider, SliderOutput, SliderThumb, SliderTrack } from 'react-aria-components'
import type { ViewModel } from '../../shared/api/viewport'
import type { Json } from '../../shared/config/json'
import { SWING_PRESETS, type SwingPreset, swingSettingsOf } from '../../shared/config/swing'
import { useConfigEditor } from '../config-editor/store'
import { Select, Switch } from '../ui/fields'
import type { BandTool } from './band-editor'
import { applyEdits } from './edits'
import { Handle } from './handle'
import type { ViewBand } from './scene/protocol'
import { useView } from './store'
import { ToolCard } from './tool-card'

const PRESETS = (Object.keys(SWING_PRESETS) as SwingPreset[]).map((id) => ({
  id,
  label: id[0].toUpperCase() + id.slice(1),
}))
/** All in metres. The line stays far enough above the hem for the cloth under it to swing. */
const STEP = 0.01
const LEAST_DROP = 0.16
const FAR = 100

/** Turning a part's swing on, choosing its fabric, and dragging the line below which it is free. */
export function useSwingTool(garment: ViewModel | undefined): BandTool {
  const tool = useView((view) => (view.tool?.kind === 'swing' ? view.tool : undefined))
  const parts = useConfigEditor((editor) => (tool ? editor.config?.parts : undefined)) ?? {}
  const names = Object.keys(parts).filter((name) => parts[name].type === 'cloth')
  const part = names.find((name) => name === tool?.part) ?? names.find((name) => parts[name].swing) ?? names[0]
  const saved = parts[part]?.swing
  const settings = swingSettingsOf(saved)
  // A drag's value stands in for the config's until the editor has resolved the edit.
  const [drag, setDrag] = useState<{ over: typeof saved; line: number }>()
  const { min, max } = garment?.bounds ?? { min: [0, 0, 0], max: [0, 0, 2] }
  const rigged = garment?.swing?.lines[part]
  const line =
    settings &&
    ((drag?.over === saved ? drag?.line : undefined) ?? settings.line ?? rigged ?? (min[2] + 2 * max[2]) / 3)
  const band = useMemo(
    (): ViewBand | undefined =>
      line === undefined ? undefined : { min: [-FAR, -FAR, -FAR], max: [FAR, FAR, line], part },
    [line, part],
  )
  if (!tool) return {}

  const block = typeof saved === 'object' ? saved : {}
  const set = (value: unknown): unknown => applyEdits([{ path: ['parts', part, 'swing'], value: value as Json }])
  const card = (
    <ToolCard title="Swing" parts={names} part={part}>
      <Switch isSelected={settings !== undefined} isDisabled={!part} onChange={set}>
        Let it swing
      </Switch>
      <p className="muted small">
        {settings
          ? 'The orange cloth hangs free. Drag its line, then run to rig it.'
          : 'Skirts, coat tails, strands and capes get bones that the Godot add-on moves.'}
      </p>
      {settings && (
        <>
          <Select
            aria-label="Fabric"
            options={PRESETS}
            value={block.preset ?? 'cotton'}
            onChange={(preset) => {
              const { weight: _weight, stiffness: _stiffness, ...others } = block
              set({ ...others, preset })
            }}
          />
          <Share label="Light to heavy" value={settings.weight} onChange={(weight) => set({ ...block, weight })} />
          <Share
            label="Loose to stiff"
            value={settings.stiffness}
            onChange={(stiffness) => set({ ...block, stiffness })}
          />
        </>
      )}
    </ToolCard>
  )
  const handles: BandTool['handles'] = (project) => {
    if (line === undefined) return undefined
    const [[left, top], [nextLeft, nextTop]] = [project([0, 0, line]), project([0, 0, line + STEP])]
    return (
      <Handle
        label="The line below which cloth is free"
        className="band-handle numeric band_z"
        style={{ left, top }}
        value={line}
        range={[min[2] + LEAST_DROP, max[2]]}
        step={STEP}
        pixelsPerUnit={[(nextLeft - left) / STEP, (nextTop - top) / STEP]}
        onChange={(to, isFinal) => {
          const rounded = Number(to.toFixed(3))
          setDrag(isFinal && saved === true ? undefined : { over: saved, line: rounded })
          if (isFinal) set({ ...block, free_below_m: rounded })
        }}
      >
        <span>{`${line.toFixed(3)} m`}</span>
      </Handle>
    )
  }
  return { band, card, handles }
}

/** A slider from 0 to 1 that makes one edit, when it is let go. */
function Share({ label, value, onChange }: { label: string; value: number; onChange(value: number): void }): ReactNode {
  const [dragged, setDragged] = useState<{ over: number; to: number }>()
  return (
    <Slider
      className="swing-share"
      value={dragged?.over === value ? dragged.to : value}
      onChange={(to) => setDragged({ over: value, to })}
      minValue={0}
      maxValue={1}
      step={0.05}
      onChangeEnd={(to) => {
        setDragged(undefined)
        onChange(to)
      }}
    >
      <Label>{label}</Label>
      <SliderOutput className="muted numeric" />
      <SliderTrack>
        <SliderThumb />
      </SliderTrack>
    </Slider>
  )
}
