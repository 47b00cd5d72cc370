/** Binds a pack's clips to a body: as they are where the skeletons match, and retargeted where they do not. */
import { basename } from 'node:path'
import type { Body, Clip, Rig } from '../../../shared/model'
import { degreesOf, inverse, product, rotationOf } from '../../core/geometry/humanoid-pairs'
import { isHumanoid } from '../../core/geometry/limbs'
import { placeRig } from '../../core/geometry/placement'
import { Retargeter } from '../../core/geometry/retarget-clip'
import { clonePose, matrixAt, worldMatrices } from '../../core/geometry/rig'
import { rehang, rehangClip } from '../../core/geometry/rigify'
import { someNames } from './bone-names'
import { checkPlaced } from './document'
import { type BoneLink, linkBones, linkedValues, unlinkedNotes } from './link-bones'

/**
 * Tracks play as they are while no bone would be this many degrees from where retargeting puts it. Retargeting leaves
 * the trunk of another skeleton as it stands, which can be that far from the pack's.
 */
const MATCH_DEGREES = { oneSkeleton: 10, other: 25 }

export interface BoundClips {
  clips: Clip[]
  notes: string[]
}

/** The `given` clips are bound to the pack's own rig. */
export function bindClips(path: string, packRig: Rig, given: Clip[], body: Body): BoundClips {
  const hung = rehang(packRig)
  const clips = given.map((clip) => rehangClip(clip, hung))
  const pack = placeRig(hung.rig).rig
  const links = linkBones(pack, body.rig)
  const retargeter = isHumanoid(pack) && isHumanoid(body.rig) ? new Retargeter(body.rig, pack) : undefined
  const mismatch = retargeter && findMismatch(retargeter, links)
  if (mismatch) {
    const note = `${basename(path)} was retargeted to the body, since ${mismatch}.`
    return { clips: clips.map((clip) => retargeter.retarget(clip)), notes: [note] }
  }
  const notes = unlinkedNotes(path, links, pack, body)
  const linksOf = pack.names.map((): BoneLink[] => [])
  for (const link of links) linksOf[link.packNode].push(link)
  const bound = clips.map(({ name, tracks: own }) => {
    const tracks = own.flatMap((track) =>
      linksOf[track.node].map((link) => {
        const values = linkedValues(track, link, pack, body.rig)
        if (values !== track.values) checkPlaced({ path }, `clip ${name}`, values)
        return { ...track, node: link.node, values }
      }),
    )
    if (tracks.length === 0) notes.push(`The clip ${name} moves none of the body's bones.`)
    return { name, seconds: lengthOf(tracks), tracks }
  })
  return { clips: bound, notes }
}

export function lengthOf(tracks: Clip['tracks']): number {
  return tracks.reduce((end, { times }) => Math.max(end, times[times.length - 1]), 0)
}

/** Why the pack's tracks cannot be played on the body's bones as they are, if they cannot. */
function findMismatch({ pairs, body, pack, isOneSkeleton }: Retargeter, links: BoneLink[]): string | undefined {
  const names = (some: typeof pairs): string => someNames(some.map(({ node }) => body.rig.names[node]))
  const main = pairs.filter(({ kind }) => kind !== 'finger')
  const linked = new Set(links.map(({ node }) => node))
  const paired = new Set(links.map(({ packNode }) => packNode))
  // A bone that only the body has, such as one more in the spine, follows its parent.
  const renamed = main.filter(({ node, packNode }) => !linked.has(node) && !paired.has(packNode))
  if (renamed.length > 0) return `it has other names for ${names(renamed)}`

  const played = clonePose(body.rig.rest)
  for (const { node, packNode, turn = [0, 0, 0, 1] } of links)
    played.rotations.set(product(turn, pack.rig.rest.rotations.subarray(packNode * 4, packNode * 4 + 4)), node * 4)
  const world = worldMatrices(body.rig, played)
  const turned = main.filter(({ node, packNode, offset }) => {
    const error = product(inverse(product(pack.turn(packNode), offset)), rotationOf(matrixAt(world, node)))
    return linked.has(node) && degreesOf(error) > MATCH_DEGREES[isOneSkeleton ? 'oneSkeleton' : 'other']
  })
  return turned.length > 0 ? `it has other axes for ${names(turned)}` : undefined
}
