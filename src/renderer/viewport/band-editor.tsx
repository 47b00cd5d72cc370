import { type ReactNode, useMemo, useState } from 'react'
import type { ViewBounds } from '../../shared/api/viewport'
import type { KeyPath } from '../../shared/config/json'
import type { Region } from '../../shared/config/parts'
import type { Vec3 } from '../../shared/model'
import { Checkbox } from '../ui/fields'
import { applyEdits } from './edits'
import { Handle } from './handle'
import type { ViewBand } from './scene/protocol'
import type { Projection } from './scene-view'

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

/** What a tool that edits a band adds to the view. */
export interface BandTool {
  band?: ViewBand
  card?: ReactNode
  handles?(project: Projection): ReactNode
}

interface BandEditor extends Pick<BandTool, 'handles'> {
  bounds?: ViewBounds
  /** The boxes that give the band sides, and a front and back. */
  limits?: ReactNode
}

const toMillimetre = (metres: number): number => Math.round(metres * 1000) / 1000

/** The heights at which a new band starts: just under the garment's top edge. */
export function firstHeights(garmentBounds: ViewBounds | undefined): Span {
  const top = (garmentBounds?.max[2] ?? 1.2) - NEW_HEIGHT / 3
  return [toMillimetre(top - NEW_HEIGHT), toMillimetre(top)]
}

/** Dragging the edges of the band that the config has at `path`. */
export function useBandEditor(path: KeyPath, saved: Region | undefined): BandEditor {
  // A drag's value stands in for the config's until the editor has resolved the edit.
  const [drag, setDrag] = useState<{ over: Region; region: Region }>()
  const region = drag && drag.over === saved ? drag.region : saved
  const bounds = useMemo(() => region && boundsOf(region), [region])
  if (!saved || !region) return {}

  const set = (key: string, value: Span | undefined): unknown => applyEdits([{ path: [...path, key], value }])
  const move = (axis: number, span: Span, isFinal: boolean): void => {
    setDrag({ over: saved, region: { ...region, [KEYS[axis]]: span } })
    if (isFinal) set(KEYS[axis], span)
  }
  const limits = (
    <>
      <Checkbox
        isSelected={Boolean(region.band_x)}
        onChange={(on) => set('band_x', on ? [-NEW_HALF_WIDTH, NEW_HALF_WIDTH] : undefined)}
      >
        Limit the sides
      </Checkbox>
      <Checkbox
        isSelected={Boolean(region.band_y)}
        onChange={(on) => set('band_y', on ? [-3 * NEW_HALF_WIDTH, 0] : undefined)}
      >
        Limit front to back
      </Checkbox>
    </>
  )
  return { bounds, limits, handles: (project) => <BandHandles region={region} project={project} onMove={move} /> }
}

function boundsOf(region: Region): ViewBounds {
  const spans = KEYS.map((key) => region[key] ?? [-FAR, FAR])
  return { min: spans.map(([low]) => low) as Vec3, max: spans.map(([, high]) => high) as Vec3 }
}

interface BandHandlesProps {
  region: Region
  project: Projection
  onMove(axis: number, span: Span, isFinal: boolean): void
}

function BandHandles({ region, project, onMove }: BandHandlesProps): ReactNode {
  const { min, max } = boundsOf(region)
  const middle = min.map((low, axis) => (low + max[axis]) / 2) as Vec3
  return KEYS.flatMap((key, axis) => {
    const span = region[key]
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
