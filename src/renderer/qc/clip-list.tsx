import { Pause, Play } from 'lucide-react'
import { type PointerEvent, type ReactNode, useMemo, useState } from 'react'
import { Button as AriaButton } from 'react-aria-components'
import { type ClipRow, clipRows, STRIP_HEIGHT } from '../../shared/clip-rows'
import { frameName } from '../../shared/plain-names'
import type { ChartBar } from '../../shared/qc-figures'
import type { GateReport } from '../../shared/reports'
import { Button, IconButton } from '../ui/button'
import { setPose, showFrame, useView } from '../viewport/store'
import { barAt } from '../viewport/use-pose'

const FIRST_SHOWN = 8

/** A row a clip, worst first. A row's strip has a bar a frame, and leads the 3D view. */
export function ClipList({ report }: { report: GateReport }): ReactNode {
  const rows = useMemo(() => clipRows(report), [report])
  const [showsAll, setShowsAll] = useState(false)
  if (rows.length === 0) return null
  return (
    <div>
      <div className="row muted small clip-heading">
        <span className="grow">Skin showing, worst clip first</span>
        <span>cm²</span>
      </div>
      <ul aria-label="Clips">
        {(showsAll ? rows : rows.slice(0, FIRST_SHOWN)).map((row) => (
          <Row key={row.title} report={report} row={row} />
        ))}
      </ul>
      {rows.length > FIRST_SHOWN && (
        <Button variant="quiet" className="muted" onPress={() => setShowsAll(!showsAll)}>
          {showsAll ? 'Show the worst only' : `Show ${rows.length - FIRST_SHOWN} more`}
        </Button>
      )}
    </div>
  )
}

function Row({ report, row }: { report: GateReport; row: ClipRow }): ReactNode {
  const { title, clip, bars, worst, failedFrames, withoutShapesCm2, note, strip } = row
  const current = useView(({ pose }) => barAt(bars, pose))
  const isPlaying = useView((view) => view.isPlaying) && current >= 0
  const go = (index: number, aims: boolean): void =>
    showFrame(report, bars[Math.min(bars.length - 1, Math.max(0, index))].frame, aims)

  function play(): void {
    if (isPlaying) useView.setState({ isPlaying: false })
    else {
      if (current < 0) showFrame(report, worst.frame, true)
      setPose(useView.getState().pose, true)
    }
  }

  function point({ currentTarget, clientX, buttons, type }: PointerEvent): void {
    const { left, width } = currentTarget.getBoundingClientRect()
    const index = Math.floor(((clientX - left) / width) * bars.length)
    if (buttons === 1 && (type === 'pointerdown' || index !== current)) go(index, type === 'pointerdown')
  }

  const details = [
    failedFrames > 0 && `${failedFrames} of ${bars.length} ${clip ? 'frames ' : ''}fail`,
    withoutShapesCm2 !== undefined && `${withoutShapesCm2.toFixed(1)} without shapes`,
    note,
  ]
    .filter(Boolean)
    .join('; ')
  return (
    <li className="clip-row" data-current={current >= 0 || undefined}>
      {clip && (
        <IconButton icon={isPlaying ? Pause : Play} label={`${isPlaying ? 'Stop' : 'Watch'} ${title}`} onPress={play} />
      )}
      <AriaButton className="row clip-title" onPress={() => showFrame(report, worst.frame, true)}>
        <span className="ellipsis" title={clip}>
          {title}
        </span>
        <span className="grow ellipsis muted small" title={details}>
          {details}
        </span>
        <strong className="numeric toned" data-tone={failedFrames > 0 ? 'bad' : 'good'}>
          {worst.frame.poke_cm2.toFixed(1)}
        </strong>
      </AriaButton>
      <div
        className="clip-strip"
        role="slider"
        tabIndex={0}
        aria-label={`Frames of ${title}`}
        aria-valuemin={0}
        aria-valuemax={bars.length - 1}
        aria-valuenow={Math.max(0, current)}
        aria-valuetext={describe(bars[Math.max(0, current)])}
        onPointerDown={point}
        onPointerMove={point}
        onKeyDown={(event) => {
          const to = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: bars.length, Enter: current }[
            event.key
          ]
          if (to === undefined) return
          event.preventDefault()
          go(to, event.key === 'Enter')
        }}
      >
        <svg viewBox={`0 0 ${bars.length} ${STRIP_HEIGHT}`} preserveAspectRatio="none" aria-hidden="true">
          {current >= 0 && <rect x={current} width={0.88} height={STRIP_HEIGHT} />}
          <path data-tone="good" d={strip.passed} />
          <path data-tone="bad" d={strip.failed} />
        </svg>
      </div>
    </li>
  )
}

const describe = ({ frame }: ChartBar): string => `${frameName(frame.frame)}: ${frame.poke_cm2.toFixed(1)} cm² of poke`
