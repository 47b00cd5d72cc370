import { InputError } from '../../../shared/errors'
import type { Garment } from '../../../shared/model'
import { keepsSourceWeights, skinGarment } from '../../cloth/repair/skin-garment'
import type { PartRules } from '../../cloth/skin/part-rules'
import { startHelpers } from '../../core/threads/helpers'
import type { Stage, StepContext } from '../../project/work/step-context'
import { repairSettings, rulesByPart } from '../steps/skin-settings'

export const run: Stage<Garment> = async (context) => {
  if (context.config.skin.repair) startHelpers()
  const [body, garment] = await Promise.all([context.body(), context.checkpoint('bake')])
  const repair = context.config.skin.repair ? await repairSettings(context, body) : undefined
  const rules = rulesByPart(context, body)
  const isAllKept = reportSourceWeights(context, garment, rules)
  const skinned = await skinGarment(garment, body, rules, repair)
  if (!isAllKept)
    context.log(
      'info',
      `${Math.round(skinned.sureShare * 100)}% of the cloth matched the skin; the rest was filled in.`,
    )
  if (skinned.hasSkirt) context.log('info', 'Cloth that hangs round both legs follows both.')
  if (skinned.trims > 0) context.log('info', `Loose trims that follow their cloth: ${skinned.trims}.`)
  if (!Object.values(context.config.parts).some(({ swing }) => swing)) return skinned.garment
  return (await import('../steps/swing-parts')).swingParts(context, skinned.garment, body)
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
