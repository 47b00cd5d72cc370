/** The checks that need the perception models. Only photos import this file. */

import type { Image } from '../../engine/core/image/image'
import { boxAround, maskPieces } from '../../engine/core/image/pieces'
import { WardrobeError } from '../../shared/wardrobe/codes'
import { anatomyOf } from '../perception/anatomy'
import { findPeople, type JointName, type Person, readPose, torsoLength } from '../perception/people'
import { distance, type Raster } from '../perception/raster'
import { resizeMask } from '../perception/regions'
import type { ClassifiedViolation, VerifyRequest } from '../ports'
import type { Overlay } from './align'
import { blocking, type ItemFinding, percent } from './faults'
import type { PersonOutline } from './figure'
import { judgePhotoItem } from './photo-item'

export interface PhotoChecks {
  figure: PersonOutline
  /** A second person explains a picture that does not line up better than a moved camera does. */
  crowdFault(): Promise<ClassifiedViolation | undefined>
  bodyFaults(laid: Overlay): Promise<ClassifiedViolation[]>
  judgeItems(laid: Overlay): ItemFinding[]
}

/** As a share of the torso's length. New clothes alone move a landmark by up to half of this. */
const MAX_JOINT_MOVE = 0.3
const JOINTS: JointName[] = ['shoulder', 'elbow', 'wrist', 'hip', 'knee', 'ankle']

export async function examinePhoto({ base, candidate, items }: VerifyRequest, before: Raster): Promise<PhotoChecks> {
  const anatomy = await anatomyOf(base)
  if (!anatomy) {
    const message = 'No person was found in the reference, so the result cannot be checked.'
    throw new WardrobeError('VERIFIER_VISUAL_INSPECTION_UNAVAILABLE', message, 'Replace the reference.')
  }
  const body = resizeMask(anatomy.outline, before)
  const { left, top, right, bottom } = anatomy.faceBox
  const scale = before.width / anatomy.raster.width
  const face = { left: left * scale, top: top * scale, right: right * scale, bottom: bottom * scale }
  const crowdFault = async (): Promise<ClassifiedViolation | undefined> => {
    const { length } = await findPeople(candidate, 'quick')
    if (length <= 1) return undefined
    return blocking('COLLAGE_OR_EXTRA_VIEW', 'OUTFIT-R010', 'people', `The picture shows ${length} people or views.`)
  }
  return {
    figure: { body, bounds: boxAround(maskPieces(body).slice(0, 1)), face },
    crowdFault,
    bodyFaults: async ({ aligned }) =>
      [await crowdFault(), await poseFault(aligned, anatomy.person)].flatMap((fault) => fault ?? []),
    judgeItems: (laid) => items.map((item) => judgePhotoItem(item, before, laid, body, anatomy.isSkin)),
  }
}

/** Covers what pixels cannot: a limb that moved under the mask. */
async function poseFault(aligned: Image, before: Person): Promise<ClassifiedViolation | undefined> {
  const after = await readPose(aligned, before.frame)
  if (!after) return blocking('IDENTITY_DRIFT', 'OUTFIT-R004', 'person', 'The person can no longer be made out.')
  for (const name of JOINTS) {
    // The network may swap left and right from behind, and guesses at what a garment hides.
    const moves = before[name]
      .filter(({ visibility }, side) => visibility > 0.8 && after[name][side].visibility > 0.8)
      .map((joint) => Math.min(...after[name].map((moved) => distance(joint, moved))) / torsoLength(before))
    const move = Math.max(0, ...moves)
    if (move > MAX_JOINT_MOVE) {
      return blocking(
        'POSE_DRIFT',
        'OUTFIT-R005',
        'joints',
        `The ${name} moved by ${percent(move)} of the torso's length.`,
      )
    }
  }
  return undefined
}
