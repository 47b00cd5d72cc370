import { Gamepad2, Play } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { GameView } from '../../shared/api/game'
import type { StageId } from '../../shared/reports'
import { useAction } from '../api/use-action'
import { useLoaded } from '../api/use-loaded'
import type { GarmentProps } from '../shell/define-plugin'
import { runGarments, useActivity } from '../state/runs'
import { settingsClient } from '../state/settings'
import { useGarmentStatus } from '../state/workspace'
import { useTool } from '../tools/store'
import { Button, CopyButton } from '../ui/button'
import { Dialog, showDialog } from '../ui/dialog'
import { Fold } from '../ui/fold'
import { fileName, inPlainWords } from '../ui/format'
import { Busy, EmptyState, Notice, ProblemNotice } from '../ui/states'
import { AddonSection } from './addon-section'
import { gameClient } from './client'
import { Frames } from './frames'
import { StageSection } from './stage-section'
import './game.css'

export default function GamePanel({ garment }: GarmentProps): ReactNode {
  const { configPath, revision } = garment
  const game = useTool('game')?.path
  const godot = useTool('godot')?.path
  const [installs, setInstalls] = useState(0)
  const { value: view, problem } = useLoaded(
    () => gameClient.view({ configPath }),
    configPath,
    `${revision} ${game} ${godot} ${installs}`,
  )
  const steps = useGarmentStatus(garment).value?.steps ?? []
  const isBusy = useActivity(configPath) !== undefined
  // Deep QC's frames are the ones that a sign-off asks for. A failed gate need not keep a garment out of the game.
  const run = useAction((to: StageId, configPaths: string[] = [configPath]) =>
    runGarments({ configPaths, to, qc: 'deep', gateStop: false }),
  )
  if (problem)
    return (
      <EmptyState icon={Gamepad2} title="Nothing to send to the game">
        {inPlainWords(`${problem.message} ${problem.fix ?? ''}`)}
      </EmptyState>
    )
  if (!view) return <Busy />
  const { gameDir, hasImportScript, camera, addon, members, reports } = view
  const verifySet = (): void =>
    run.start(
      'verify',
      members.map((member) => member.configPath),
    )
  const canRun = Boolean(gameDir) && !isBusy
  return (
    <div className="fill">
      <div className="toolbar">
        <span className="grow ellipsis muted" title={gameDir}>
          {gameDir ? fileName(gameDir) : 'No game chosen'}
        </span>
        <Button variant="primary" icon={Play} isDisabled={!canRun} onPress={verifySet}>
          {members.length > 1 ? 'Send the set to the game' : 'Send to the game'}
        </Button>
      </div>
      <div className="scroll game-stages">
        {run.problem && <ProblemNotice problem={run.problem} />}
        {!gameDir && (
          <Notice title="Where is your game?">
            <p className="muted">Choose the folder that holds project.godot.</p>
            <div className="row">
              <Button onPress={() => settingsClient.chooseTool({ tool: 'game' })}>Choose…</Button>
            </div>
          </Notice>
        )}
        {addon && <AddonSection {...{ configPath, addon, isBusy }} onInstalled={() => setInstalls(installs + 1)} />}
        <StageSection
          stage="register"
          gate="g8"
          steps={steps}
          report={reports.g8}
          shownElsewhere={'guesses' in view.registration ? view.registration.guesses : []}
          isDisabled={isBusy}
          onRun={() => run.start('register')}
        >
          <Registration registration={view.registration} />
        </StageSection>
        <StageSection
          stage="import"
          gate="g7"
          steps={steps}
          report={reports.g7}
          isDisabled={!canRun}
          onRun={() => run.start('import')}
        >
          {gameDir && (
            <div className="row">
              <p className="muted grow">
                {hasImportScript ? "With the game's own script." : 'With Godot, in the background.'}
              </p>
              <Button
                isDisabled={!canRun}
                onPress={() => showDialog((close) => <DryRun configPath={configPath} onClose={close} />)}
              >
                Dry run…
              </Button>
            </div>
          )}
        </StageSection>
        <StageSection stage="verify" gate="g6" steps={steps} report={reports.g6} isDisabled={!canRun} onRun={verifySet}>
          {members.length > 1 && (
            <p className="muted">{`The set ${view.set} is worn together: ${members.map(({ name }) => name).join(', ')}.`}</p>
          )}
          {camera?.kind === 'test-bed' && <p className="muted">In Godot, with the add-on's test bed.</p>}
          {camera?.kind === 'rasteriser' && (
            <Notice tone="warn" title="Not in the engine">
              <p>{inPlainWords(camera.why ?? '')}</p>
              <p>
                Until then Garment Studio draws the frames itself, and faults that only the engine has will not show.
              </p>
            </Notice>
          )}
          <Frames
            configPath={configPath}
            view={view}
            isStale={isBusy || (!view.isUnjudged && steps.some(({ id, state }) => id === 'g6' && state === 'stale'))}
          />
        </StageSection>
      </div>
    </div>
  )
}

function Registration({ registration }: Pick<GameView, 'registration'>): ReactNode {
  if ('problem' in registration) return <ProblemNotice problem={registration.problem} />
  const { text, note, guesses } = registration
  const code = (
    <div className="game-code">
      <pre className="mono selectable">{text.trimEnd()}</pre>
    </div>
  )
  if (note)
    return (
      <>
        <Notice tone="warn" title="The export folder is outside the game">
          Export into a folder of the game's project, and the lines for its catalogue will appear here.
        </Notice>
        <Fold title="Show the unfinished lines">{code}</Fold>
      </>
    )
  return (
    <>
      {guesses.length > 0 && (
        <Notice tone="warn" title="Partly a guess">
          The game's catalogue does not explain all of these lines. Check them before you paste them.
        </Notice>
      )}
      <div className="row">
        <p className="muted grow">C# to paste into the game's catalogue.</p>
        <CopyButton label="Copy the C#" text={() => text} />
      </div>
      <Fold title="Show the lines">{code}</Fold>
    </>
  )
}

function DryRun({ configPath, onClose }: { configPath: string; onClose(): void }): ReactNode {
  const { value, problem } = useLoaded(() => gameClient.previewImport({ configPath }), configPath)
  return (
    <Dialog title="What import would delete" width={720} onClose={onClose}>
      <p className="muted">Godot imports a file afresh once its cache entries are gone. Nothing has been changed.</p>
      {problem && <ProblemNotice problem={problem} />}
      {!value && !problem && <Busy />}
      {value && (
        <div className="game-code">
          <pre className="mono selectable">{value.join('\n')}</pre>
        </div>
      )}
    </Dialog>
  )
}
