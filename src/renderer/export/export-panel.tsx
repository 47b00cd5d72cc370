import { FolderOpen, Package, Play } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Button as AriaButton } from 'react-aria-components'
import { type Saving, savingsApi } from '../../shared/api/savings'
import { counted } from '../../shared/counted'
import { checksText, SHIPPED_WORDS, type Shipped, type ShippedFile } from '../../shared/shipped'
import { clientOf } from '../api/client'
import { useLoaded } from '../api/use-loaded'
import { useConfigEditor } from '../config-editor/store'
import { ChangeList } from '../garments/changes'
import type { GarmentProps } from '../shell/define-plugin'
import { runGarments, useActivity } from '../state/runs'
import { shellClient, useGarmentStatus } from '../state/workspace'
import { Button, IconButton } from '../ui/button'
import { Fold } from '../ui/fold'
import { formatBytes, formatTime, inPlainWords } from '../ui/format'
import { Badge, Busy, EmptyState, Notice, ProblemNotice } from '../ui/states'
import { showError } from '../ui/toasts'
import { ExportOptions } from './export-options'
import { FilePreview } from './file-preview'
import './export.css'

const savingsClient = clientOf(savingsApi)

const KIND_NAMES: Record<ShippedFile['kind'], string> = {
  garment: 'The garment',
  lod: 'Level of detail',
  body: 'Trimmed body',
  mask: 'Hidden faces',
  other: 'Goes with the garment',
}

/** What the game gets: the files in the output folder, each in 3D, and the choices that add to them. */
export function ExportPanel({ garment }: GarmentProps): ReactNode {
  if (garment.state !== 'base' && garment.state !== 'broken') return <Exports garment={garment} />
  return (
    <EmptyState icon={Package} title="Nothing to export">
      {garment.state === 'base' ? 'Choose one of its variants.' : 'Mend the config first.'}
    </EmptyState>
  )
}

function Exports({ garment }: GarmentProps): ReactNode {
  const { value: status, problem } = useGarmentStatus(garment)
  const [wanted, setWanted] = useState<string>()
  const shipped = status?.shipped
  const files = shipped?.files.filter(({ state }) => state !== 'missing') ?? []
  const { configPath, revision } = garment
  const savings = useLoaded(() => savingsClient.ofExports({ configPath }), configPath, revision).value
  const shown = files.find(({ name }) => name === wanted) ?? files.at(0)
  // A file that is no mesh shows the mesh that it goes with.
  const meshKind = shown?.kind === 'mask' ? 'body' : shown?.kind === 'other' ? 'garment' : undefined
  const mesh = meshKind ? files.find(({ kind }) => kind === meshKind) : shown
  return (
    <div className="export-panel">
      <div className="scroll stack padded">
        {problem && <ProblemNotice problem={problem} />}
        {status && !status.runsScripts && <ExportOptions />}
        {files.length > 0 && <h3 className="eyebrow">What the game gets</h3>}
        <ul aria-label="Exported files">
          {files.map((file) => (
            <FileRow
              key={file.path}
              file={file}
              saving={savings?.[file.name]}
              isShown={file === shown}
              onShow={() => setWanted(file.name)}
            />
          ))}
        </ul>
        {shown && (
          <Fold title="How this file was checked">
            <p className="muted selectable">
              {inPlainWords(checksText(shown))}.{shown.run && ` Exported ${formatTime(shown.run.startedAt)}.`}
            </p>
          </Fold>
        )}
        {shipped && files.length > 0 && <NotCurrent garment={garment} shipped={shipped} />}
      </div>
      {mesh && <FilePreview key={garment.configPath} garment={garment} file={mesh} />}
      {shipped && !shown && (
        <EmptyState
          icon={Package}
          title={garment.state === 'unexported' ? 'Not exported yet' : 'Nothing has been exported'}
          actions={<RunButton garment={garment} />}
        >
          {garment.state === 'unexported'
            ? 'The garment has passed, and its files wait in the work folder.'
            : 'A run writes a GLB for each slot. Deep QC does so only once its checks pass.'}
        </EmptyState>
      )}
      {!status && !problem && <Busy />}
    </div>
  )
}

/** A garment that has passed needs only its files put in place. */
function RunButton({ garment: { configPath, state } }: GarmentProps): ReactNode {
  const isRunning = useActivity(configPath) !== undefined
  const isDirty = useConfigEditor((editor) => editor.isDirty)
  const isMade = state === 'unexported' && !isDirty
  const run = (): unknown =>
    runGarments({ configPaths: [configPath], ...(isMade ? { from: 'census' } : { qc: 'deep' }) }).catch(showError)
  return (
    <Button icon={Play} isPending={isRunning} onPress={run}>
      {isMade ? 'Export now' : 'Check and export'}
    </Button>
  )
}

function NotCurrent({ garment, shipped }: GarmentProps & { shipped: Shipped }): ReactNode {
  const isDirty = useConfigEditor((editor) => editor.isDirty)
  const why = isDirty ? 'You have unsaved changes.' : shipped.whyNotCurrent
  if (!why) return null
  const isWaiting = garment.state === 'unexported' && !isDirty
  return (
    <Notice tone="warn" title={isWaiting ? 'Not exported yet' : 'These files are out of date'}>
      {garment.state === 'stale' && !isDirty ? (
        <ChangeList garment={garment} />
      ) : (
        <p className="muted">{inPlainWords(why)}</p>
      )}
      {garment.state === 'failing' && <p className="muted">{inPlainWords(garment.detail)}</p>}
      <div className="row wrap">
        <RunButton garment={garment} />
        {shipped.waitingIn && garment.state === 'failing' && (
          <Button
            variant="quiet"
            icon={FolderOpen}
            onPress={() => shellClient.reveal({ path: shipped.waitingIn ?? '' })}
          >
            Show the new files
          </Button>
        )}
      </div>
    </Notice>
  )
}

/** What a lighter file saves, such as "Saves 1,500 of 3,000 triangles (50%)". */
function savingText({ triangles, fullTriangles }: Saving): string {
  const saved = fullTriangles - triangles
  return `Saves ${saved.toLocaleString('en')} of ${counted(fullTriangles, 'triangle')} (${Math.round((100 * saved) / fullTriangles)}%)`
}

interface FileRowProps {
  file: ShippedFile
  saving?: Saving
  isShown: boolean
  onShow(): void
}

function FileRow({ file, saving, isShown, onShow }: FileRowProps): ReactNode {
  const { name, path, kind, bytes, state, isSigned, checks } = file
  const hasFailed = Object.values(checks?.gates ?? {}).includes('failed')
  return (
    <li className="export-file row">
      <AriaButton className="grow" aria-pressed={isShown} onPress={onShow}>
        <div className="row wrap">
          <strong className="grow ellipsis">{KIND_NAMES[kind]}</strong>
          <Badge tone={state === 'current' ? 'neutral' : 'warn'}>{SHIPPED_WORDS[state]}</Badge>
          {isSigned && <Badge tone="accent">As signed off</Badge>}
          {hasFailed && <Badge tone="bad">Failed a check</Badge>}
        </div>
        {saving && <p>{savingText(saving)}</p>}
        <p className="ellipsis muted small" title={path}>
          {name}, {formatBytes(bytes)}
        </p>
      </AriaButton>
      <IconButton icon={FolderOpen} label={`Show ${name} in its folder`} onPress={() => shellClient.reveal({ path })} />
    </li>
  )
}
