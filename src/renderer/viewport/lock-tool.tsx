import { Plus, Trash2 } from 'lucide-react'
import { useMemo, useState } from 'react'
import type { ViewBounds } from '../../shared/api/viewport'
import type { Json } from '../../shared/config/json'
import { useConfigEditor } from '../config-editor/store'
import { Button } from '../ui/button'
import { Select } from '../ui/fields'
import { type BandTool, firstHeights, useBandEditor } from './band-editor'
import { applyEdits } from './edits'
import { useView } from './store'
import { ToolCard } from './tool-card'

/** Dragging the regions of a part that repair must leave alone. */
export function useLockTool(garmentBounds: ViewBounds | undefined): BandTool {
  const tool = useView((view) => (view.tool?.kind === 'lock' ? view.tool : undefined))
  const parts = useConfigEditor((editor) => (tool ? editor.config?.parts : undefined)) ?? {}
  const names = Object.keys(parts)
  const part = names.find((name) => name === tool?.part) ?? names[0]
  const regions = parts[part]?.lock ?? []
  const [wanted, setWanted] = useState(0)
  const index = Math.min(wanted, regions.length - 1)
  const path = ['parts', part, 'lock']
  const { bounds, limits, handles } = useBandEditor([...path, index], regions[index])
  const band = useMemo(() => bounds && { ...bounds, part }, [bounds, part])
  if (!tool) return {}

  const setRegions = (list: unknown[]): unknown =>
    applyEdits([{ path, value: list.length > 0 ? (list as Json) : undefined }])
  function add(): void {
    setRegions([...regions, { band_z: firstHeights(garmentBounds) }])
    setWanted(regions.length)
  }
  const card = (
    <ToolCard title="Locked regions" parts={names} part={part}>
      <p className="muted small">
        {band
          ? 'Drag its edges. Repair leaves the orange cloth as it is.'
          : 'Lock a collar or a waistband, and repair leaves its shape and weights as they are.'}
      </p>
      {regions.length > 1 && (
        <Select
          aria-label="Region"
          options={regions.map((_, at) => ({ id: String(at), label: `Region ${at + 1}` }))}
          value={String(index)}
          onChange={(id) => setWanted(Number(id))}
        />
      )}
      {limits}
      <Button icon={Plus} isDisabled={!part} onPress={add}>
        Add region
      </Button>
      {band && (
        <Button icon={Trash2} onPress={() => setRegions(regions.toSpliced(index, 1))}>
          Remove region
        </Button>
      )}
    </ToolCard>
  )
  return { band, card, handles }
}
