import type { ReactNode } from 'react'
import type { Character } from '../../../shared/character'
import { boneName, distinctNames } from '../../../shared/plain-names'
import { RIGID, WEIGHTS_NAMES } from '../../../shared/plain-text'
import { useLoaded } from '../../api/use-loaded'
import { Select } from '../../ui/fields'
import { showError } from '../../ui/toasts'
import { viewportClient } from '../../viewport/store'
import { useConfigEditor } from '../store'
import type { ControlProps } from './inputs'
import { setField } from './use-key'

const WAYS = Object.entries(WEIGHTS_NAMES).map(([id, label]) => ({ id, label }))

function loadCharacter(): Promise<Character> {
  const { configPath = '', config } = useConfigEditor.getState()
  return viewportClient.character({ configPath, corrections: config?.character })
}

/** How a part follows the body. A part that is pinned starts on the hips, and has a second list for its bone. */
export function WeightsInput({ path, value, label, describedBy }: ControlProps): ReactNode {
  const bone = String(value).startsWith(RIGID) ? String(value).slice(RIGID.length) : undefined
  const pinTo = (name: string): void => setField(path, RIGID + name, false)
  async function pinToHips(): Promise<void> {
    const { configPath } = useConfigEditor.getState()
    const { bones, joints } = await loadCharacter()
    if (useConfigEditor.getState().configPath === configPath) pinTo(bones.hips?.name ?? joints[0])
  }
  function choose(way: string): void {
    if (way !== RIGID) setField(path, way, false)
    else if (bone === undefined) pinToHips().catch(showError)
  }
  return (
    <div className="stack">
      <Select
        aria-label={label}
        aria-describedby={describedBy}
        placeholder={String(value)}
        options={WAYS}
        value={bone === undefined ? String(value) : RIGID}
        onChange={choose}
      />
      {bone !== undefined && <BoneSelect bone={bone} onChange={pinTo} />}
    </div>
  )
}

function BoneSelect({ bone, onChange }: { bone: string; onChange(bone: string): void }): ReactNode {
  const configPath = useConfigEditor((state) => state.configPath ?? '')
  const body = useConfigEditor((state) => state.config?.body)
  const joints = useLoaded(loadCharacter, configPath, body).value?.joints ?? []
  const options = [...distinctNames([...new Set([...joints, bone])], boneName)].map(([id, label]) => ({ id, label }))
  return <Select aria-label="Pinned to" options={options} value={bone} onChange={onChange} />
}
