/** G5's frames as a row a clip, for the QC tab and the HTML report. */
import { clipName, distinctNames } from './plain-names'
import { type ChartBar, penetrationMetrics, pokeChart } from './qc-figures'
import type { GateReport } from './reports'

export interface ClipRow {
  title: string
  /** The clip's name. It is absent in the row of the extreme poses. */
  clip?: string
  bars: ChartBar[]
  worst: ChartBar
  meanCm2: number
  failedFrames: number
  /** The worst poke with the corrective shapes at zero. */
  withoutShapesCm2?: number
  /** What is particular to this clip, such as a limit of its own. */
  note?: string
  /** SVG paths in a box that is one unit wide for each frame, and `STRIP_HEIGHT` high. */
  strip: { passed: string; failed: string }
}

export const STRIP_HEIGHT = 20
/** A frame without poke is still drawn this high, so that the strip shows that it was checked. */
const LEAST_HEIGHT = 2

/** Rows that fail come first, then the rest, each by its worst poke. */
export function clipRows(report: GateReport): ClipRow[] {
  const [metrics, chart] = [penetrationMetrics(report), pokeChart(report)]
  if (!metrics || !chart) return []
  const names = distinctNames(
    chart.groups.map(({ title }) => title),
    clipName,
  )
  const rows = chart.groups.flatMap(({ title, bars }): ClipRow[] => {
    const { frame } = bars[0]
    if (frame.source === 'rest') return []
    const figures = metrics.per_clip?.find(({ name }) => name === title)
    const resolved = metrics.resolved_clips[title]
    const notes = [
      resolved?.guessed && `a guess: ${clipName(resolved.clip)}`,
      resolved?.still_bones && 'no check: nothing under the garment moves',
      figures && figures.max_poke_cm2 !== chart.limitCm2 && `limit ${figures.max_poke_cm2} cm²`,
    ]
    return [
      {
        title: frame.source === 'clip' ? (names.get(title) ?? title) : title,
        clip: frame.source === 'clip' ? frame.clip : undefined,
        bars,
        worst: bars.reduce((most, bar) => (isWorse(bar, most) ? bar : most)),
        meanCm2: bars.reduce((sum, bar) => sum + bar.frame.poke_cm2, 0) / bars.length,
        failedFrames: bars.filter(({ failed }) => failed).length,
        withoutShapesCm2: figures?.without_correctives?.worst_poke_cm2,
        note: notes.filter(Boolean).join('; ') || undefined,
        strip: { passed: stripPath(bars, false, chart.topCm2), failed: stripPath(bars, true, chart.topCm2) },
      },
    ]
  })
  return rows.sort((a, b) => +isWorse(b.worst, a.worst) - +isWorse(a.worst, b.worst))
}

function isWorse(a: ChartBar, b: ChartBar): boolean {
  return a.failed === b.failed ? a.frame.poke_cm2 > b.frame.poke_cm2 : a.failed
}

/** Heights are logarithmic, so that 2 cm² shows beside 200. */
function stripPath(bars: ChartBar[], ofFailed: boolean, topCm2: number): string {
  return bars
    .map(({ frame, failed }, index) => {
      const share = Math.log1p(frame.poke_cm2) / Math.log1p(topCm2)
      const height = (LEAST_HEIGHT + (STRIP_HEIGHT - LEAST_HEIGHT) * share).toFixed(1)
      return failed === ofFailed ? `M${index} ${STRIP_HEIGHT}v-${height}h.88v${height}z` : ''
    })
    .join('')
}
