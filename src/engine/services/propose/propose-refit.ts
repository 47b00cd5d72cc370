/** The `align` and `refit` blocks of a new config, for a garment that does not fit its body. */
import { basename, dirname, join } from 'node:path'
import { InputError } from '../../../shared/errors'
import type { Body, Mesh } from '../../../shared/model'
import { loadBody } from '../../adapters/sources/body-cache'
import { type Alignment, alignPositions, alignText, turnedRound } from '../../cloth/prepare/align'
import { fittingSeats, type Seat } from '../../cloth/prepare/seat'
import { describeWearingFor, findWearingFor } from '../../cloth/refit/any-build'
import { skeletonAlignment } from '../../cloth/refit/extremity'
import { hasEveryLimb, skeletonOf } from '../../cloth/refit/figure'
import { areGlovesFor } from '../../cloth/refit/gloves'
import { placeHeadwear } from '../../cloth/refit/hat'
import { seatInPlace } from '../../cloth/refit/in-place'
import { limbAxes } from '../../cloth/refit/limb-axes'
import { hasOwnHands } from '../../cloth/refit/own-hands'
import { namesIn } from '../../io/files/atomic'
import { unlessBadInput } from './unless-bad-input'

export interface RefitProposal {
  alignment: Alignment
  /** The body that `alignment` places the garment on. */
  wearer: Body
  fromBody?: string
  /** Completes "Refit: ". */
  description: string
  doubt?: string
  /** A skinned garment has been through a reduction, and needs no second one. */
  isFinished?: boolean
  /** It has hands of its own, and is worn in place of the body that it covers. */
  replacesSkin?: boolean
  /** It is on this very skeleton, and needs no `refit` block. */
  staysAsItIs?: boolean
}

export interface Misfit {
  /** The cloth, and points spread over it, in source units. */
  cloth: Mesh
  points: Float32Array
  meshPath: string
  body: Body
  bodyPath: string
  /** The body that the user says it was made for. */
  fromBody?: string
}

/** A folder with more models than this is no folder of bodies. */
const MOST_NEIGHBOURS = 12
/** A garment may suit some body by chance, but it clears only the one that it was made for. */
const MOST_INSIDE = 0.03
const SAME_JOINT = 0.003

/**
 * Undefined for a garment that is skinned to this very skeleton and clears the body, and for a body that is no humanoid. Throws, with the
 * reason, if it cannot be fitted.
 */
export async function proposeRefit(misfit: Misfit): Promise<RefitProposal | undefined> {
  const { cloth, points, meshPath, body, fromBody } = misfit
  const skinned = isGltf(meshPath) ? await loadHumanoid(meshPath).catch(unlessBadInput) : undefined
  const seatsOn = ({ mesh, character }: Body): Seat[] => fittingSeats(points, mesh, character?.facing_deg)
  const madeFor = (path: string, wearer: Body, alignment: Alignment): RefitProposal => ({
    alignment,
    wearer,
    fromBody: path,
    isFinished: skinned !== undefined,
    replacesSkin: skinned && hasOwnHands({ ...cloth, positions: alignPositions(cloth.positions, alignment) }, wearer),
    description: `made for ${basename(path)}`,
  })
  try {
    if (fromBody) {
      const wearer = await loadHumanoid(fromBody)
      const [seat] = seatsOn(wearer)
      if (seat) return madeFor(fromBody, wearer, seat.alignment)
      const fix = 'Name the body that it was draped on, or none.'
      throw new InputError({ message: `The garment does not sit on ${basename(fromBody)} in any unit.`, fix })
    }
    if (!hasEveryLimb(body.rig)) return undefined
    const isSkinnedTo = (wearer?: Body): boolean => Boolean(skinned && wearer && haveSameJoints(skinned, wearer))
    const [own] = isSkinnedTo(body) ? seatsOn(body) : []
    if (own) {
      const proposal = madeFor(misfit.bodyPath, body, own.alignment)
      if (proposal.replacesSkin) return { ...proposal, staysAsItIs: true }
      return own.sunk > MOST_INSIDE
        ? { ...proposal, description: 'made for a slimmer body on this skeleton' }
        : undefined
    }
    if (skinned && areGlovesFor(skinned, body)) {
      const proposal = madeFor(meshPath, skinned, skeletonAlignment(skinned))
      return { ...proposal, replacesSkin: true, description: 'made as gloves for the hands of its own skeleton' }
    }
    const hat = skinned && placeHeadwear(cloth, skinned, body)
    for (const path of hat ? [] : neighboursOf(misfit.bodyPath).filter((other) => other !== meshPath)) {
      const other = await loadHumanoid(path).catch(unlessBadInput)
      if (!other) continue
      const seat = isSkinnedTo(other) ? seatsOn(other)[0] : seatInPlace(cloth, other)
      if (seat && (seat.inside <= MOST_INSIDE || isSkinnedTo(other))) return madeFor(path, other, seat.alignment)
    }
    const wearing = await findWearingFor(cloth, body, { align: hat?.alignment })
    const { alignment, isFacingUnsure } = wearing
    const doubt = isFacingUnsure
      ? `It fits almost as well back to front. To turn it, set ${alignText(turnedRound(alignment))}.`
      : undefined
    return { alignment, wearer: wearing.figure.body, description: describeWearingFor(wearing, body), doubt }
  } catch (error) {
    throw error instanceof InputError && !error.problem.file
      ? new InputError({ file: meshPath, place: 'refit', ...error.problem })
      : error
  }
}

async function loadHumanoid(path: string): Promise<Body> {
  const { body } = await loadBody(path)
  skeletonOf(body)
  return body
}

function isGltf(path: string): boolean {
  return /\.(glb|gltf|vrm)$/i.test(path)
}

function haveSameJoints(first: Body, second: Body): boolean {
  const [ours, theirs] = [first, second].map((body) => limbAxes(skeletonOf(body)).slice(1).flat(2))
  return ours.every((value, i) => Math.abs(value - theirs[i]) < SAME_JOINT)
}

function neighboursOf(bodyPath: string): string[] {
  const folder = dirname(bodyPath)
  const names = namesIn(folder).filter((name) => isGltf(name) && name !== basename(bodyPath))
  return names.length > MOST_NEIGHBOURS ? [] : names.sort().map((name) => join(folder, name))
}
