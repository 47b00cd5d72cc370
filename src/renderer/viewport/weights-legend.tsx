import type { ReactNode } from 'react'
import type { ViewModel } from '../../shared/api/viewport'
import { useConfigEditor } from '../config-editor/store'
import { Checkbox, Select } from '../ui/fields'
import { applyEdits } from './edits'
import { Ramp } from './overlays'
import { WEIGHT_RAMP } from './ramps'
import { useView } from './store'

const ALL_BONES = '*'

export function WeightsLegend({ bones = [], bone }: Pick<ViewModel, 'bones'> & { bone?: string }): ReactNode {
  return (
    <div className="view-chip view-legend stack">
      {bone && <Exclusions bone={bone} />}
      {bone && <Ramp colors={WEIGHT_RAMP} from="0" to="1" />}
      <Select
        aria-label="Bone"
        options={[{ id: ALL_BONES, label: 'All bones' }, ...bones.map(({ name }) => ({ id: name, label: name }))]}
        value={bone ?? ALL_BONES}
        onChange={(name) => useView.setState({ bone: name })}
      />
    </div>
  )
}

/** Keeps the bone on show from moving a part, from the next run on. */
function Exclusions({ bone }: { bone: string }): ReactNode {
  const parts = Object.entries(useConfigEditor((editor) => editor.config?.parts) ?? {})
  return parts.map(([name, { exclude_bones: excluded }]) => {
    function exclude(isOn: boolean): void {
      const bones = isOn ? [...excluded, bone] : excluded.filter((other) => other !== bone)
      applyEdits([{ path: ['parts', name, 'exclude_bones'], value: bones.length > 0 ? bones : undefined }])
    }
    return (
      <Checkbox key={name} isSelected={excluded.includes(bone)} onChange={exclude}>
        {parts.length > 1 ? `Exclude from ${name}` : 'Exclude this bone'}
      </Checkbox>
    )
  })
}
