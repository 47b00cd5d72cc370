import { ALL_CLIPS, asList } from '../../../shared/config/fields'
import { type JsonObject, withValue } from '../../../shared/config/json'
import { frameTimes } from '../../core/geometry/clip'
import { findClips } from '../../measure/penetration/find-clips'
import type { StepContext } from '../../project/work/step-context'

/**
 * A studio's G5 knows only lists of clips and counts of frames. If the config says "all" for either, this gives the one
 * that the script must see instead: the clips by name, and as many frames as the longest has.
 */
export async function withAllExpanded(context: StepContext, resolved: JsonObject): Promise<JsonObject | undefined> {
  const limits = context.config.expect.penetration
  if (!limits || !(asList(limits.clips).includes(ALL_CLIPS) || limits.frames_per_clip === 'all')) return undefined
  const { found, missing } = await findClips(await context.body(), limits.clips, asList(limits.anim_pack), {
    aliases: limits.clip_aliases,
    skip: limits.skip_clips,
    dependOn: context.dependOn,
  })
  const clips = [...found.map(({ wanted }) => wanted), ...missing.filter((name) => name !== ALL_CLIPS)]
  const frames = Math.max(1, ...found.map(({ clip }) => frameTimes(clip, limits.frames_per_clip).length))
  const named = withValue(resolved, ['expect', 'penetration', 'clips'], clips)
  return withValue(named, ['expect', 'penetration', 'frames_per_clip'], frames)
}
