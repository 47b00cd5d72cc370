import { Ruler, Save } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { drapeCheckApi } from '../../shared/api/drape-check'
import { drapeCheckSchema } from '../../shared/config/drape-check'
import { clientOf } from '../api/client'
import { useLoaded } from '../api/use-loaded'
import { save, useConfigEditor } from '../config-editor/store'
import type { GarmentProps } from '../shell/define-plugin'
import { Button, Segmented } from '../ui/button'
import { fileName } from '../ui/format'
import { Busy, EmptyState, ProblemNotice } from '../ui/states'
import { showError } from '../ui/toasts'
import { BandTable } from './band-table'
import { Eyedropper } from './eyedropper'
import { addColor, MaskControls } from './mask-controls'
import './drape-check.css'

const client = clientOf(drapeCheckApi)
const DEFAULTS = drapeCheckSchema.parse({})
const VIEWS = [
  { id: 'snapshot', label: 'Snapshot' },
  { id: 'mask', label: 'Mask' },
  { id: 'overlay', label: 'Edges' },
] as const

export default function DrapeCheckPanel({ garment: { configPath, revision } }: GarmentProps): ReactNode {
  const expect = useConfigEditor((editor) => editor.config?.expect)
  const isDirty = useConfigEditor((editor) => editor.isDirty)
  const [view, setView] = useState<(typeof VIEWS)[number]['id']>('overlay')
  const [isPicking, setPicking] = useState(false)
  const { bands = {}, drape = DEFAULTS } = expect ?? {}
  const { value: preview, problem } = useLoaded(
    () => client.preview({ configPath, bands, drape }),
    configPath,
    JSON.stringify([revision, bands, drape]),
  )
  if (problem)
    return (
      <div className="padded">
        <ProblemNotice problem={problem} />
      </div>
    )
  if (preview === undefined) return <Busy />
  if (preview === null)
    return (
      <EmptyState icon={Ruler} title="No snapshot to measure">
        Drape a pattern, or choose a front view as the Snapshot under Checks in the Config tab. You can then check here
        that hems and waistbands sit at the right heights.
      </EmptyState>
    )

  const { snapshot, reading } = preview
  const shown = isPicking || view === 'snapshot' ? snapshot : (reading?.[view] ?? snapshot)
  function pick(color: number[]): void {
    addColor(drape.mask, color)
    setPicking(false)
    setView('mask')
  }
  return (
    <div className="fill">
      <div className="toolbar">
        <Segmented label="Picture" options={VIEWS} value={isPicking ? 'snapshot' : view} onChange={setView} />
        <span className="muted ellipsis grow" role="status">
          {isPicking ? 'Click the cloth, or use the arrow keys and Enter. Esc cancels.' : fileName(preview.path)}
        </span>
        {isDirty && (
          <Button icon={Save} onPress={() => save().catch(showError)}>
            Save
          </Button>
        )}
      </div>
      <div className="drape-check">
        <Eyedropper bytes={shown} isPicking={isPicking} onPick={pick} onCancel={() => setPicking(false)} />
        <div className="drape-check-side stack padded">
          <MaskControls mask={drape.mask} isPicking={isPicking} onPicking={setPicking} />
          {preview.problem && <ProblemNotice tone="warn" problem={{ ...preview.problem, file: undefined }} />}
          {reading && !preview.problem && <BandTable {...reading} />}
        </div>
      </div>
    </div>
  )
}
