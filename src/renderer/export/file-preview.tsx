import { Grid3x3 } from 'lucide-react'
import { type ReactNode, useMemo, useState } from 'react'
import type { ShippedFile } from '../../shared/shipped'
import { useLoaded } from '../api/use-loaded'
import type { GarmentProps } from '../shell/define-plugin'
import { IconToggle } from '../ui/button'
import { ProblemNotice } from '../ui/states'
import { framing } from '../viewport/orbit'
import { ViewStatus } from '../viewport/overlays'
import { SceneView } from '../viewport/scene-view'
import { viewportClient } from '../viewport/store'

/** An exported GLB, read back: a garment on the body, or a trimmed body alone. */
export function FilePreview({ garment: entry, file }: GarmentProps & { file: ShippedFile }): ReactNode {
  const { configPath, revision } = entry
  const { name, kind, version } = file
  const outline = useLoaded(() => viewportClient.outline({ configPath }), configPath, revision).value
  const [wireframe, setWireframe] = useState(false)
  const body = useLoaded(() => viewportClient.body({ configPath }), 'body', outline?.bodyVersion)
  const load = async () => ({ kind, model: await viewportClient.garment({ configPath, stage: 'export', file: name }) })
  const read = useLoaded(load, 'file', `${name} ${version}`)
  const goal = useMemo(() => body.value && framing(body.value.bounds), [body.value])
  const problem = read.problem ?? body.problem
  const garment = read.value?.model
  return (
    <SceneView content={{ garment, body: body.value, hideBody: read.value?.kind === 'body', wireframe }} goal={goal}>
      {() => (
        <>
          <div className="view-notes stack">
            <IconToggle icon={Grid3x3} label="Wireframe" isSelected={wireframe} onChange={setWireframe} />
            {problem && <ProblemNotice problem={problem} />}
          </div>
          <ViewStatus model={garment} isBusy={read.isLoading} />
        </>
      )}
    </SceneView>
  )
}
