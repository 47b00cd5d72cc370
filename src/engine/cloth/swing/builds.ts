/** How each kind of free cloth is rigged, and how the artist's settings change its motion. */
import type { SwingMotion } from '../../../shared/swing'

export type SwingKind = 'skirt' | 'cape' | 'strands'

/** Lengths are metres on an adult. */
interface Build {
  /** The default line, measured up from the hip joints, or from the shoulder joints for a cape. */
  line: number
  /** Cloth passes from the body's bones to a chain's between these heights above and below the line. */
  blend: [above: number, below: number]
  rows: [fewest: number, most: number]
  /** The gap that the cloth keeps from the skin, besides its own folds. */
  gap: number
  wrap: number
  /** Linked chains may be this many times as far apart as they are at rest. */
  slack: number
  /**
   * Weights are eased until no edge stretches past this ratio. A skirt has no such limit, since it must stretch in a
   * stride.
   */
  stretch?: number
  sway: number
  /** A long chain whips, and needs this many times the drag and gravity to come to rest as soon. */
  pace: number
  /**
   * The share of the wind that cloth of medium weight feels. A skirt's is small, since wind presses it on to the legs.
   */
  inertia: number
}

export const BUILDS: Record<SwingKind, Build> = {
  skirt: {
    line: -0.04,
    blend: [0.03, 0.08],
    rows: [2, 3],
    gap: 0.012,
    wrap: 0.04,
    slack: 1.15,
    sway: 0.27,
    pace: 1,
    inertia: 0.12,
  },
  strands: {
    line: -0.05,
    blend: [0.05, 0.05],
    rows: [3, 3],
    gap: 0.012,
    wrap: 0,
    slack: 1,
    stretch: 1.16,
    sway: 1.2,
    pace: 1.25,
    inertia: 0.12,
  },
  cape: {
    line: -0.03,
    blend: [0.03, 0.06],
    rows: [2, 5],
    gap: 0.025,
    wrap: 0.1,
    slack: 1,
    stretch: 1.12,
    sway: 1.2,
    pace: 1.6,
    inertia: 0.3,
  },
}

/** Both run from 0 to 1, and 0.5 is cotton. */
export interface Fabric {
  weight: number
  stiffness: number
}

/** Heavy cloth falls fast and feels little wind. Stiff cloth sways less, and keeps more of its angle to the body. */
export function motionOf(kind: SwingKind, { weight, stiffness }: Fabric, size: number): SwingMotion {
  const { pace, sway, inertia } = BUILDS[kind]
  return {
    gravity: (8 + 12 * weight) * pace * size,
    drag: (6.5 + 3 * weight) * pace,
    stiffness: 0.8 * stiffness ** 3,
    sway: sway * (1.5 - stiffness),
    inertia: inertia * (1.35 - 0.7 * weight),
  }
}
