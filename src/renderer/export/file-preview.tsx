import { Grid3x3 } from 'lucide-react'
import { type ReactNode, useMemo, useState } from 'react'
import type { ExportedFile, ViewOutline } from '../../shared/api/viewport'
import { useLoaded } from '../api/use-loaded'
import { IconToggle } from '../ui/button'
import { ProblemNotice } from '../ui/states'
import { framing } from '../viewport/orbit'
import { ViewStatus } from '../viewport/overlays'
import { SceneView } from '../viewport/scene-view'
import { viewportClient } from '../viewport/store'

interface FilePreviewProps {
  configPath: string
  outline: ViewOutline
  file: ExportedFile
}

/** An exported GLB, read back: a garment on the body, or a trimmed body alone, which also stands for its mask. */
export function FilePreview({ configPath, outline, file }: FilePreviewProps): ReactNode {
  const { name, kind, version } = (file.kind === 'mask' && outline.exports.find(({ kind }) => kind === 'body')) || file
  const [wireframe, setWireframe] = useState(false)
  const body = useLoaded(() => viewportClient.body({ configPath }), 'body', outline.bodyVersion)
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
