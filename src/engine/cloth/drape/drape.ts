/**
 * The built-in drape. Coarse cloth is sewn with gravity off and left to hang, which is where the time would go;
 * finer cloth then starts from it and only has to settle. The same input always gives the same mesh.
 */
import { setImmediate as nextTurn } from 'node:timers/promises'
import { InputError } from '../../../shared/errors'
import type { Mesh } from '../../../shared/model'
import { type Pattern, placePoint, signedArea } from '../../../shared/pattern'
import { countUpTo } from '../../core/geometry/join'
import type { DrapeBody } from './contacts'
import { type CutPattern, cutPanels, sewnParticles } from './cut'
import { refinedPositions } from './refine'
import { type Forces, Simulation } from './simulation'
import { requireShutSeams, requireStable, requireStillOn, requireWearable } from './verdict'

const COARSE_SPACING = 0.024
/** The largest ratio between the spacing of one cut and that of the next, finer one. */
const REFINEMENT = 2.4
const MOST_TRIANGLES = 500_000
const FRICTION = 0.7
const FRAMES = { sew: 70, hang: 120, settle: 36 }
/** The gap that cloth keeps from the skin. Large triangles need more, as they cut the corner between their points. */
const skinGap = (spacing: number): number => 0.004 + 0.12 * spacing

interface DrapeHooks {
  signal?: AbortSignal
  /** Called after each frame. */
  watch?(done: number, total: number, cloth: Mesh): void
}

/** A sewn garment, with the flat cut that each corner of a face came from. */
export interface Draped extends Mesh {
  cut: CutPattern
  /** The three points of the cut that each face came from. */
  points: Uint32Array
}

/** The panels where they start, unsewn. */
export function placedPanels(pattern: Pattern): Draped {
  const cut = cutPanels(pattern, COARSE_SPACING)
  return { cut, positions: Float32Array.from(startOf(cut)), indices: cut.indices, points: cut.indices }
}

/** `spacing` is the length of a triangle's side. Throws an `InputError` if the result is no garment on the body. */
export async function drape(
  pattern: Pattern,
  wearer: DrapeBody,
  spacing: number,
  hooks: DrapeHooks = {},
): Promise<Draped> {
  refuseHuge(pattern, spacing)
  const [coarse, ...finer] = spacingsDownTo(spacing, COARSE_SPACING * wearer.measures.size)
  const total = FRAMES.sew + FRAMES.hang + finer.length * FRAMES.settle
  let done = 0
  async function play(cloth: Simulation, frames: number, forces: (share: number) => Forces): Promise<void> {
    for (let frame = 1; frame <= frames; frame++) {
      cloth.advance(forces(frame / frames))
      requireStable(cloth)
      hooks.watch?.(++done, total, cloth.mesh())
      // A request to cancel arrives only between turns of the event loop.
      await nextTurn()
      hooks.signal?.throwIfAborted()
    }
  }
  const sewn = (cut: CutPattern, start: Float64Array): Simulation =>
    new Simulation(cut, sewnParticles(cut), start, wearer, skinGap(cut.spacing))

  const cut = cutPanels(pattern, coarse)
  const loose = new Simulation(cut, countUpTo(cut.pointPanels.length), startOf(cut), wearer, skinGap(coarse))
  loose.contacts.startDressing()
  await play(loose, FRAMES.sew, (share) => ({
    gravity: 0,
    drag: 0.3,
    friction: 0,
    holds: true,
    opening: Math.max(0, 1 - share * 1.25),
  }))
  requireShutSeams(loose)

  let cloth = sewn(cut, loose.pointPositions())
  const asSewn = cloth.positions.slice()
  await play(cloth, FRAMES.hang, hanging)
  requireStillOn(cloth, asSewn, wearer)

  for (const size of finer) {
    const next = cutPanels(pattern, size)
    cloth = sewn(next, refinedPositions(cloth.cut, cloth.pointPositions(), next))
    await play(cloth, FRAMES.settle, (share) => ({
      gravity: 1,
      drag: share < 0.15 ? 0.9 : 0.15,
      friction: FRICTION,
      holds: false,
    }))
  }
  requireWearable(cloth, wearer)
  return { ...cloth.mesh(), cut: cloth.cut, points: cloth.weave.points }
}

/** At first the cloth is slippery and its waist is held, so that a hem which rode up while it was sewn drops again. */
function hanging(share: number): Forces {
  const isShakenOut = share < 0.35
  return { gravity: 1, drag: share < 0.7 ? 0.07 : 0.15, friction: isShakenOut ? 0.05 : FRICTION, holds: isShakenOut }
}

/** About how many triangles a pattern is cut into. */
export function triangleCount({ panels }: Pattern, spacing: number): number {
  return panels.reduce((sum, panel) => sum + Math.abs(signedArea(panel)), 0) / ((Math.sqrt(3) / 4) * spacing ** 2)
}

function refuseHuge(pattern: Pattern, spacing: number): void {
  const triangles = Math.round(triangleCount(pattern, spacing))
  if (triangles <= MOST_TRIANGLES) return
  const message = `The pattern would be cut into ${triangles} triangles, and the built-in drape takes ${MOST_TRIANGLES}.`
  throw new InputError({ place: 'md.particle_mm', message, fix: "Raise md.particle_mm, or check the pattern's units." })
}

function spacingsDownTo(spacing: number, coarse: number): number[] {
  const levels = Math.max(0, Math.ceil(Math.log(coarse / spacing / 1.1) / Math.log(REFINEMENT)))
  if (levels === 0) return [spacing]
  return Array.from({ length: levels + 1 }, (_, level) => spacing * (coarse / spacing) ** (1 - level / levels))
}

function startOf({ pattern, flat, pointPanels }: CutPattern): Float64Array {
  const positions = new Float64Array(pointPanels.length * 3)
  pointPanels.forEach((panel, point) => {
    positions.set(placePoint(pattern.panels[panel].placement, [flat[point * 2], flat[point * 2 + 1]]), point * 3)
  })
  return positions
}
