import { Undo2 } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ViewModel } from '../../shared/api/viewport'
import { boneName, distinctNames } from '../../shared/plain-names'
import { useConfigEditor } from '../config-editor/store'
import { IconButton } from '../ui/button'
import { Checkbox, Select } from '../ui/fields'
import { applyEdits } from './edits'
import { Ramp } from './overlays'
import { WEIGHT_RAMP } from './ramps'
import { useView } from './store'

const ALL_BONES = '*'

export function WeightsLegend({ bones = [], bone }: Pick<ViewModel, 'bones'> & { bone?: string }): ReactNode {
  const names = distinctNames(
    bones.map(({ name }) => name),
    boneName,
  )
  return (
    <div className="view-chip view-legend stack">
      <ExcludedBones />
      {bone && <Exclusions bone={bone} />}
      {bone && <Ramp colors={WEIGHT_RAMP} from="0" to="1" />}
      <Select
        aria-label="Bone"
        options={[{ id: ALL_BONES, label: 'All bones' }, ...[...names].map(([id, label]) => ({ id, label }))]}
        value={bone ?? ALL_BONES}
        onChange={(name) => useView.setState({ bone: name })}
      />
    </div>
  )
}

function setExcluded(part: string, bones: string[]): void {
  applyEdits([{ path: ['parts', part, 'exclude_bones'], value: bones.length > 0 ? bones : undefined }])
}

/** After a run an excluded bone moves nothing, and so is no longer among the bones to choose from. */
function ExcludedBones(): ReactNode {
  const parts = Object.entries(useConfigEditor((editor) => editor.config?.parts) ?? {})
  const rows = parts.flatMap(([part, { exclude_bones: excluded }]) =>
    [...new Set(excluded)].map((bone) => {
      // An entry with a wildcard stands for many bones.
      const name = /[*?]/.test(bone) ? bone : boneName(bone)
      const label = parts.length > 1 ? `${name}, from ${part}` : name
      const others = excluded.filter((other) => other !== bone)
      return (
        <li key={`${part} ${bone}`} className="row">
          <span className="grow ellipsis" title={label}>
            {label}
          </span>
          <IconButton icon={Undo2} label={`Bring back ${label}`} onPress={() => setExcluded(part, others)} />
        </li>
      )
    }),
  )
  return (
    rows.length > 0 && (
      <div>
        <span className="eyebrow">Excluded</span>
        <ul className="excluded-bones" aria-label="Excluded bones">
          {rows}
        </ul>
      </div>
    )
  )
}

/** Keeps the bone on show from moving a part, from the next run on. */
function Exclusions({ bone }: { bone: string }): ReactNode {
  const parts = Object.entries(useConfigEditor((editor) => editor.config?.parts) ?? {})
  return parts.map(([name, { exclude_bones: excluded }]) => {
    const exclude = (isOn: boolean): void =>
      setExcluded(name, isOn ? [...excluded, bone] : excluded.filter((other) => other !== bone))
    return (
      <Checkbox key={name} isSelected={excluded.includes(bone)} onChange={exclude}>
        {parts.length > 1 ? `Exclude from ${name}` : 'Exclude this bone'}
      </Checkbox>
    )
  })
}
