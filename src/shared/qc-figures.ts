/** What the HTML report and the app both show of a gate report. A studio's own gates may report less than ours. */
import type { LikenessMetrics } from './likeness'
import type {
  BudgetMetrics,
  ComparedFigures,
  FrameMetrics,
  GateReport,
  LodMetrics,
  PenetrationMetrics,
  PoseRef,
} from './reports'

/** The metrics of a G3 or G5 report from the built-in engine. */
export function penetrationMetrics({ metrics }: GateReport): PenetrationMetrics | undefined {
  return Array.isArray(metrics.per_frame) && 'worst_poke_cm2' in metrics && 'limits' in metrics
    ? (metrics as PenetrationMetrics)
    : undefined
}

/** Returns a report's per-frame metrics, by frame label. */
export function frameMetricsOf(report: GateReport): Map<string, FrameMetrics> {
  return new Map(penetrationMetrics(report)?.per_frame.map((frame) => [frame.frame, frame]))
}

/** A studio's gate counts frames as Blender does. */
const BLENDER_FRAMES_PER_SECOND = 24

/** The pose behind a frame label. A studio's report has the label alone, and only its clip frames can be posed again. */
export function poseOfFrame(report: GateReport, label: string): PoseRef | undefined {
  if (label === 'rest') return { source: 'rest' }
  if (penetrationMetrics(report)) return frameMetricsOf(report).get(label)
  const match = /\[(.+)\]@([\d.]+)$/.exec(label)
  return match ? { source: 'clip', clip: match[1], seconds: Number(match[2]) / BLENDER_FRAMES_PER_SECOND } : undefined
}

export interface Figure {
  label: string
  value: string
  /** The limit, or what the figure means. */
  note?: string
}

const whole = (value: number): string => String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ',')

export function figuresOf(report: GateReport): Figure[] {
  const penetration = penetrationMetrics(report)
  if (penetration) return penetrationFigures(penetration, report.gate === 'g3')
  if (report.gate === 'budget') return budgetFigures(report.metrics as Partial<BudgetMetrics>)
  if (report.gate === 'likeness') return likenessFigures(report.metrics as LikenessMetrics)
  if (report.gate === 'lods') return lodFigures(report.metrics as Partial<LodMetrics>)
  if (report.gate === 'g2' && typeof report.metrics.count === 'number')
    return [{ label: 'Islands', value: whole(report.metrics.count) }]
  const { worst_error_m: worstM } = report.metrics
  if (typeof worstM === 'number') return [{ label: 'Worst edge', value: `${(worstM * 100).toFixed(1)} cm off` }]
  return Object.entries(report.metrics)
    .filter(([, value]) => typeof value === 'number' || typeof value === 'boolean')
    .map(([key, value]) => ({
      label: key.charAt(0).toUpperCase() + key.slice(1).replaceAll('_', ' '),
      value: typeof value === 'number' ? String(Number(value.toFixed(3))) : value ? 'yes' : 'no',
    }))
}

function likenessFigures({ limits, ...metrics }: LikenessMetrics): Figure[] {
  return [
    { label: 'Worst bend', value: `${metrics.worst_bend.toFixed(2)}×`, note: `limit ${limits.max_bend}` },
    { label: 'Lost pieces', value: whole(metrics.lost_pieces), note: `of ${whole(metrics.pieces)}` },
    { label: 'Floating pieces', value: whole(metrics.floating_pieces), note: `limit ${limits.max_floating_pieces}` },
    {
      label: 'Picture difference',
      value: metrics.picture_difference.toFixed(3),
      note: `limit ${limits.max_picture_difference}`,
    },
  ]
}

function lodFigures({ levels = [] }: Partial<LodMetrics>): Figure[] {
  return levels.map(({ share, worst_poke_cm2, max_poke_cm2 }) => ({
    label: `Worst poke at ${Number((share * 100).toFixed(1))}%`,
    value: `${worst_poke_cm2.toFixed(1)} cm²`,
    note: `limit ${max_poke_cm2.toFixed(1)}`,
  }))
}

