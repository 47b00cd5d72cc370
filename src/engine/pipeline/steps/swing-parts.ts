import { ALL_CLIPS, asList } from '../../../shared/config/fields'
import { swingSettingsOf } from '../../../shared/config/swing'
import { InputError } from '../../../shared/errors'
import type { Body, Garment } from '../../../shared/model'
import { addSwing } from '../../cloth/swing/add-swing'
import { swungBodyBones } from '../../core/geometry/swing-playback'
import { findClips } from '../../measure/penetration/find-clips'
import type { StepContext } from '../../project/work/step-context'
import { innerCloth } from './inner-garments'

const KIND_NAMES = { skirt: 'a skirt', cape: 'a cape', strands: 'strands' }

/** The skinned garment with chains in the parts whose config has `swing`. */
export async function swingParts(context: StepContext, garment: Garment, body: Body): Promise<Garment> {
  const { config, configPath, dependOn, log } = context
  const wanted = Object.entries(config.parts).flatMap(([name, part]) => {
    const settings = swingSettingsOf(part.swing)
    return settings ? [[name, settings] as const] : []
  })
  // A game plays more clips than repair is given, and a contact that none of these needs is dropped.
  const { found } = await findClips(body, ALL_CLIPS, asList(config.skin.anim_pack), { dependOn })
  const clips = found.map(({ clip }) => clip)
  const taken = swungBodyBones(await innerCloth(context), body.rig)
  const swung = addSwing(garment, body, { name: config.name, settings: Object.fromEntries(wanted), clips, taken })
  const [still] = wanted.find(([name]) => !swung.pieces.some(({ parts }) => parts.includes(name))) ?? []
  if (still !== undefined) {
    throw new InputError({
      file: configPath,
      place: `parts.${still}.swing`,
      message: 'Nothing in this part hangs free. Skirts, coat tails, strands and capes swing, on a body with two legs.',
      fix: 'Remove "swing", or raise "free_below_m" to 15 cm or more above the hem.',
    })
  }
  for (const { parts, kind, line, chains, bones, newBones } of swung.pieces) {
    const reused = newBones < bones ? `, ${bones - newBones} of them the body's own` : ''
    log(
      'info',
      `${parts.join(', ')} swings as ${KIND_NAMES[kind]} below ${line.toFixed(2)} m: ${chains} chains, ${bones} bones${reused}.`,
    )
  }
  log('info', 'The game needs the add-on to swing the cloth. No gate checks it without.')
  return swung.garment
}
