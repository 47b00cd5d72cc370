import { savingsApi } from '../../shared/api/savings'
import { catalogOf } from './catalog/catalog'
import { serve } from './core/host'
import { projectRef } from './core/project'
import { previewWorker } from './viewport'

export default serve(savingsApi, (host) => ({
  async ofExports({ configPath }) {
    const { shipped } = await catalogOf(host).status((await projectRef(host, configPath)).configPath)
    return previewWorker(host)
      .service('savings')
      .savingsOf(shipped?.files ?? [])
  },
}))
