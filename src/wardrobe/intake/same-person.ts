import type { Image } from '../../engine/core/image/image'
import { type Face, findFaces, mainFace } from '../perception/faces'
import type { ReferenceInspector } from '../ports'
import { likeness } from './likeness'

export type Known = Parameters<ReferenceInspector>[0]['known']

export interface Match {
  isVerified: boolean
  /** Why this is taken to be somebody else. */
  reason?: string
}

const LEAST_LIKENESS = 0.65
const MAX_YAW_DEGREES = 30

/** Faces are compared where both pictures show one from the front. Otherwise the user is asked. */
export async function matchPerson(image: Image, face: Face | undefined, known: Known): Promise<Match> {
  if (known.length === 0) return { isVerified: isFrontal(face) }
  let hasCompared = false
  for (const other of isFrontal(face) ? known : []) {
    const otherFace = await knownFace(other)
    if (!face || !isFrontal(otherFace)) continue
    if (likeness({ image, face }, { image: other.image, face: otherFace }) >= LEAST_LIKENESS)
      return { isVerified: true }
    hasCompared = true
  }
  if (hasCompared) {
    const reason =
      "The face does not match the profile's other photos. If it is the same person, take the photos in the same light, facing the camera."
    return { isVerified: false, reason }
  }
  return { isVerified: false }
}

const isFrontal = (face: Face | undefined): face is Face =>
  face !== undefined && Math.abs(face.yawDegrees) < MAX_YAW_DEGREES

async function knownFace({ image, role }: Known[number]): Promise<Face | undefined> {
  const [portrait] = role.startsWith('face') ? await findFaces(image) : []
  return portrait ?? mainFace(image)
}
