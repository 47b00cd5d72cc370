import { resolve } from 'node:path'
import { asList } from '../../../shared/config/fields'
import { penetrationSchema } from '../../../shared/config/penetration'
import { InputError } from '../../../shared/errors'
import type { OutfitReport } from '../../../shared/outfit'
import { loadBody } from '../../adapters/sources/body-cache'
import type { Job } from '../../core/threads/job'
import { someNames } from '../../io/gltf/bone-names'
import { RunLogger } from '../../pipeline/runner/run-logger'
import { checkOutfit } from '../outfit/check-outfit'
import { readOutfit } from '../outfit/read-outfit'

export interface CheckRequest {
  /** Skinned GLBs or configs, innermost first. */
  garmentPaths: string[]
  bodyPath: string
  /** Keys of `expect.penetration`, with absolute packs. */
  limits: Record<string, unknown>
}

/**
 * G5 on garments that are already skinned, with their seams and layers. It writes nothing. A garment
 * never passes on the synthetic poses alone when it was given clips.
 */
export const checkGarments: Job<CheckRequest, OutfitReport> = async (
  { garmentPaths, bodyPath, limits },
  { emit, signal },
) => {
  const parsed = penetrationSchema.safeParse(limits)
  if (!parsed.success) {
    const [{ path, message }] = parsed.error.issues
    throw new InputError({ place: path.join('.'), message: `${message}.`, fix: 'See garment check --help.' })
  }
  const logger = new RunLogger(emit)
  logger.step = 'g5'
  const { body } = await loadBody(resolve(bodyPath))
  const paths = garmentPaths.map((path) => resolve(path))
  const garments = await readOutfit(paths, body, (note) => logger.log('warn', note))
  const parts = garments.flatMap(({ name, garment }) =>
    garment.parts.flatMap((part) => [part.name, `${name}/${part.name}`]),
  )
  for (const name of parsed.data.ignore_parts) {
    if (!parts.includes(name)) logger.log('warn', `There is no part ${name} to ignore.`)
  }
  const progress = (done: number, total: number): void => logger.progress(done, total)
  const report = await checkOutfit({ garments, body, limits: parsed.data, signal, log: logger.log, progress })
  const { checked_clips, resolved_clips, missing_clips } = report.metrics
  const hasPack = asList(parsed.data.anim_pack).length > 0 && parsed.data.pose_source !== 'synthetic'
  if (!report.pass || !hasPack || checked_clips !== 0) return report
  const causes = [
    Object.keys(resolved_clips).length > 0 &&
      `nothing under the garment moves in ${someNames(Object.keys(resolved_clips))}`,
    missing_clips.length > 0 && `no pack has ${someNames(missing_clips)}`,
  ]
  throw new InputError({
    message: `The clips were not checked: ${causes.filter(Boolean).join(', and ')}. Only the synthetic poses passed.`,
    fix: "Name clips that move this body's skeleton with --anim and --clips, or pass --poses synthetic.",
  })
}
