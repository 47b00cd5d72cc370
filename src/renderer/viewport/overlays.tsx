/** What is laid over the 3D picture. */
import { LoaderCircle } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ViewModel, ViewStage } from '../../shared/api/viewport'
import { counted } from '../../shared/counted'
import type { Vec3 } from '../../shared/model'
import { Select } from '../ui/fields'
import { Handle } from './handle'
import { cssColor, DEEPEST_MM, DEPTH_RAMP, HIDDEN_CONTACT } from './ramps'
import { compareWith } from './store'
import { STAGE_NAMES, stageOptions } from './view-toolbar'

export function Ramp({ colors, from, to }: { colors: Vec3[]; from: string; to: string }): ReactNode {
  return (
    <div className="row numeric">
      {from}
      <i className="ramp" style={{ background: `linear-gradient(to right, ${colors.map(cssColor).join()})` }} />
      {to}
    </div>
  )
}

export function DepthLegend(): ReactNode {
  return (
    <div className="view-chip view-legend stack">
      <Ramp colors={DEPTH_RAMP} from="0" to={`${DEEPEST_MM} mm`} />
      <div className="row">
        <i className="swatch" style={{ background: cssColor(HIDDEN_CONTACT) }} />
        Inside, but hidden
      </div>
    </div>
  )
}

interface ViewStatusProps {
  model?: ViewModel
  isBusy: boolean
  /** Said while there is no model. */
  children?: ReactNode
}

export function ViewStatus({ model, isBusy, children }: ViewStatusProps): ReactNode {
  const triangles = model?.meshes.reduce((sum, mesh) => sum + mesh.indices.length / 3, 0)
  return (
    <span className="view-status row muted small numeric">
      {isBusy && <LoaderCircle className="spin busy" />}
      {triangles === undefined ? children : counted(triangles, 'triangle')}
    </span>
  )
}

interface DividerProps {
  stages: ViewStage[]
  before: ViewStage
  after: ViewStage
  split: number
  width: number
  onChange(split: number): void
}

/** The line between the two stages that are being compared. */
export function Divider({ stages, before, after, split, width, onChange }: DividerProps): ReactNode {
  return (
    <>
      <Handle
        label="Divider between before and after"
        className="view-divider"
        style={{ left: `${split * 100}%` }}
        value={split}
        range={[0.02, 0.98]}
        step={0.04}
        pixelsPerUnit={[width, 0]}
        onChange={onChange}
      />
      <Select
        aria-label="Stage to compare with"
        className="view-before"
        options={stageOptions(stages.filter((stage) => stage !== after))}
        value={before}
        onChange={compareWith}
      />
      <span className="view-chip view-after">{STAGE_NAMES[after]}</span>
    </>
  )
}
