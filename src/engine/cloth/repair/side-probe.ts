/**
 * Finds constraints in poses so deep that a limb passes far into the cloth. The nearest skin is then often on the wrong
 * side of the limb, so these go by the side that the cloth is worn on.
 */
import { Deformer } from '../../core/geometry/deformer'
import { Contacts } from '../contact/contacts'
import { PosedCloth } from '../contact/posed-cloth'
import { PosedSkin } from '../contact/posed-skin'
import { wearCloth } from '../contact/worn-cloth'
import type { ConstraintCollector } from './constraints'
import { FACE_WEIGHT, MARGIN, type ProbedCloth } from './pose-probe'
import type { TrainingPose } from './training-poses'

/** A constraint that is missed by more millimetres than this counts for less, so that a deep one cannot tear the cloth. */
const DEEP_MM = 1.2

/** Returns a function that adds one pose's constraints to `constraints`, under that pose's index. */
export function sideProbe(
  probed: ProbedCloth,
  constraints: ConstraintCollector,
): (index: number, training: TrainingPose) => void {
  const cloth = wearCloth(probed.cloth, probed.body)
  const skin = new PosedSkin(cloth.skin, cloth.skinSegments)
  const posed = new PosedCloth(cloth)
  const noOffsets = new Float32Array(probed.cloth.positions.length)
  const current = { index: 0, importance: 0 }
  const margins = cloth.clearances.map(() => MARGIN)
  const contacts = new Contacts(cloth, skin, posed, margins, ({ vertices, shares, direction, lack, weight, bone }) => {
    const [a, b, c] = vertices
    if (probed.within[a] < 0) return
    const slack = -lack * 1000
    const share = (current.importance * weight * (a === b ? 1 : FACE_WEIGHT)) / Math.max(1, -slack / DEEP_MM) ** 1.5
    constraints.add(current.index, bone, a, b, c, shares[0], shares[1], shares[2], direction, slack, share)
  })
  return (index, { pose, importance }) => {
    Object.assign(current, { index, importance })
    const deformer = new Deformer(probed.body.rig, pose)
    skin.setPose(deformer)
    posed.setPose(deformer.matrices, noOffsets)
    contacts.find()
  }
}
