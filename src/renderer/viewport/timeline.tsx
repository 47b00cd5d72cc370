import { Pause, Play } from 'lucide-react'
import { type PointerEvent, type ReactNode, useMemo } from 'react'
import type { GarmentEntry } from '../../shared/api/garments'
import { clipName, distinctNames, frameName } from '../../shared/plain-names'
import { type ChartBar, type PokeChart, pokeChart } from '../../shared/qc-figures'
import type { GateReport, PoseRef } from '../../shared/reports'
import { useLoaded } from '../api/use-loaded'
import { useReports } from '../qc/reports'
import { IconButton, type Option } from '../ui/button'
import { Select } from '../ui/fields'
import { REST, setPose, showFrame, useView, viewportClient } from './store'
import { barAt, frameAt, type Posing, poseKey } from './use-pose'

interface TimelineProps {
  garment: GarmentEntry
  motionVersion?: string
  posing: Posing
}

type Choice = Option<string> & { pose: PoseRef }

const choiceId = (pose: PoseRef): string => (pose.source === 'clip' ? `clip:${pose.clip}` : poseKey(pose))

/** The rest pose, the clips that were checked, the packs' other clips, then the extreme poses. */
function choicesOf(clips: string[], bars: ChartBar[]): Choice[] {
  const frames = bars.map(({ frame }) => frame)
  const checked = frames.flatMap((frame) => (frame.source === 'clip' ? frame.clip : []))
  const choices: Omit<Choice, 'id'>[] = [
    { label: 'Rest pose', pose: REST },
    ...[...distinctNames([...checked, ...clips], clipName)].map(([clip, label]) => ({
      label,
      pose: { source: 'clip' as const, clip, seconds: 0 },
    })),
    ...frames.filter(({ source }) => source === 'synthetic').map((pose) => ({ label: frameName(pose.frame), pose })),
  ]
  return choices.map((choice) => ({ ...choice, id: choiceId(choice.pose) }))
}

/** Clip playback, beside the poke that G5 measured in each frame. */
export function Timeline({ garment, motionVersion, posing: { pose, frames } }: TimelineProps): ReactNode {
  const { configPath } = garment
  const isPlaying = useView((view) => view.isPlaying)
  const clips = useLoaded(() => viewportClient.clipNames({ configPath }), configPath, motionVersion).value
  const report = useReports(garment).value?.find(({ gate }) => gate === 'g5')
  const chart = useMemo(() => report && pokeChart(report), [report])
  const choices = useMemo(() => choicesOf(clips ?? [], chart?.groups.flatMap(({ bars }) => bars) ?? []), [clips, chart])
  const clipChoices = choices.filter((choice) => choice.pose.source === 'clip')
  const toPlay =
    pose.source === 'clip' ? pose : (clipChoices.find(({ label }) => /^walk/i.test(label)) ?? clipChoices[0])?.pose
  const frame = pose.source === 'clip' && frames ? frameAt(frames, pose.seconds) : 0
  return (
    <div className="timeline">
      <div className="timeline-controls">
        <IconButton
          icon={isPlaying ? Pause : Play}
          label={isPlaying ? 'Pause' : 'Play'}
          isDisabled={!toPlay}
          onPress={() => setPose(toPlay, !isPlaying)}
        />
        <Select
          aria-label="Pose"
          options={choices}
          value={choiceId(pose)}
          onChange={(id) =>
            setPose(choices.find((choice) => choice.id === id)?.pose ?? REST, isPlaying && id.startsWith('clip:'))
          }
        />
        <span className="muted small numeric">{frames && frame}</span>
        <input
          type="range"
          aria-label="Frame of the clip"
          disabled={!frames}
          max={(frames?.length ?? 2) - 1}
          value={frame}
          onChange={({ target }) =>
            pose.source === 'clip' &&
            frames &&
            setPose({ source: 'clip', clip: pose.clip, seconds: frames[target.valueAsNumber].seconds })
          }
        />
      </div>
      {report && chart ? (
        <Chart report={report} chart={chart} pose={pose} />
      ) : (
        <p className="timeline-empty muted small">After a check, the skin that shows in each frame is plotted here.</p>
      )}
    </div>
  )
}

const describe = ({ frame }: ChartBar): string => `${frameName(frame.frame)}: ${frame.poke_cm2.toFixed(1)} cm² of poke`

/** More frames than this do not fit side by side. */
const MOST_BARS = 200

/** All of a short sweep. Of a long one, the clip that is shown, or else the one with the worst frame. */
function groupsToShow({ groups }: PokeChart, pose: PoseRef): PokeChart['groups'] {
  if (groups.length <= 12 && groups.reduce((sum, { bars }) => sum + bars.length, 0) <= MOST_BARS) return groups
  const top = ({ bars }: PokeChart['groups'][number]): number =>
    bars.reduce((most, { height }) => Math.max(most, height), 0)
  const shown = pose.source === 'rest' ? undefined : groups.find(({ bars }) => barAt(bars, pose) >= 0)
  return [groups[0], shown ?? groups.slice(1).reduce((worst, group) => (top(group) > top(worst) ? group : worst))]
}

function Chart({ report, chart, pose }: { report: GateReport; chart: PokeChart; pose: PoseRef }): ReactNode {
  const groups = groupsToShow(chart, pose)
  const bars = groups.flatMap((group) => group.bars)
  const current = barAt(bars, pose)

  /** Scrubbing leaves the camera alone; a click on a failing frame aims at its fault. */
  function go(index: number, aims: boolean): void {
    showFrame(report, bars[Math.min(bars.length - 1, Math.max(0, index))].frame, aims)
  }

  function point({ clientX, clientY, buttons, type }: PointerEvent): void {
    const bar = buttons === 1 && document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>('[data-bar]')
    if (bar && (type === 'pointerdown' || Number(bar.dataset.bar) !== current))
      go(Number(bar.dataset.bar), type === 'pointerdown')
  }

  let count = 0
  return (
    <div
      className="poke-chart"
      role="slider"
      tabIndex={0}
      aria-label="Poke in each frame"
      aria-valuemin={0}
      aria-valuemax={bars.length - 1}
      aria-valuenow={Math.max(0, current)}
      aria-valuetext={current < 0 ? 'A pose that was not checked' : describe(bars[current])}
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
      {groups.map((group) => (
        <div key={group.bars[0].frame.frame} className="poke-group" style={{ flexGrow: group.bars.length }}>
          <div className="poke-bars">
            {group.bars.map((bar) => (
              <span
                key={bar.frame.frame}
                data-bar={count++}
                data-current={bar === bars[current] || undefined}
                title={describe(bar)}
              >
                <i data-tone={bar.failed ? 'bad' : 'good'} style={{ height: `${bar.height * 100}%` }} />
              </span>
            ))}
            <b style={{ bottom: `${(100 * chart.limitCm2) / chart.topCm2}%` }} />
          </div>
          <span className="ellipsis">{clipName(group.title)}</span>
        </div>
      ))}
    </div>
  )
}
