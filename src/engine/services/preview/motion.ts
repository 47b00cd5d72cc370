import type { ViewContacts, ViewFrame, ViewPose } from '../../../shared/api/viewport'
import { asList } from '../../../shared/config/fields'
import { penetrationSchema } from '../../../shared/config/penetration'
import type { Config } from '../../../shared/config/schema'
import { InputError } from '../../../shared/errors'
import type { Body, Garment, Part, Pose } from '../../../shared/model'
import { frameTimes, samplePose } from '../../core/geometry/clip'
import { gather, wedgeVertices } from '../../core/geometry/cloth'
import { Deformer } from '../../core/geometry/deformer'
import { onWholeBody, wholeBody } from '../../core/geometry/whole-body'
import { stampOf } from '../../io/files/file-mark'
import { openClipPack } from '../../io/gltf/clip-pack'
import { POKE } from '../../measure/penetration/contact-kinds'
import { vertexContacts } from '../../measure/penetration/depth-paint'
import { findClips } from '../../measure/penetration/find-clips'
import { GapeBand } from '../../measure/penetration/gape'
import { measuredParts } from '../../measure/penetration/sweep'

/** Lists the gate's packs, then repair's. A missing one is skipped here, and the gate reports it. */
export function packsOf({ expect, skin }: Config): string[] {
  return [...new Set([...asList(expect.penetration?.anim_pack), ...asList(skin.anim_pack)])].filter(stampOf)
}

export async function clipNames(config: Config): Promise<string[]> {
  const packs = await Promise.all(packsOf(config).map((path) => openClipPack(path)))
  return [...new Set(packs.flatMap((pack) => pack.names))].sort()
}

export function viewPose(body: Body, parts: Part[], pose: Pose): ViewPose {
  const deformer = new Deformer(body.rig, pose)
  const weights = parts.flatMap((part) =>
    deformer
      .weights(part)
      .flatMap((weight, index) => (weight === 0 ? [] : [[part.mesh.targets?.[index].name, weight]])),
  )
  const matrices = Float32Array.from(deformer.matricesOf(parts.find(({ swing }) => swing) ?? {}))
  return { matrices, weights: Object.fromEntries(weights) }
}

export async function clipFrames(body: Body, parts: Part[], config: Config, name: string): Promise<ViewFrame[]> {
  const [match] = (await findClips(body, [name], packsOf(config))).found
  if (!match) throw new InputError({ message: `No clip pack has ${name}.`, fix: 'Check anim_pack.' })
  return frameTimes(match.clip, 'all').map((seconds) => ({
    seconds,
    ...viewPose(body, parts, samplePose(body.rig, match.clip, seconds)),
  }))
}

/** What the gates would find in a pose, or at rest without one. */
export function contactsOf(body: Body, garment: Garment, config: Config, pose?: Pose): ViewContacts {
  const limits = config.expect.penetration ?? penetrationSchema.parse({})
  const bare = new Float32Array(body.mesh.positions.length / 3)
  for (const [name, band] of Object.entries(limits.gape)) {
    for (const vertex of exposedVertices(() => new GapeBand(name, band, body, garment.parts), pose))
      bare[vertex] = Infinity
  }
  const contacts = measuredParts(garment, limits).length > 0 ? vertexContacts(body, garment, pose, limits) : []
  return {
    body: [gather(onWholeBody(body, bare), 1, wedgeVertices(wholeBody(body).mesh))],
    garment: contacts.map(({ depthsMm, kinds }, part) => {
      const signed = depthsMm.map((depth, vertex) => (kinds[vertex] === POKE ? depth : -depth))
      return gather(signed, 1, wedgeVertices(garment.parts[part].mesh))
    }),
  }
}

/**
 * Finds a gape band's exposed vertices. A band that cannot be checked is left for the gate to report, so that the poke
 * still shows.
 */
function exposedVertices(makeBand: () => GapeBand, pose?: Pose): number[] {
  try {
    return makeBand().measure(pose).vertices
  } catch (error) {
    if (error instanceof InputError) return []
    throw error
  }
}
