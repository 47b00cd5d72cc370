/** Plays the clips on a piece, and keeps the contacts that they need. A game pays for each contact in every frame. */
import type { Clip, Rig } from '../../../shared/model'
import type { SwingPiece } from '../../../shared/swing'
import { skinMatrices } from '../../core/geometry/rig'
import { stancePose } from '../../core/geometry/stance'
import { LEAD_IN_STEPS, stepsFor } from '../../core/geometry/swing-playback'
import { PieceSolver, STEP_SECONDS } from '../../core/geometry/swing-solver'
import { EXTREMES } from '../../measure/penetration/extremes'

const MOST_CONTACTS = 220
/** A bone that comes within this many metres of a capsule may touch it in a clip that we have not seen. */
const NEAR_MISS = 0.03

export function tunePiece(piece: SwingPiece, rig: Rig, clips: Clip[]): SwingPiece {
  const needs = piece.joints.map(({ contacts }) => contacts.map(() => 0))
  const play = (names: string[], frames: Float64Array[]): void => {
    const shares = needs.map((own) => own.map(() => 0))
    const sharesOf = new Map(piece.joints.map((joint, index) => [joint, shares[index]]))
    const solver = new PieceSolver(piece, { names }, (joint, contact, depth) => {
      const own = depth > -NEAR_MISS && sharesOf.get(joint)
      if (own) own[contact] += (depth > 0 ? 1 : 0.1) / frames.length
    })
    for (const matrices of frames) solver.advance(matrices, STEP_SECONDS)
    // The square root lets a contact that one short move needs compete with a contact that every clip uses.
    for (const [joint, own] of shares.entries())
      for (const [contact, share] of own.entries()) needs[joint][contact] += Math.sqrt(share)
  }
  if (needs.some((own) => own.length > 0)) {
    for (const clip of clips) {
      const steps = stepsFor([piece], rig, clip)
      const length = steps.count - LEAD_IN_STEPS
      play(
        steps.rig.names,
        Array.from({ length }, (_, frame) => steps.at(LEAD_IN_STEPS + frame)),
      )
    }
    for (const stance of [{}, ...Object.values(EXTREMES)])
      play(rig.names, [skinMatrices(rig, stancePose(rig, stance) ?? rig.rest)])
  }
  const least = needs.flat().sort((a, b) => b - a)[MOST_CONTACTS] ?? 0
  const kept = piece.joints.map(({ contacts }, joint) => contacts.filter((_, contact) => needs[joint][contact] > least))
  // The legs that steer the chains stay too, as other engines have only capsules to stop the cloth with.
  const steering = new Set(piece.joints.flatMap(({ aims }) => aims.flatMap(({ pin }) => pin.bones)))
  const touched = new Set(kept.flat().map(({ capsule }) => capsule))
  const used = [...piece.capsules.keys()].filter(
    (capsule) => touched.has(capsule) || steering.has(piece.capsules[capsule].bone),
  )
  return {
    ...piece,
    capsules: used.map((capsule) => piece.capsules[capsule]),
    joints: piece.joints.map((joint, index) => ({
      ...joint,
      contacts: kept[index].map((contact) => ({ ...contact, capsule: used.indexOf(contact.capsule) })),
    })),
  }
}
