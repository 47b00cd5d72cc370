import { asList } from '../../../shared/config/fields'
import { InputError } from '../../../shared/errors'
import type { Body } from '../../../shared/model'
import type { RepairSettings } from '../../cloth/repair/repair'
import { type PartRules, partRules } from '../../cloth/skin/part-rules'
import { findClips } from '../../measure/penetration/find-clips'
import type { StepContext } from '../../project/work/step-context'

export function rulesByPart({ config, configPath }: StepContext, body: Body): Record<string, PartRules> {
  try {
    return Object.fromEntries(
      Object.entries(config.parts).map(([name, part]) => [name, partRules(name, part, body.rig)]),
    )
  } catch (error) {
    throw error instanceof InputError ? new InputError({ file: configPath, ...error.problem }) : error
  }
}

export async function repairSettings(context: StepContext, body: Body): Promise<RepairSettings> {
  const { anim_pack, repair_clips, max_shift_mm } = context.config.skin
  const aliases = context.config.expect.penetration?.clip_aliases
  const { found, notes } = await findClips(body, repair_clips, asList(anim_pack), {
    aliases,
    skip: context.config.expect.penetration?.skip_clips,
    dependOn: context.dependOn,
  })
  if (found.length === 0) context.log('warn', 'No repair clip was found, so repair uses the synthetic poses alone.')
  else for (const note of notes) context.log('warn', note)
  return {
    clips: found.map(({ clip }) => clip),
    maxShiftMm: max_shift_mm,
    progress: (done, total) => {
      context.signal.throwIfAborted()
      context.progress(done, total)
    },
  }
}
