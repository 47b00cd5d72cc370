import { Play, Scissors, ZoomIn } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { PatternPreview } from '../../shared/api/pattern'
import { isObject, withoutNulls } from '../../shared/config/json'
import { backendOf } from '../../shared/config/md'
import { withRemoval } from '../../shared/config/origin'
import { counted } from '../../shared/counted'
import { useAction } from '../api/use-action'
import { useLoaded } from '../api/use-loaded'
import { change, useConfigEditor } from '../config-editor/store'
import { type GarmentProps, showPanel } from '../shell/define-plugin'
import { runGarments, useActivity } from '../state/runs'
import { Button, IconToggle } from '../ui/button'
import { Select } from '../ui/fields'
import { Busy, EmptyState, Notice, ProblemNotice } from '../ui/states'
import { patternClient } from './client'
import { PatternForm } from './pattern-form'
import { chooseKind, kindOf, PATTERN_KINDS, type PatternKind } from './pattern-kind'
import './pattern.css'

const SHOWN_FAULTS = 3

export function PatternPanel({ garment }: GarmentProps): ReactNode {
  const { layers, saved, configPath } = useConfigEditor()
  if (!saved || configPath !== garment.configPath) return <Busy />
  if (!layers)
    return (
      <EmptyState icon={Scissors} title="The config cannot be read">
        The pattern comes back as soon as its text is mended.
      </EmptyState>
    )
  const { md, source } = withoutNulls(layers.merged)
  const kind = kindOf(md)
  if (kind && isObject(md))
    return <Drafting garment={garment} kind={kind} usesMd={backendOf(md) === 'md'} hasSource={Boolean(source)} />
  const isStudios = isObject(md) && md.panels !== undefined
  const picker = (
    <Select
      aria-label="Start from"
      placeholder="Start from…"
      options={PATTERN_KINDS}
      value={undefined}
      onChange={chooseKind}
    />
  )
  return (
    <EmptyState
      icon={Scissors}
      title={isStudios ? "A studio's own pattern" : 'No sewing pattern'}
      actions={!isStudios && picker}
    >
      {isStudios
        ? "This pattern is for the studio's own script, so it is not drawn here."
        : 'A template is sized from the body and draped on it.'}
    </EmptyState>
  )
}

interface DraftingProps extends GarmentProps {
  kind: PatternKind
  usesMd: boolean
  hasSource: boolean
}

function Drafting({ garment: { configPath, revision }, kind, usesMd, hasSource }: DraftingProps): ReactNode {
  // The editor resolves its text once typing pauses, which also paces the drafting.
  const resolved = useConfigEditor((state) => state.resolved?.text)
  const preview = (): Promise<PatternPreview> =>
    patternClient.preview({ configPath, text: useConfigEditor.getState().text })
  const { value, problem, isLoading } = useLoaded(preview, configPath, `${revision} ${resolved}`)
  const [isZoomed, setZoomed] = useState(false)
  const activity = useActivity(configPath)
  const drape = useAction(async () => {
    if (!usesMd) showPanel('viewport')
    await runGarments({ configPaths: [configPath], from: 'draft', to: 'publish' })
  })
  const { drawing, faults = problem ? [problem] : [], defaults = {} } = value ?? {}
  return (
    <div className="pattern-panel" aria-busy={isLoading}>
      <PatternForm {...{ kind, usesMd, defaults }} />
      <div className="pattern-side">
        <div className="toolbar">
          <span className="grow ellipsis muted numeric">{drawing && summaryOf(drawing)}</span>
          <IconToggle icon={ZoomIn} label="Zoom in" isSelected={isZoomed} onChange={setZoomed} />
          <Button
            variant="primary"
            icon={Play}
            isPending={Boolean(activity)}
            isDisabled={faults.length > 0}
            onPress={() => drape.start()}
          >
            {usesMd ? 'Drape in MD' : 'Drape'}
          </Button>
        </div>
        <div className="stack pattern-notices">
          {drape.problem && <ProblemNotice problem={drape.problem} />}
          {hasSource && <SourceNotice />}
          {faults.slice(0, SHOWN_FAULTS).map((fault) => (
            <ProblemNotice key={`${fault.place} ${fault.message}`} problem={fault} />
          ))}
        </div>
        <div className="scroll pattern-sheet" data-zoomed={isZoomed} tabIndex={isZoomed ? 0 : undefined}>
          {drawing && (
            <img
              alt="The pattern's panels"
              src={`data:image/svg+xml,${encodeURIComponent(drawing.svg)}`}
              draggable={false}
            />
          )}
          {!value && !problem && <Busy label="Measuring the body…" />}
        </div>
      </div>
    </div>
  )
}

function summaryOf({ panels, seams, triangles }: NonNullable<PatternPreview['drawing']>): string {
  const rounded = Number(triangles.toPrecision(2))
  return `${counted(panels, 'panel')}, ${counted(seams, 'seam')}, about ${counted(rounded, 'triangle')}`
}

/** The old mesh's alignment goes with it: a drape is already on the body. */
function SourceNotice(): ReactNode {
  const dropSource = (): void =>
    change((text, layers) => withRemoval(withRemoval(text, layers, ['source']), layers, ['align']))
  return (
    <Notice tone="warn" actions={<Button onPress={dropSource}>Use the drape</Button>}>
      Runs read the config's source mesh, not this pattern's drape.
    </Notice>
  )
}
