/**
 * The files under `work/<name>/` that other programs read. Keys are snake_case, since a studio's scripts read and write
 * the same reports.
 */
import type { Vec3 } from './model'
import type { Sliders } from './sliders'

export const STAGES = [
  ...['draft', 'drape', 'publish'],
  ...['census', 'prepare', 'fit', 'reduce', 'bake', 'skin', 'export'],
  ...['register', 'import', 'verify'],
] as const
export type StageId = (typeof STAGES)[number]

/** What makes a result: a stage, or the fitting of corrective shapes, which is the second half of the `skin` stage. */
export type MakerId = StageId | 'correctives'

export const GATES = ['g1', 'g2', 'g3', 'budget', 'likeness', 'unshaped', 'g5', 'lods', 'g8', 'g7', 'g6'] as const
export type GateId = (typeof GATES)[number]

export interface GateFailure {
  part: string
  /** What is wrong, with the measured figure and its limit. */
  detail: string
  /** `rest`, `Walk[Walk_Loop]@13` or `Synthetic:arm_raise_70`. */
  frame?: string
  /** The config key whose limit was passed, such as `max_poke_cm2`. */
  rule?: string
  /** The worst point in that frame, and the way out of the body there, in engine space. */
  at?: Vec3
  outward?: Vec3
  bones?: string[]
  /** The frame fails with the garment's corrective shapes at zero, as in a game without the add-on. */
  without_correctives?: true
  /** The values of the body's sliders that the frame fails with. */
  sliders?: Sliders
  /** With those values the frame would pass if only visible vertices counted. */
  unseen?: true
  /** One of the report's `artifacts`. */
  picture?: string
}

/** `qc/<gate>.json`. */
export interface GateReport<Metrics = Record<string, unknown>> {
  gate: GateId
  pass: boolean
  checked_at_stage: StageId
  metrics: Metrics
  failures: GateFailure[]
  warnings?: string[]
  /** Paths relative to `work/<name>/`, with forward slashes. */
  artifacts: string[]
}

/** Identifies a frame well enough to pose the body again. */
export type PoseRef =
  { source: 'rest' } | { source: 'clip'; clip: string; seconds: number } | { source: 'synthetic'; name: string }

export interface ContactFigures {
  /** Vertices deeper than `depth_mm`, of all three kinds. */
  verts: number
  /** Those of the vertices that let skin show. */
  visible_verts: number
  buried_verts: number
  brushed_verts: number
  poke_cm2: number
  max_depth_mm: number
  /** The bones under the poke, worst first. */
  bones: string[]
}

export type FrameMetrics = PoseRef &
  ContactFigures & {
    frame: string
    stretch_p99: number
    parts: Record<string, ContactFigures>
    /** Exposed vertices of each gape band. */
    gape?: Record<string, number>
  }

export interface ResolvedClip {
  clip: string
  pack: string
  /** The clip's name only contains the requested one, and no alias confirms it. */
  guessed?: true
  /** The bones under the garment that the clip leaves still. A clip with any does not count as a check. */
  still_bones?: string[]
}

export interface ClipFigures {
  /** The clip's name as it was asked for, and as the pack has it. */
  name: string
  clip: string
  frames: number
  failed_frames: number
  mean_poke_cm2: number
  worst_poke_cm2: number
  worst_frame: string
  /** The limits that this clip was held to. */
  max_verts: number
  max_poke_cm2: number
  without_correctives?: Pick<ClipFigures, 'mean_poke_cm2' | 'worst_poke_cm2'>
}

/** The headline figures of the same garment in another state. */
export type ComparedFigures = Pick<
  PenetrationMetrics,
  'mean_poke_cm2' | 'worst_poke_cm2' | 'stretch_p99' | 'stand_off_mm'
>

/** How much of an inner garment a camera can see outside an outer one. The mean is over clip frames, if there are any. */
export interface LayerFigures {
  inner: string
  outer: string
  rest_cm2: number
  mean_cm2: number
  /** Of the frames that fail, if any do, with the limit in that frame. */
  worst_cm2: number
  worst_frame: string
  max_cm2: number
  failed_frames: number
}

/** The poke with the body's sliders at these values, over evenly spread frames of the sweep. */
export interface SliderFigures
  extends Pick<ClipFigures, 'frames' | 'failed_frames' | 'mean_poke_cm2' | 'worst_poke_cm2'> {
  sliders: Sliders
}

/** The metrics of G3 and G5. Mean and worst values are over clip frames, or over all frames when there are none. */
export type PenetrationMetrics = {
  per_frame: FrameMetrics[]
  /** Frame labels by source. */
  clips: string[]
  synthetic: string[]
  synthetic_frames: number
  /** What each requested clip resolved to, and those that no pack has. */
  resolved_clips: Record<string, ResolvedClip>
  missing_clips: string[]
  /** How many clips were a check, and how many the packs have. Reports of 0.2.0 lack these three. */
  checked_clips?: number
  library_clips?: number
  /** Each clip's figures, worst first. */
  per_clip?: ClipFigures[]
  parts: string[]
  limits: {
    count: 'all' | 'visible'
    depth_mm: number
    max_verts: number
    max_verts_rest: number
    max_poke_cm2: number
  }
  worst_verts: number
  worst_visible_verts: number
  mean_poke_cm2: number
  worst_poke_cm2: number
  max_depth_mm: number
  bones: string[]
  stretch_p99: number
  stand_off_mm: number
  /**
   * The figures with the weights and positions from before `skin.repair`. A long sweep measures only `frames` evenly
   * spread frames.
   */
  before_repair?: ComparedFigures & { frames?: number }
  /** The figures with the corrective shapes at zero. A long sweep takes their mean from `frames` evenly spread frames. */
  without_correctives?: ComparedFigures & { frames?: number }
  /** One entry for each garment of `wear_over`. */
  layers?: LayerFigures[]
  sliders?: SliderFigures[]
}

/** One entry for each of `export.lods`. The worst is over every pose, and the mean over clip frames. */
export type LodMetrics = {
  levels: { share: number; worst_poke_cm2: number; mean_poke_cm2: number; max_poke_cm2: number }[]
}

export type BudgetMetrics = {
  parts: Record<string, { source_tris: number; tris: number; max_tris?: number; iou: number; min_iou?: number }>
}
