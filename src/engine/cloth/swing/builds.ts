/** How each kind of free cloth is rigged, and how the artist's settings change its motion. */
import type { SwingMotion } from '../../../shared/swing'

export type SwingKind = 'skirt' | 'cape' | 'strands'

/** Lengths are metres on an adult. */
interface Build {
  /** The default line, measured up from the hip joints, or from the shoulder joints for a cape. */
  line: number
  /** Cloth passes from the body's bones to a chain's between these heights above and below the line. */
  blend: [above: number, below: number]
  mostRows: number
  /** The rows, from the top, that the legs steer. The rows below them collide with capsules instead. */
  steeredRows: number
  /** How far round the body a leg steers chains on its far side: 1 is a quarter turn. */
  fan: number
  /** How far an aim may lift cloth from where it rests, to give a leg room. */
  puff: number
  wrap: number
  sway: number
  /** A long chain whips, and needs this many times the drag and gravity to come to rest as soon. */
  pace: number
}

/**
 * A leg must never pass a skirt, so the pose steers all of it. A leg may pass between strands, so only their tops are
 * steered. A cape lies on the broad back, which a capsule holds well.
 */
export const BUILDS: Record<SwingKind, Build> = {
  skirt: {
    line: -0.12,
    blend: [0.03, 0.2],
    mostRows: 4,
    steeredRows: Infinity,
    fan: 1.6,
    puff: 0.025,
    wrap: 0,
    sway: 0.27,
    pace: 1,
  },
  strands: {
    line: 0.03,
    blend: [0.03, 0.06],
    mostRows: 3,
    steeredRows: 1,
    fan: 0.3,
    puff: 0.03,
    wrap: 0,
    sway: 0.7,
    pace: 1.25,
  },
  cape: {
    line: -0.03,
    blend: [0.03, 0.06],
    mostRows: 5,
    steeredRows: 0,
    fan: 0,
    puff: 0,
    wrap: 0.1,
    sway: 1.2,
    pace: 1.6,
  },
}

/** Both run from 0 to 1, and 0.5 is cotton. */
export interface Fabric {
  weight: number
  stiffness: number
}

/** Heavy cloth falls fast and feels little wind. Stiff cloth sways less, and keeps more of its angle to the body. */
export function motionOf(kind: SwingKind, { weight, stiffness }: Fabric, size: number): SwingMotion {
  const { pace, sway } = BUILDS[kind]
  return {
    gravity: (8 + 12 * weight) * pace * size,
    drag: (6.5 + 3 * weight) * pace,
    stiffness: 0.8 * stiffness ** 3,
    sway: sway * (1.5 - stiffness),
    inertia: 0.4 - 0.2 * weight,
  }
}
