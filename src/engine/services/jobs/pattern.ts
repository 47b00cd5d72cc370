import type { PatternPreview } from '../../../shared/api/pattern'
import { DEFAULT_PARTICLE_MM, isTemplateName } from '../../../shared/config/md'
import { toProblem } from '../../../shared/errors'
import { patternSvg } from '../../../shared/pattern-svg'
import { loadBodyOf } from '../../adapters/sources/body-cache'
import { triangleCount } from '../../cloth/drape/drape'
import { checkPattern } from '../../cloth/pattern/check-pattern'
import { measuresOf } from '../../cloth/pattern/measure'
import { templateDefaults } from '../../cloth/pattern/templates'
import type { Job } from '../../core/threads/job'
import { readPattern } from '../../pipeline/steps/load-pattern'
import { resolveConfig } from '../../project/config/resolve'

export { proposePattern } from '../propose/propose-pattern'

/** Drafts and draws a pattern, and writes nothing. */
export const previewPattern: Job<{ configPath: string; workspace: string; text: string }, PatternPreview> = async (
  request,
) => {
  const { config, configPath } = await resolveConfig(request)
  const { body } = await loadBodyOf(config)
  const { template, particle_mm = DEFAULT_PARTICLE_MM } = config.md ?? {}
  const defaults = isTemplateName(template) ? templateDefaults(template, measuresOf(body, config.body)) : {}
  try {
    const pattern = await readPattern({ config, configPath, body: async () => body, dependOn: () => {} })
    const faults = checkPattern(pattern)
    const counts = { panels: pattern.panels.length, seams: pattern.seams.length }
    const triangles = triangleCount(pattern, particle_mm / 1000)
    return { drawing: { svg: patternSvg(pattern, faults), ...counts, triangles }, faults, defaults }
  } catch (error) {
    return { faults: [toProblem(error)], defaults }
  }
}
