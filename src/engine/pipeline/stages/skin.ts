import { InputError } from '../../../shared/errors'
import type { Garment } from '../../../shared/model'
import { keepsSourceWeights, skinGarment } from '../../cloth/repair/skin-garment'
import type { PartRules } from '../../cloth/skin/part-rules'
import { sharedSliders } from '../../core/geometry/sliders'
import { startHelpers } from '../../core/threads/helpers'
import type { Stage, StepContext } from '../../project/work/step-context'
import { followSliders } from '../steps/follow-sliders'
import { innerCloth } from '../steps/inner-garments'
import { repairSettings, rulesByPart } from '../steps/skin-settings'

export const run: Stage<Garment> = async (context) => {
  if (context.config.skin.repair) startHelpers()
  const [body, garment] = await Promise.all([context.body(), context.checkpoint('bake')])
  const repair = context.config.skin.repair ? await repairSettings(context, body) : undefined
  const rules = rulesByPart(context, body)
  const isAllKept = reportSourceWeights(context, garment, rules)
  const skinned = await skinGarment(garment, body, rules, repair, { inner: await innerCloth(context) })
  if (!isAllKept)
    context.log(
      'info',
      `${Math.round(skinned.sureShare * 100)}% of the cloth matched the skin; the rest was filled in.`,
    )
  if (skinned.hasSkirt) context.log('info', 'Cloth that hangs round both legs follows both.')
  if (skinned.trims > 0) context.log('info', `Loose trims that follow their cloth: ${skinned.trims}.`)
  const rigged = Object.values(context.config.parts).some(({ swing }) => swing)
    ? await (await import('../steps/swing-parts')).swingParts(context, skinned.garment, body)
    : skinned.garment
  const followed = await followSliders(context, rigged, body, repair)
  const sliders = sharedSliders(body, followed.parts)
  if (sliders.length > 0) context.log('info', `The cloth follows these sliders of the body: ${sliders.join(', ')}.`)
  return followed
}

/** Says which parts keep their source's weights, and gives whether all do. */
function reportSourceWeights(
  { log, configPath }: StepContext,
  { parts }: Garment,
  rules: Record<string, PartRules>,
): boolean {
  const others = parts.filter((part) => {
    if (part.kind !== 'cloth') return false
    const keeps = keepsSourceWeights(part, rules[part.name])
    if (keeps) log('info', `${part.name} keeps its source's weights.`)
    return !keeps
  })
  const bare = others.find(({ name }) => rules[name].mode === 'source')
  if (!bare) return others.length === 0
  throw new InputError({
    file: configPath,
    place: `parts.${bare.name}.weights`,
    message: 'The source has no weights for this part.',
    fix: 'Export it with its armature and weights, or set "weights" to "auto".',
  })
}
