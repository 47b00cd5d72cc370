import { ChevronLeft, ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { InputError } from '../../shared/errors'
import { awaitsBlessing, type VerifyMetrics } from '../../shared/game'
import { clipName } from '../../shared/plain-names'
import { plainText } from '../../shared/plain-text'
import type { GateReport } from '../../shared/reports'
import { useLoaded } from '../api/use-loaded'
import { Button } from '../ui/button'
import { Dialog } from '../ui/dialog'
import { Picture } from '../ui/picture'
import { Badge, Busy, ProblemNotice } from '../ui/states'
import { gameClient } from './client'

interface FrameReviewProps {
  configPath: string
  captureId: string
  report: GateReport
  metrics: VerifyMetrics
  first: number
  onClose(): void
}

/** `female_Walk_at_33.3.png`, from our rasteriser, is "Walk at 33%". The game's own names only lose their extension. */
export function frameLabel(name: string): string {
  const stem = name.replace(/\.\w+$/, '')
  const [, clip, percent] = /^(?:fe)?male_(.+)_at_([\d.]+)$/.exec(stem) ?? []
  return clip ? `${clipName(clip)} at ${Math.round(Number(percent))}%` : stem
}

/** One frame at a time, large. Blessing opens up only once each has been on the screen. */
export function FrameReview({ configPath, captureId, report, metrics, first, onClose }: FrameReviewProps): ReactNode {
  const { frames, mode } = metrics.capture
  const [index, setIndex] = useState(first)
  const [seen, setSeen] = useState<ReadonlySet<string>>(new Set())
  const { name, picture } = frames[index]
  const { value, problem } = useLoaded(() => gameClient.frame({ configPath, captureId, name }), name)
  const failure = report.failures.find((one) => one.picture === picture)
  const step = (by: number): void => setIndex((index + by + frames.length) % frames.length)

  async function bless(): Promise<void> {
    const stopped = (await gameClient.bless({ configPath, captureId })).find((summary) => summary.problem)
    if (stopped?.problem) throw new InputError(stopped.problem)
  }
  const action = {
    label: mode === 'diff' ? 'Bless as the new baseline' : 'Bless as the baseline',
    isDisabled: seen.size < frames.length,
    run: bless,
  }
  return (
    <Dialog
      title={metrics.in_engine ? 'Frames from the game' : 'Frames drawn outside the engine'}
      width={mode === 'diff' ? 1400 : 860}
      onClose={onClose}
      action={awaitsBlessing(metrics.capture) || !report.pass ? action : undefined}
      buttons={<span className="muted numeric">{`You have seen ${seen.size} of ${frames.length}.`}</span>}
    >
      <div className="row">
        <strong className="ellipsis">{frameLabel(name)}</strong>
        {failure && <Badge tone="bad">Differs</Badge>}
        <span className="muted grow ellipsis selectable">{plainText(failure?.detail ?? '')}</span>
        <Button icon={ChevronLeft} onPress={() => step(-1)}>
          Previous
        </Button>
        <span className="numeric">{`${index + 1} / ${frames.length}`}</span>
        <Button autoFocus icon={ChevronRight} onPress={() => step(1)}>
          Next
        </Button>
      </div>
      <div className="game-review" data-compared={mode === 'diff' || undefined}>
        {problem && <ProblemNotice problem={problem} />}
        {!value && !problem && <Busy />}
        {value?.compared && <Shown title="Baseline" bytes={value.compared.baseline} />}
        {value && (
          <Shown
            key={name}
            title="Current"
            bytes={value.current}
            onLoad={() => setSeen((names) => new Set(names).add(name))}
          />
        )}
        {value?.compared && (
          <Shown
            title="Difference"
            note={`${(value.compared.changed * 100).toFixed(2)}% of the pixels`}
            bytes={value.compared.difference}
          />
        )}
      </div>
    </Dialog>
  )
}

function Shown({
  title,
  note,
  bytes,
  onLoad,
}: {
  title: string
  note?: string
  bytes: Uint8Array
  onLoad?(): void
}): ReactNode {
  return (
    <figure>
      <figcaption>
        <span className="eyebrow">{title}</span> <span className="muted small">{note}</span>
      </figcaption>
      <Picture bytes={bytes} alt={title} onLoad={onLoad} />
    </figure>
  )
}