function penetrationFigures(metrics: PenetrationMetrics, atRest: boolean): Figure[] {
  const { limits, before_repair: before, without_correctives: plain } = metrics
  // The metrics' own worst values cover only clip frames, and an extreme pose can fail the gate too.
  const worst = (key: 'poke_cm2' | 'visible_verts' | 'verts' | 'max_depth_mm'): number =>
    metrics.per_frame.reduce((most, frame) => Math.max(most, frame[key]), 0)
  const isWorstInClips = worst('poke_cm2') <= metrics.worst_poke_cm2
  const unrepaired = (value: number | undefined, digits = 1): string | undefined =>
    value === undefined ? undefined : `${before?.frames ? 'about ' : ''}${value.toFixed(digits)} before repair`
  const unshaped = (key: keyof ComparedFigures, digits = 1): string | undefined =>
    plain && `${plain.frames ? 'about ' : ''}${plain[key].toFixed(digits)} without shapes`
  const notes = (...all: (string | undefined)[]): string => all.filter(Boolean).join('; ')
  const limit = `limit ${whole(atRest ? limits.max_verts_rest : limits.max_verts)}`
  const figures: Figure[] = [
    {
      label: atRest ? 'Poke' : 'Worst poke',
      value: `${worst('poke_cm2').toFixed(1)} cm²`,
      note: notes(
        `limit ${limits.max_poke_cm2.toFixed(1)}`,
        isWorstInClips ? (unshaped('worst_poke_cm2') ?? unrepaired(before?.worst_poke_cm2)) : 'in an extreme pose',
      ),
    },
    {
      label: 'Vertices showing',
      value: whole(worst('visible_verts')),
      note: limits.count === 'visible' ? limit : undefined,
    },
    {
      label: 'Vertices inside',
      value: whole(worst('verts')),
      note: limits.count === 'all' ? limit : 'hidden ones too',
    },
    { label: 'Deepest', value: `${worst('max_depth_mm').toFixed(1)} mm` },
    {
      label: 'Gap to skin',
      value: `${metrics.stand_off_mm.toFixed(1)} mm`,
      note: unrepaired(before?.stand_off_mm) ?? 'mean, at rest',
    },
  ]
  if (atRest) return figures
  return [
    ...figures,
    {
      label: 'Mean poke',
      value: `${metrics.mean_poke_cm2.toFixed(1)} cm²`,
      note: notes(unshaped('mean_poke_cm2'), unrepaired(before?.mean_poke_cm2)) || undefined,
    },
    {
      label: 'Stretch',
      value: `${metrics.stretch_p99.toFixed(2)}×`,
      note: unshaped('stretch_p99', 2) ?? unrepaired(before?.stretch_p99, 2) ?? '99th percentile',
    },
  ]
}

function budgetFigures({ parts = {} }: Partial<BudgetMetrics>): Figure[] {
  return Object.entries(parts).flatMap(([part, { source_tris, tris, max_tris, iou, min_iou }]) => [
    {
      label: `${part} triangles`,
      value: whole(tris),
      note: `from ${whole(source_tris)}${max_tris === undefined ? '' : `, limit ${whole(max_tris)}`}`,
    },
    {
      label: `${part} outline`,
      value: `${(iou * 100).toFixed(1)}%`,
      note: min_iou === undefined ? undefined : `at least ${(min_iou * 100).toFixed(1)}%`,
    },
  ])
}

export interface ChartBar {
  frame: FrameMetrics
  /** The bar's height, as a share of the chart's. */
  height: number
  failed: boolean
}

export interface PokeChart {
  /** The rest pose, each clip, and the extreme poses. */
  groups: { title: string; bars: ChartBar[] }[]
  topCm2: number
  limitCm2: number
}

export function pokeChart(report: GateReport): PokeChart | undefined {
  const metrics = penetrationMetrics(report)
  if (!metrics) return undefined
  const limitCm2 = metrics.limits.max_poke_cm2
  const topCm2 = metrics.per_frame.reduce((top, frame) => Math.max(top, frame.poke_cm2), Math.max(1, limitCm2 * 1.5))
  const failed = new Set(report.failures.map((failure) => failure.frame))
  const groups: PokeChart['groups'] = []
  for (const frame of metrics.per_frame) {
    const title = { rest: 'Rest', synthetic: 'Extreme poses', clip: frame.frame.split('[')[0] }[frame.source]
    if (groups.at(-1)?.title !== title) groups.push({ title, bars: [] })
    groups.at(-1)?.bars.push({ frame, height: frame.poke_cm2 / topCm2, failed: failed.has(frame.frame) })
  }
  return { groups, topCm2, limitCm2 }
}
