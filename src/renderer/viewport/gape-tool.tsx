import { Plus, Trash2 } from 'lucide-react'
import { useMemo } from 'react'
import type { ViewBounds } from '../../shared/api/viewport'
import { facingOf } from '../../shared/config/facing'
import type { GapeConfig } from '../../shared/config/penetration'
import { useConfigEditor } from '../config-editor/store'
import { Button } from '../ui/button'
import { addGapeBand } from './add-gape-band'
import { type BandTool, firstHeights, useBandEditor } from './band-editor'
import { applyEdits } from './edits'
import { useView } from './store'
import { ToolCard } from './tool-card'

/** Dragging a gape band's edges on the body. */
export function useGapeTool(garmentBounds: ViewBounds | undefined): BandTool {
  const tool = useView((view) => (view.tool?.kind === 'gape' ? view.tool : undefined))
  const config = useConfigEditor((editor) => (tool ? editor.config : undefined))
  const gape = config?.expect.penetration?.gape ?? {}
  const names = [...new Set([...Object.keys(gape), ...Object.keys(config?.parts ?? {})])]
  const part = names.find((name) => name === tool?.part) ?? names[0]
  const saved: GapeConfig | undefined = gape[part]
  const path = ['expect', 'penetration', 'gape', part]
  const { bounds, limits, handles } = useBandEditor(path, saved)
  const band = useMemo(() => {
    const direction = saved && facingOf(saved)
    return bounds && { ...bounds, facing: direction && { direction, leastCosine: saved.facing_min } }
  }, [bounds, saved])
  if (!tool) return {}

  const add = (): unknown => addGapeBand(part, firstHeights(garmentBounds))
  const card = (
    <ToolCard title="Gape band" parts={names} part={part}>
      <p className="muted small">
        {saved
          ? 'Drag its edges. The orange skin must stay covered in motion.'
          : 'A band marks skin that must stay covered in motion.'}
      </p>
      {limits}
      {saved ? (
        <Button icon={Trash2} onPress={() => applyEdits([{ path, value: undefined }])}>
          Remove band
        </Button>
      ) : (
        <Button icon={Plus} isDisabled={!part} onPress={add}>
          Add band
        </Button>
      )}
    </ToolCard>
  )
  return { band, card, handles }
}
