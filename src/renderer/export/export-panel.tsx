import { FolderOpen, Package, Play } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Button as AriaButton } from 'react-aria-components'
import type { ExportedFile } from '../../shared/api/viewport'
import { useLoaded } from '../api/use-loaded'
import { useConfigEditor } from '../config-editor/store'
import type { GarmentProps } from '../shell/define-plugin'
import { runGarments, useActivity } from '../state/runs'
import { shellClient, useGarmentStatus } from '../state/workspace'
import { Button, IconButton } from '../ui/button'
import { formatBytes } from '../ui/format'
import { Busy, EmptyState, Notice, ProblemNotice } from '../ui/states'
import { showError } from '../ui/toasts'
import { viewportClient } from '../viewport/store'
import { ExportOptions } from './export-options'
import { FilePreview } from './file-preview'
import './export.css'

const KIND_NAMES: Record<ExportedFile['kind'], string> = {
  garment: 'The garment',
  lod: 'Level of detail',
  body: 'Body without covered skin',
  mask: 'List of the covered faces',
}

/** What the game gets: the files of the latest export, each in 3D, and the choices that add to them. */
export function ExportPanel({ garment }: GarmentProps): ReactNode {
  if (garment.state !== 'base' && garment.state !== 'broken') return <Exports garment={garment} />
  return (
    <EmptyState icon={Package} title="Nothing to export">
      {garment.state === 'base' ? 'Choose a garment that extends this config.' : 'Mend the config first.'}
    </EmptyState>
  )
}

function Exports({ garment }: GarmentProps): ReactNode {
  const { configPath, revision } = garment
  const { value: outline, problem } = useLoaded(() => viewportClient.outline({ configPath }), configPath, revision)
  const [wanted, setWanted] = useState<string>()
  const files = outline?.exports ?? []
  const shown = files.find(({ name }) => name === wanted) ?? files.at(0)
  return (
    <div className="export-panel">
      <div className="scroll stack padded">
        {problem && <ProblemNotice problem={problem} />}
        <ul aria-label="Exported files">
          {files.map((file) => (
            <FileRow key={file.name} file={file} isShown={file === shown} onShow={() => setWanted(file.name)} />
          ))}
        </ul>
        <ExportOptions />
        {files.length > 0 && <Staleness garment={garment} />}
      </div>
      {outline && shown && <FilePreview key={configPath} configPath={configPath} outline={outline} file={shown} />}
      {outline && !shown && (
        <EmptyState icon={Package} title="Nothing has been exported" actions={<RunButton garment={garment} />}>
          A run writes a GLB for each slot. Deep QC does so only once its gates pass.
        </EmptyState>
      )}
      {!outline && !problem && <Busy />}
    </div>
  )
}

function RunButton({ garment }: GarmentProps): ReactNode {
  const isRunning = useActivity(garment.configPath) !== undefined
  const run = (): unknown => runGarments({ configPaths: [garment.configPath], qc: 'deep' }).catch(showError)
  return (
    <Button icon={Play} isPending={isRunning} onPress={run}>
      Check and export
    </Button>
  )
}

function Staleness({ garment }: GarmentProps): ReactNode {
  const isDirty = useConfigEditor((editor) => editor.isDirty)
  const step = useGarmentStatus(garment).value?.steps.find(({ id }) => id === 'export')
  const isCurrent = !step || step.state === 'passed' || garment.state === 'signed-off'
  if (isCurrent && !isDirty) return null
  return (
    <Notice tone="warn" title="These files are out of date">
      {garment.state === 'failing' && <p className="muted">{garment.detail}</p>}
      <div className="row">
        <RunButton garment={garment} />
      </div>
    </Notice>
  )
}

function FileRow({ file, isShown, onShow }: { file: ExportedFile; isShown: boolean; onShow(): void }): ReactNode {
  const { name, path, kind, bytes } = file
  return (
    <li className="export-file row">
      <AriaButton className="grow" aria-pressed={isShown} onPress={onShow}>
        <p className="ellipsis" title={path}>
          {name}
        </p>
        <p className="ellipsis muted small">
          {KIND_NAMES[kind]}, {formatBytes(bytes)}
        </p>
      </AriaButton>
      <IconButton icon={FolderOpen} label={`Show ${name} in its folder`} onPress={() => shellClient.reveal({ path })} />
    </li>
  )
}
