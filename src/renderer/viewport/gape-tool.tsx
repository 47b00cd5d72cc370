import { Plus, Trash2 } from 'lucide-react'
import { type ReactNode, useMemo, useState } from 'react'
import type { ViewBounds } from '../../shared/api/viewport'
import { facingOf } from '../../shared/config/facing'
import type { GapeConfig } from '../../shared/config/penetration'
import type { Vec3 } from '../../shared/model'
import { useConfigEditor } from '../config-editor/store'
import { Button } from '../ui/button'
import { Checkbox } from '../ui/fields'
import { applyEdits } from './edits'
import { Handle } from './handle'
import type { ViewBand } from './scene/protocol'
import type { Projection } from './scene-view'
import { useView } from './store'
import { ToolCard } from './tool-card'

const KEYS = ['band_x', 'band_y', 'band_z'] as const
const EDGES = [
  ['Right edge', 'Left edge'],
  ['Front edge', 'Back edge'],
  ['Bottom', 'Top'],
]
/** All in metres. */
const THINNEST = 0.01
const FAR = 100
const NEW_HEIGHT = 0.15
const NEW_HALF_WIDTH = 0.1

type Span = [number, number]

const toMillimetre = (metres: number): number => Math.round(metres * 1000) / 1000

interface GapeTool {
  band?: ViewBand
  card?: ReactNode
  handles?(project: Projection): ReactNode
}

/** Dragging a gape band's edges on the body. A new band starts just under the garment's top edge. */
export function useGapeTool(garmentBounds: ViewBounds | undefined): GapeTool {
  const tool = useView((view) => (view.tool?.kind === 'gape' ? view.tool : undefined))
  const config = useConfigEditor((editor) => (tool ? editor.config : undefined))
  const gape = config?.expect.penetration?.gape ?? {}
  const names = [...new Set([...Object.keys(gape), ...Object.keys(config?.parts ?? {})])]
  const part = names.find((name) => name === tool?.part) ?? names[0]
  const saved: GapeConfig | undefined = gape[part]
  // A drag's value stands in for the config's until the editor has resolved the edit.
  const [drag, setDrag] = useState<{ over: GapeConfig; entry: GapeConfig }>()
  const entry = drag && drag.over === saved ? drag.entry : saved
  const band = useMemo(
    () => entry && { ...boundsOf(entry), facing: facingOf(entry), facingMin: entry.facing_min },
    [entry],
  )
  if (!tool) return {}

  const path = ['expect', 'penetration', 'gape', part]
  const set = (key: string, value: Span | undefined): unknown => applyEdits([{ path: [...path, key], value }])
  const top = toMillimetre((garmentBounds?.max[2] ?? 1.2) - NEW_HEIGHT / 3)
  const card = (
    <ToolCard title="Gape band" parts={names} part={part}>
      <p className="muted small">
        {entry
          ? 'Drag its edges. The orange skin must stay covered in motion.'
          : 'A band marks skin that must stay covered in motion.'}
      </p>
      {entry ? (
        <>
          <Checkbox
            isSelected={Boolean(entry.band_x)}
            onChange={(on) => set('band_x', on ? [-NEW_HALF_WIDTH, NEW_HALF_WIDTH] : undefined)}
          >
            Limit the sides
          </Checkbox>
          <Checkbox
            isSelected={Boolean(entry.band_y)}
            onChange={(on) => set('band_y', on ? [-3 * NEW_HALF_WIDTH, 0] : undefined)}
          >
            Limit front to back
          </Checkbox>
          <Button icon={Trash2} onPress={() => applyEdits([{ path, value: undefined }])}>
            Remove band
          </Button>
        </>
      ) : (
        <Button icon={Plus} isDisabled={!part} onPress={() => set('band_z', [toMillimetre(top - NEW_HEIGHT), top])}>
          Add band
        </Button>
      )}
    </ToolCard>
  )

  function move(axis: number, span: Span, isFinal: boolean): void {
    if (!saved || !entry) return
    setDrag({ over: saved, entry: { ...entry, [KEYS[axis]]: span } })
    if (isFinal) set(KEYS[axis], span)
  }
  return { band, card, handles: (project) => entry && <BandHandles entry={entry} project={project} onMove={move} /> }
}

function boundsOf(entry: GapeConfig): ViewBounds {
  const spans = KEYS.map((key) => entry[key] ?? [-FAR, FAR])
  return { min: spans.map(([low]) => low) as Vec3, max: spans.map(([, high]) => high) as Vec3 }
}

interface BandHandlesProps {
  entry: GapeConfig
  project: Projection
  onMove(axis: number, span: Span, isFinal: boolean): void
}

function BandHandles({ entry, project, onMove }: BandHandlesProps): ReactNode {
  const { min, max } = boundsOf(entry)
  const middle = min.map((low, axis) => (low + max[axis]) / 2) as Vec3
  return KEYS.flatMap((key, axis) => {
    const span = entry[key]
    return span?.map((value, end) => {
      const [left, top] = project(middle.with(axis, value) as Vec3)
      const [nextLeft, nextTop] = project(middle.with(axis, value + THINNEST) as Vec3)
      return (
        <Handle
          key={EDGES[axis][end]}
          label={`${EDGES[axis][end]} of the band`}
          className={`band-handle numeric ${key}`}
          style={{ left, top }}
          value={value}
          range={end === 0 ? [-FAR, span[1] - THINNEST] : [span[0] + THINNEST, FAR]}
          step={THINNEST}
          pixelsPerUnit={[(nextLeft - left) / THINNEST, (nextTop - top) / THINNEST]}
          onChange={(to, isFinal) => onMove(axis, span.with(end, toMillimetre(to)) as Span, isFinal)}
        >
          <span>{key === 'band_z' && `${value.toFixed(3)} m`}</span>
        </Handle>
      )
    })
  })
}
