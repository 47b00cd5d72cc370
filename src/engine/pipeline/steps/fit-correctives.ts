import { ALL_CLIPS, asList } from '../../../shared/config/fields'
import { counted } from '../../../shared/counted'
import { SHAPE_PREFIX } from '../../../shared/driver'
import { InputError } from '../../../shared/errors'
import type { Body, Garment } from '../../../shared/model'
import { addCorrectives } from '../../cloth/correctives/add-correctives'
import { dressed } from '../../core/geometry/dressed'
import { startHelpers } from '../../core/threads/helpers'
import { findClips } from '../../measure/penetration/find-clips'
import type { StepContext } from '../../project/work/step-context'
import { innerCloth } from './inner-garments'
import { rulesByPart } from './skin-settings'

/** At this size the shapes alone take about 35 MB of the file. */
const MOST_TRIANGLES = 60_000

/** Fits shapes to every clip of the packs. It reads no key that a QC profile sets, so the mode changes no file. */
export async function fitCorrectives(context: StepContext, garment: Garment, body: Body): Promise<Garment> {
  const { config, log, dependOn } = context
  const triangles = garment.parts.reduce(
    (sum, { kind, mesh }) => sum + (kind === 'cloth' ? mesh.indices.length / 3 : 0),
    0,
  )
  if (triangles > MOST_TRIANGLES) {
    throw new InputError({
      file: context.configPath,
      place: 'skin.correctives',
      message: `The garment has ${triangles} triangles, and corrective shapes are made for at most ${MOST_TRIANGLES}.`,
      fix: 'Give its parts a lower "tris", or set "correctives" to false.',
    })
  }
  startHelpers()
  const { found } = await findClips(body, ALL_CLIPS, asList(config.skin.anim_pack), {
    aliases: config.expect.penetration?.clip_aliases,
    skip: config.expect.penetration?.skip_clips,
    dependOn,
  })
  if (found.length === 0)
    log('warn', 'No clip was found, so the corrective shapes are fitted to synthetic poses alone.')
  const bare = { mesh: body.mesh, rig: body.rig }
  const obstacle = dressed(bare, await innerCloth(context))
  const shaped = await addCorrectives(garment, obstacle, rulesByPart(context, body), {
    clips: found.map(({ clip }) => clip),
    aliases: { ...config.expect.penetration?.clip_aliases },
    bare: obstacle === bare ? undefined : bare,
    progress(share) {
      context.signal.throwIfAborted()
      context.progress(Math.round(share * 100), 100)
    },
  })
  const names = new Set(
    shaped.parts.flatMap(({ mesh, driver }) => (driver && mesh.targets?.map(({ name }) => name)) ?? []),
  )
  const count = [...names].filter((name) => name.startsWith(SHAPE_PREFIX)).length
  log(
    'info',
    count > 0
      ? `${counted(count, 'corrective shape')}, fitted to ${counted(found.length, 'clip')}. The game needs the add-on to play them.`
      : 'There are no corrective shapes: the cloth is rigid or locked, or lies on no joint of a recognised limb or spine.',
  )
  return shaped
}
