import { asList } from '../../../shared/config/fields'
import { penetrationSchema } from '../../../shared/config/penetration'
import type { Body, Pose } from '../../../shared/model'
import type { ExportPoses } from '../../cloth/export/export-poses'
import { listPoses } from '../../measure/penetration/pose-list'
import type { StepContext } from '../../project/work/step-context'

/** The poses of the repair clips and of `moreClips`. No key that a QC profile sets is read, so the mode changes no file. */
export async function exportPoses(
  { config, dependOn, log }: StepContext,
  body: Body,
  framesAClip: number | 'all',
  moreClips: string[] = [],
): Promise<ExportPoses> {
  const sweep = penetrationSchema.parse({
    anim_pack: asList(config.skin.anim_pack),
    clips: [...asList(config.skin.repair_clips), ...moreClips],
    skip_clips: config.expect.penetration?.skip_clips,
    clip_aliases: config.expect.penetration?.clip_aliases,
    frames_per_clip: framesAClip,
    pose_source: 'both',
  })
  const { frames, resolved_clips, notes } = await listPoses(body, sweep, dependOn)
  for (const note of notes) log('warn', note)
  const posesOf = (inClips: boolean): Pose[] =>
    frames.filter(({ ref }) => (ref.source === 'clip') === inClips).map(({ pose }) => pose ?? body.rig.rest)
  return { frames: posesOf(true), held: posesOf(false), clips: Object.values(resolved_clips).map(({ clip }) => clip) }
}
