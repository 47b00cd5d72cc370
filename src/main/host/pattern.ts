import { patternApi } from '../../shared/api/pattern'
import { catalogOf } from './catalog/catalog'
import { serve } from './core/host'
import { projectRef } from './core/project'
import { hostWorker } from './core/workers'

const patternWorker = hostWorker('pattern')

export default serve(patternApi, (host) => ({
  async preview({ configPath, text }) {
    const ref = await projectRef(host, configPath)
    const { pathFindings } = await import('./core/config-paths')
    const outside = await pathFindings(host, ref.configPath, text)
    if (outside.length > 0) return { faults: outside, defaults: {} }
    return patternWorker(host)
      .service('pattern')
      .previewPattern({ ...ref, text })
  },
  async create({ name, start: given, bodyPath }) {
    const { workspace } = host
    const start = 'pattern' in given ? { pattern: await host.access.check(given.pattern) } : given
    const request = { name, start, workspace, bodyPath: await host.access.check(bodyPath) }
    const text = await patternWorker(host).service('pattern').proposePattern(request)
    const { createConfig } = await import('../../engine/project/workspace/config-files')
    const configPath = await createConfig({ workspace, name, text })
    await catalogOf(host).refresh()
    return configPath
  },
}))
