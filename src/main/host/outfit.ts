import { outfitApi } from '../../shared/api/outfit'
import { serve } from './core/host'
import { projectRef } from './core/project'
import { hostWorker } from './core/workers'

const outfitWorker = hostWorker('outfit')

export default serve(outfitApi, (host) => ({
  async check({ configPath, paths }) {
    const checked = await Promise.all(paths.map((path) => host.access.check(path)))
    return outfitWorker(host)
      .service('outfit')
      .checkExports({ ...(await projectRef(host, configPath)), paths: checked })
  },
}))
