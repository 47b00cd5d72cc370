import { InputError } from '../../../shared/errors'
import type { Body, Garment } from '../../../shared/model'
import type { RepairSettings } from '../../cloth/repair/repair'
import { addSliders } from '../../cloth/sliders/add-sliders'
import { repairAtSliders } from '../../cloth/sliders/slider-repair'
import { didYouMean } from '../../core/names/nearest'
import type { StepContext } from '../../project/work/step-context'
import { innerCloth } from './inner-garments'
import { rulesByPart } from './skin-settings'

/** The garment with a target for each body slider under it. With `repair`, a slider's end is repaired in motion if need be. */
export async function followSliders(
  context: StepContext,
  garment: Garment,
  body: Body,
  repair?: RepairSettings,
): Promise<Garment> {
  const { sliders } = context.config.skin
  const known = body.mesh.targets?.map(({ name }) => name) ?? []
  const names = typeof sliders === 'boolean' ? (sliders ? known : []) : [...sliders]
  const unknown = names.find((name) => !known.includes(name))
  if (unknown !== undefined) {
    const message = `The body has no morph target "${unknown}".`
    const fix = didYouMean(unknown, known) ?? 'Take it out of the list.'
    throw new InputError({ file: context.configPath, place: 'skin.sliders', message, fix })
  }
  if (names.length === 0) return garment
  const inner = await innerCloth(context)
  const refine = repair && repairAtSliders(garment, body, inner, rulesByPart(context, body), repair)
  return addSliders(garment, body, { names, inner, refine })
}
